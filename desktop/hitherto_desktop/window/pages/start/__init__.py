"""What can stand before the pages: the welcome, sample data, a store that does not open."""
