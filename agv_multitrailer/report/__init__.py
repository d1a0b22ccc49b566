"""Results for people: text and plots. Only this folder imports matplotlib."""
