"""The one definition of safe, as in docs/safety.md. It needs no optional library."""
