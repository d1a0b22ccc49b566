"""The paper's figures and its page."""
