"""The shipped controllers: from a reading to a command."""
