"""The command line. Commands import the library when they run, so that help comes at once."""

import os
import signal
import sys
from types import FrameType

_INTERRUPTED = 128 + signal.SIGINT


def main() -> None:
    """Exit with 0 for success, 1 for failure, 2 for wrong usage, or 128 plus a signal's number."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    # The matrices are small, and waking threads for them costs more than it saves.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    try:
        sys.exit(_run())
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _run() -> int | None:
    import click

    from inkread.cli.common import complain
    from inkread.cli.group import inkread
    from inkread.errors import InkreadError

    try:
        return inkread.main(prog_name="inkread", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return _INTERRUPTED
    except InkreadError as error:
        complain(error)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else error)
    return 1


def _interrupt(_: int, frame: FrameType | None) -> None:
    """Ctrl-C unwinds the command, or ends it at once where the exception would not get out.

    An import may turn it into an error of its own, and a callback can only print it.
    """
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            os._exit(_INTERRUPTED)
        frame = frame.f_back
    sys.unraisablehook = lambda _: os._exit(_INTERRUPTED)
    raise KeyboardInterrupt
