"""The simulator and controller nodes. Nothing outside this folder imports ROS."""
