"""Many runs of one scenario with varied keys: the cases, who runs them, and what they show."""
