"""Emergency stops: where they are tried, how they are measured, and what fails them."""
