"""Each file publishes one group of topics."""
