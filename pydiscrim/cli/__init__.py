"""The `pydiscrim` command. NumPy must not load before `command` has set the process up."""

import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum
from typing import NoReturn

from pydiscrim.version import VERSION

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # The second is what Windows reports.
_BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Status(IntEnum):
    FINISHED = 0
    CHECK_FAILED = 1
    ERROR = 2
    FAULT = 70
    INTERRUPTED = 130


def command() -> NoReturn:
    _tune_process()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Drafts of files are then removed.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            prompt = stream is sys.stderr or stream.isatty()
            stream.reconfigure(
                encoding="utf-8", errors="replace", line_buffering=prompt, write_through=False
            )
    status = main(sys.argv[1:])
    with suppress(OSError):
        sys.stderr.flush()
        sys.stdout.flush()
    gc.freeze()  # Leaving is then quick.
    with suppress(OSError):  # Python flushes once more as it leaves, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def _tune_process() -> None:
    # Blocks of rows run in our own threads, which is faster and gives the same bits every time.
    os.environ.update(dict.fromkeys(_BLAS_THREADS, "1"))
    gc.set_threshold(200_000, 20, 100)  # Importing makes many objects and no garbage.
    # Once it has freed so large a block, malloc reuses memory rather than asking the system anew.
    bytes(8 << 20)
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def main(arguments: Sequence[str]) -> Status:
    try:
        from pydiscrim.cli.batch import run_all

        status = run_all(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except OSError as error:
        if error.errno in _CLOSED_PIPE and not error.filename:
            return Status.FINISHED
        name = error.filename or "The output"
        print(f"ERROR: {name} could not be written: {error.strerror}.", file=sys.stderr)
        return Status.ERROR
    except Exception as error:
        print(f"ERROR: {describe_fault(error)}", file=sys.stderr)
        return Status.FAULT
    return status


def describe_fault(error: Exception) -> str:
    from pathlib import Path
    from traceback import extract_tb

    frames = extract_tb(error.__traceback__)
    last = next((f for f in reversed(frames) if "pydiscrim" in Path(f.filename).parts), frames[-1])
    return (
        f"pydiscrim {VERSION} has a fault of its own. Please report it, with your script and this: "
        f"{type(error).__name__} at {Path(last.filename).name}:{last.lineno}: {error}"
    )
