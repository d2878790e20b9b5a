"""Searching and listing memories, and the pane that shows one."""
