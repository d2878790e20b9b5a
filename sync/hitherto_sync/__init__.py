"""Sync through an untrusted folder."""
