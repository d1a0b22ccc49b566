"""What the tests with real ROS processes share."""
