"""What stands apart from any train: the floor, its terrain, obstacles and the guide line."""
