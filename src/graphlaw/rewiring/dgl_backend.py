"""The one place that imports DGL."""

from graphlaw.errors import InputError

try:
    import dgl
    from dgl import ops
except ModuleNotFoundError as error:
    raise InputError(f"this model needs DGL, and {error.name} is missing: install graphlaw's extra 'dgl'") from None

__all__ = ["dgl", "ops"]
