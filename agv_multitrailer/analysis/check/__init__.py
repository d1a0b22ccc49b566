"""`check`: whether a train gets round its route."""
