"""Guide lines, sensors and controllers."""
