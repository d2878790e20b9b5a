"""The way out: recall, history, context and insights."""
