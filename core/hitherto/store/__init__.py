"""The change log and all that is derived from it. The only SQL is here."""
