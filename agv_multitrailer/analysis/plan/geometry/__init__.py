"""The planner's own train, line and obstacles, and the distances between them."""
