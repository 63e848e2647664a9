"""One file for each explorer: `name.py` defines the function `name`."""
