"""The nodes, and the parts that they are made of."""
