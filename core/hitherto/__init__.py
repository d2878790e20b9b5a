"""One memory for all of a person's AI assistants."""
