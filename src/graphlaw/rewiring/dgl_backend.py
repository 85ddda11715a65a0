"""The one place that imports DGL."""

import os

from graphlaw.errors import InputError

os.environ.setdefault("DGLBACKEND", "pytorch")  # or DGL writes a file into the user's home, and says so

try:
    import dgl
    from dgl import ops
except ModuleNotFoundError as error:
    raise InputError(f"this model needs DGL, and {error.name} is missing: install graphlaw's extra 'dgl'") from None

__all__ = ["dgl", "ops"]
