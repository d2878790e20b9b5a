"""The `hitherto` command. `program.py` lists the commands, and loads only the one that runs."""
