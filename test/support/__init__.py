"""What several test files share: independent models, sample inputs and test benches."""
