"""The closed loop: sense, control, step, detect, record."""
