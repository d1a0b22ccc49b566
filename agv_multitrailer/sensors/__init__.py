"""What the AGV measures."""
