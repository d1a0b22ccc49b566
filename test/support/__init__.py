"""What several test files share. The independent models and seeded random cases are here."""
