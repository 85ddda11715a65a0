"""PySR, in its own environment and process: Julia and torch cannot share one, and its start is slow."""

import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from graphlaw.errors import InputError
from graphlaw.monitor import Monitor
from graphlaw.settings import Settings
from graphlaw.symbolic.engines import Problem

ITERATIONS = 60
WORKER = Path(__file__).with_name("pysr_worker.py")
# Python runs inside Julia. The other way round, conda's static Python makes Julia compile PySR anew at every start.
_LAUNCH = """
for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do [ -e "$script" ] && . "$script"; done
export JULIA_PROJECT="$(echo "$CONDA_PREFIX"/share/pysr/depot/environments/pysr-*)"
export PATH="$CONDA_PREFIX/bin:$PATH" PYTHONNOUSERSITE=1
unset PYTHONPATH PYTHONHOME
# Julia's own copy is too old for SciPy.
LD_PRELOAD="$CONDA_PREFIX/lib/libstdc++.so.6" exec python-jl "$@"
"""


def environment() -> Path:
    """The folder of the PySR environment."""
    prefix = Path(os.environ.get("GRAPHLAW_PYSR") or Path(sys.prefix, "pysr")).absolute()
    if not (prefix / "bin" / "python").exists() or not any(prefix.glob("lib/python*/site-packages/pysr")):
        raise InputError(
            f"PySR is not installed in {prefix}: run `make pysr`, or create a conda environment "
            "from envs/pysr.yaml and set GRAPHLAW_PYSR to its folder"
        )
    return prefix


def _command(*arguments: str | Path) -> list[str | Path]:
    return ["env", f"CONDA_PREFIX={environment()}", "bash", "-c", _LAUNCH, "pysr", *arguments]


def precompile() -> None:
    """Takes minutes the first time, which each of several runs that start together would spend otherwise."""
    subprocess.run(_command("-c", "from julia import SymbolicRegression"), check=True)


class PysrProcess:
    """One process that answers every problem of a run, a line of JSON each."""

    def __init__(self, settings: Settings, monitor: Monitor) -> None:
        self.settings, self.monitor = settings, monitor

    def __enter__(self) -> "PysrProcess":
        command = _command(WORKER)
        self._folder = tempfile.TemporaryDirectory(prefix="graphlaw-pysr-")
        self._log = Path(self._folder.name, "log")
        self._reader = ThreadPoolExecutor(1)
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                command,
                cwd=self._folder.name,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._reader.shutdown()
        self._process.communicate()
        self._folder.cleanup()

    def __call__(self, problems: Sequence[Problem]) -> list[list[str]]:
        return [self._solve(one) for one in self.monitor.track(problems, "regressing with PySR", len(problems))]

    def _solve(self, problem: Problem) -> list[str]:
        if self.monitor.out_of_time():
            return []
        seconds = self.monitor.seconds_left()
        try:
            return self._reader.submit(self._ask, problem).result(seconds if seconds < math.inf else None)
        except TimeoutError:
            self.monitor.out_of_time()
            return []

    def _ask(self, problem: Problem) -> list[str]:
        assert self._process.stdin and self._process.stdout
        question = {
            "inputs": problem.inputs.T.tolist(),
            "output": problem.output.tolist(),
            "functions": problem.functions,
            "seed": problem.seed,
            "iterations": math.ceil(ITERATIONS * self.settings.engine_effort),
        }
        try:
            print(json.dumps(question), file=self._process.stdin, flush=True)
            return json.loads(self._process.stdout.readline())
        except (BrokenPipeError, json.JSONDecodeError):
            last_words = self._log.read_text(errors="replace").strip().splitlines()[-1:]
            raise InputError(f"PySR stopped: {''.join(last_words) or 'it left no message'}") from None
