"""Networks on point clouds and graphs, their training, and ways to rewire their graphs."""

import os

os.environ.setdefault("DGLBACKEND", "pytorch")  # or DGL writes a file into the user's home, and says so
