"""The command line. Commands import the library when they run, so that help comes at once."""

import os
import sys

import click

from inkread import __version__
from inkread.cli import evaluate, find, learn, lm, pad, profile, read, train
from inkread.cli.common import complain
from inkread.errors import InkreadError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="inkread")
def inkread() -> None:
    """Read handwriting from pen strokes, scans and photos, on this computer.

    \b
    Examples:
      inkread read notes.rm
      inkread read scans/ --format pdf -o searchable/
      inkread pad
      inkread find "train tickets" notes/
    """


@inkread.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands in a shell.

    \b
    Example, for ~/.bashrc:
      eval "$(inkread completion bash)"
    """
    from click.shell_completion import shell_complete

    shell_complete(inkread, {}, "inkread", "_INKREAD_COMPLETE", f"{shell}_source")


for _command in (
    read.read,
    find.find,
    learn.learn,
    pad.pad,
    profile.profile,
    lm.lm,
    evaluate.evaluate,
    train.train,
):
    inkread.add_command(_command)


def main() -> None:
    """Exit with 0 for success, 1 for failure, 2 for wrong usage, or 128 plus a signal's number."""
    # The matrices are small, and waking threads for them costs more than it saves.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    try:
        sys.exit(inkread.main(prog_name="inkread", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except InkreadError as error:
        complain(error)
        sys.exit(1)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(130)
