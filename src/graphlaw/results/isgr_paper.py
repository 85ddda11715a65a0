"""What the ISGR paper prints in its Tables 1 to 4."""

from typing import Any

# In the order of the tables' columns.
COLUMNS = [
    (task, model) for task in ("newtonian", "md", "hamiltonian", "qm7", "qm8") for model in ("egnn", "molformer")
]

_MEANS = {
    "none": (6.951, 1.929, 1.409, 0.848, 1.392, 1.545, 68.182, 51.119, 0.012, 0.012),
    "fa": (5.348, None, 0.826, None, 1.168, None, 55.288, None, 0.012, None),
    "digl": (5.637, 1.902, 1.108, 0.790, 1.151, 1.337, 61.028, 41.188, 0.012, 0.011),
    "sdrf": (5.460, 1.885, 0.942, 0.751, 1.033, 1.265, 59.921, 35.792, 0.011, 0.011),
    "isgr": (4.734, 1.879, 0.713, 0.736, 0.892, 1.250, 53.134, 34.439, 0.011, 0.010),
}
_DEVIATIONS = {
    "none": (0.098, 0.051, 0.082, 0.053, 0.042, 0.036, 3.581, 2.193, 0.001, 0.001),
    "fa": (0.183, None, 0.105, None, 0.043, None, 3.074, None, 0.001, None),
    "digl": (0.147, 0.081, 0.131, 0.078, 0.044, 0.072, 3.804, 5.329, 0.001, 0.001),
    "sdrf": (0.133, 0.068, 0.152, 0.046, 0.790, 0.039, 3.765, 4.565, 0.001, 0.001),
    "isgr": (0.103, 0.066, 0.097, 0.048, 0.051, 0.029, 2.711, 4.017, 0.000, 0.001),
}
# C.3, by model and by whether it is trained.
PRINTED_P_VALUES = {
    ("egnn", True): 1.97147e-11,
    ("molformer", True): 2.38755e-10,
    ("egnn", False): 2.41749e-12,
    ("molformer", False): 9.78953e-07,
}
_SETTINGS: dict[str, dict[str, tuple[float | None, ...]]] = {
    "digl": {
        "alpha": (0.0259, 0.1284, 0.0732, 0.1041, 0.1561, 0.3712, 0.0655, 0.2181, 0.1033, 0.1892),
        "top": (32, 32, 32, 32, 64, 64, None, None, None, None),
        "epsilon": (None, None, None, None, 0.0001, None, None, None, None, 0.0002),
    },
    "sdrf": {
        "iterations": (15, 11, 39, 34, 16, 13, 22, 17, 25, 12),
        "tau": (120, 163, 54, 72, 114, 186, 33, 35, 48, 60),
        "bound": (0.73, 1.28, 1.44, 1.06, 0.96, 0.88, 0.53, 0.70, 0.69, 0.97),
    },
}


def printed_error(task: str, model: str, method: str) -> dict[str, float | None]:
    if (task, model) not in COLUMNS or method not in _MEANS:
        return {"paper_mean": None, "paper_deviation": None}
    column = COLUMNS.index((task, model))
    return {"paper_mean": _MEANS[method][column], "paper_deviation": _DEVIATIONS[method][column]}


def printed_settings(task: str, model: str) -> dict[str, dict[str, Any]]:
    """DIGL's and SDRF's. A user's own model gets EGNN's."""
    column = COLUMNS.index((task, model if model == "molformer" else "egnn"))
    return {rewire: {name: row[column] for name, row in rows.items()} for rewire, rows in _SETTINGS.items()}
