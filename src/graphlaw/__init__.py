"""Find the formula behind measurements on graphs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphlaw.datasets.juelich import read_juelich
    from graphlaw.datasets.molecules import read_molecules
    from graphlaw.datasets.systems import simulate
    from graphlaw.discovery import discover
    from graphlaw.errors import InputError
    from graphlaw.fitting import fit
    from graphlaw.interactions.exact import multi_order
    from graphlaw.interactions.strengths import strength
    from graphlaw.interactions.theory import expected_strength, normality
    from graphlaw.law import Law
    from graphlaw.probing import strength_of
    from graphlaw.rewiring.comparison import compare
    from graphlaw.rewiring.controller import ISGR
    from graphlaw.rewiring.dropping import dropping
    from graphlaw.rewiring.network import Network, load_network
    from graphlaw.rewiring.training import train
    from graphlaw.storage import load

__all__ = [
    "ISGR",
    "InputError",
    "Law",
    "Network",
    "compare",
    "discover",
    "dropping",
    "expected_strength",
    "fit",
    "load",
    "load_network",
    "multi_order",
    "normality",
    "read_juelich",
    "read_molecules",
    "simulate",
    "strength",
    "strength_of",
    "train",
]

# Imported on first use, so that `graphlaw --help` and `predict` do not wait for the search's libraries.
_HOMES = {
    "InputError": "errors",
    "Law": "law",
    "discover": "discovery",
    "fit": "fitting",
    "load": "storage",
    "read_juelich": "datasets.juelich",
    "simulate": "datasets.systems",
    "ISGR": "rewiring.controller",
    "Network": "rewiring.network",
    "load_network": "rewiring.network",
    "train": "rewiring.training",
    "dropping": "rewiring.dropping",
    "strength": "interactions.strengths",
    "multi_order": "interactions.exact",
    "normality": "interactions.theory",
    "expected_strength": "interactions.theory",
    "read_molecules": "datasets.molecules",
    "compare": "rewiring.comparison",
    "strength_of": "probing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphlaw' has no attribute {name!r}")
    return getattr(import_module(f"graphlaw.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
