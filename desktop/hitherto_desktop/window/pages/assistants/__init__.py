"""Connecting assistants, and what each may see."""
