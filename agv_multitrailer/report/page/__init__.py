"""report.html: its contents, and how they become a page."""
