"""What waits for the owner, and what was refused."""
