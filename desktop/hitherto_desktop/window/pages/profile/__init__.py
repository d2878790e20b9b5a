"""The owner in brief, and over time."""
