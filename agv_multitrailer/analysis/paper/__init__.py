"""`paper`: the paper's experiments and claims."""
