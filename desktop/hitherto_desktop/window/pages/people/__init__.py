"""The people, pets, places and things that memories speak of."""
