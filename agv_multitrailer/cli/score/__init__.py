"""`score`, and the kinds of controller that it runs."""
