"""Progress bars and the time limit."""

import math
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from graphlaw.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress

Item = TypeVar("Item")


class Monitor:
    """Shows how far a run is, and tells it when to stop. Bars appear only on a terminal, inside `with`."""

    def __init__(self, progress: bool = False, time_limit: float | None = None) -> None:
        if time_limit is not None and not time_limit > 0:
            raise InputError("the time limit must be above 0 seconds")
        self.deadline = time.monotonic() + (time_limit or math.inf)
        self.cut_short = False
        self._wanted = progress
        self._bars: Progress | None = None

    def __enter__(self) -> "Monitor":
        if self._wanted:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            console = Console(stderr=True)
            if console.is_terminal or console.is_jupyter:
                columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
                self._bars = Progress(*columns, console=console, transient=True)
                self._bars.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bars is not None:
            self._bars.stop()

    def __getstate__(self) -> dict[str, object]:
        """Another process keeps the deadline, and draws no bars."""
        return self.__dict__ | {"_bars": None}

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def out_of_time(self) -> bool:
        """Ask only where work is then left out: a yes marks the result as cut short."""
        self.cut_short = self.cut_short or self.seconds_left() <= 0
        return self.cut_short

    def track(self, items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
        if self._bars is None:
            yield from items
            return
        task = self._bars.add_task(label, total=total)
        try:
            for item in items:
                yield item
                self._bars.advance(task)
        finally:
            self._bars.remove_task(task)
