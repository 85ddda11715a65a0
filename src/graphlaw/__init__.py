"""Find the formula behind measurements on graphs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphlaw.datasets.juelich import read_juelich
    from graphlaw.datasets.systems import simulate
    from graphlaw.discovery import discover
    from graphlaw.errors import InputError
    from graphlaw.fitting import fit
    from graphlaw.law import Law
    from graphlaw.storage import load

__all__ = ["InputError", "Law", "discover", "fit", "load", "read_juelich", "simulate"]

# Imported on first use, so that `graphlaw --help` and `predict` do not wait for the search's libraries.
_HOMES = {
    "InputError": "errors",
    "Law": "law",
    "discover": "discovery",
    "fit": "fitting",
    "load": "storage",
    "read_juelich": "datasets.juelich",
    "simulate": "datasets.systems",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphlaw' has no attribute {name!r}")
    return getattr(import_module(f"graphlaw.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
