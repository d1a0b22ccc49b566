"""What is read from a run's state. Nothing here changes it."""
