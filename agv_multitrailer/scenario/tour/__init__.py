"""What a scenario's stops and legs come to, before any driving."""
