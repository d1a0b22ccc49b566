"""`proving-ground`: the most that a train can take."""
