"""Each history as a lane on a time axis."""
