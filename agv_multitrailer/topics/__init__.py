"""What goes on each topic. The simulator node publishes it and `run --mcap` records it."""
