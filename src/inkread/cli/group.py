"""`inkread`, and the commands under it."""

import click

from inkread import __version__
from inkread.cli import evaluate, find, learn, lm, pad, profile, read, train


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
