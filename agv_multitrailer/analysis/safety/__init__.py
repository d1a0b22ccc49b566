"""What the verdicts rest on: load cases, emergency stops and the safe speed."""
