"""Work on blocks in threads. Results come back in order, so threads never change a bit."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from itertools import chain, islice
from typing import TypeVar

Block = TypeVar("Block")
Result = TypeVar("Result")

MOST_THREADS = 8  # Each holds a block or two in memory.


def thread_count() -> int:
    asked = os.environ.get("PYDISCRIM_THREADS", "")
    return int(asked) if asked.isdecimal() else min(os.cpu_count() or 1, MOST_THREADS)


def ordered_map(work: Callable[[Block], Result], blocks: Iterable[Block]) -> Iterator[Result]:
    remaining = iter(blocks)
    first = list(islice(remaining, 2))
    if len(first) < 2 or (threads := thread_count()) < 2:
        yield from map(work, chain(first, remaining))
        return

    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        for block in chain(first, remaining):
            # The context carries NumPy's error state into the thread.
            running.append(pool.submit(copy_context().run, work, block))
            if len(running) > threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
