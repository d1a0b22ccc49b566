"""`plan`: finds a guide line that the whole train can drive."""
