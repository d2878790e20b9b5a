"""Categories, models, tidying and the store itself."""
