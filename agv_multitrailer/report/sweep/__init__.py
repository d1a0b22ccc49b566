"""A sweep's text and plot."""
