"""What RViz and the live view draw."""
