"""Nested lists and dicts of tensors and plain values, as an .npz file. Unlike a pickle, it cannot run code."""

import json
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import torch

from graphlaw.errors import InputError
from graphlaw.files import staged_file


def write_tensors(state: Any, path: Path) -> None:
    arrays: dict[str, Any] = {}

    def outline(part: Any) -> Any:
        if isinstance(part, torch.Tensor):
            arrays[name := str(len(arrays))] = part.detach().cpu().numpy()
            return {"tensor": name}
        if isinstance(part, dict):  # as pairs, because JSON would turn a number used as a key into text
            return {"pairs": [[key, outline(value)] for key, value in part.items()]}
        return [outline(one) for one in part] if isinstance(part, list | tuple) else part

    text = json.dumps(outline(state))
    with staged_file(path) as scratch:
        np.savez(scratch, outline=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_tensors(path: Path, advice: str) -> Any:
    try:
        with np.load(path, allow_pickle=False) as arrays:
            return json.loads(
                arrays["outline"].tobytes(),
                object_hook=lambda part: (
                    dict(part["pairs"]) if "pairs" in part else torch.tensor(arrays[part["tensor"]])
                ),
            )
    except (BadZipFile, KeyError, ValueError, EOFError, TypeError):
        raise InputError(f"{path} is damaged: {advice}") from None
