"""Ways to run the product from a test, and to read what it gives."""
