"""Running a command as a user would, and measuring it."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

GRAPHLAW = [sys.executable, "-m", "graphlaw"]


@dataclass(frozen=True)
class Cost:
    seconds: float  # start-up included
    megabytes: float  # the peak, summed over the command and its children


def measure(*command: object) -> Cost:
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL) as process:
        root = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (root, *root.children(recursive=True))))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(round(time.perf_counter() - start, 2), round(peak / 1e6))
