"""Setting sync up, and where it stands."""
