"""The Qt window. It shows what the core gives it, and asks the core from other threads."""
