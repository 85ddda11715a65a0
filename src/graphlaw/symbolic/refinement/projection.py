"""Least squares for many single columns at once, beside a basis whose part of any miss is made up for."""

import numpy as np

from graphlaw.graphs.batch import Floats

Fits = tuple[Floats, Floats]  # for each column, the log error that is left, and its coefficient


def basis_of(rows: Floats) -> Floats:
    """Orthonormal rows that span `rows`."""
    rows = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-150)
    basis, sizes, _ = np.linalg.svd(rows.T, full_matrices=False)
    return basis.T[sizes > 1e-7]


def partly(whole: Floats, everything: Floats, share: float) -> Floats:
    """A basis that makes up for all that lies in `whole`, and for a share of what else lies in `everything`."""
    rest, sizes, _ = np.linalg.svd((everything - (everything @ whole.T) @ whole).T, full_matrices=False)
    return np.vstack([whole, np.sqrt(share) * rest.T[sizes > 0.5]])


def fit_each(columns: Floats, wanted: Floats, basis: Floats) -> Fits:
    total, pull, new = _products(columns, wanted, basis)
    return _log_error(total, pull * pull / new), pull / new


def fit_each_with(offset: Floats, columns: Floats, wanted: Floats, basis: Floats) -> tuple[Fits, Fits, Floats]:
    """Each column alone, each beside `offset`, and the offset's coefficients."""
    total, pull, new = _products(columns, wanted, basis)
    free = offset - (basis @ offset) @ basis
    length = float(free @ offset) + 1e-300
    along, level = free @ columns / length, float(free @ wanted) / length
    new_beside, pull_beside = new - along * along * length, pull - along * level * length
    new_beside[new_beside < 1e-10 * new] = np.nan
    numbers = pull_beside / new_beside
    beside = _log_error(total, level * level * length + pull_beside * numbers), numbers
    return (_log_error(total, pull * pull / new), pull / new), beside, level - numbers * along


def _products(columns: Floats, wanted: Floats, basis: Floats) -> tuple[float, Floats, Floats]:
    """Wanted with itself, with each column, and each column with itself: NaN where only rounding is new."""
    free, whole, inside = wanted - (basis @ wanted) @ basis, np.einsum("ij,ij->j", columns, columns), basis @ columns
    new = whole - np.einsum("ij,ij->j", inside, inside)
    return float(free @ wanted), free @ columns, np.where(new > 1e-12 * whole, new, np.nan)


def _log_error(total: float, explained: Floats) -> Floats:
    return np.nan_to_num(np.log(np.maximum(total - explained, 1e-12 * total)) / 2, nan=np.inf, posinf=np.inf)
