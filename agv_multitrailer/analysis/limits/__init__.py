"""`limits`: how fast, how tight and how long a train can be."""
