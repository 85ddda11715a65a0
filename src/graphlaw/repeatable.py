"""Running torch so that a seed fixes the result."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def repeatable(seed: int, threads: int = 1) -> Iterator[None]:
    """By default one thread, the faster choice for small networks. The caller's random state is left alone."""
    former = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(devices=range(torch.cuda.device_count() * torch.cuda.is_initialized())):
            torch.default_generator.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(former)
