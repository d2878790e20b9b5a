"""The `hitherto` command. `program.py` lists the commands, and loads only the module of the one that runs."""
