"""`inkread learn`."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

import click

from inkread.cli.common import PATH, complain, emit, recognizer_options
from inkread.errors import InkreadError


@click.command()
@click.argument("file", type=PATH)
@click.argument("transcript")
@recognizer_options
def learn(file: Path, transcript: str, recognizer: dict[str, Any]) -> int:
    """Teach the profile what the handwriting in FILE says.

    TRANSCRIPT is a text file, - for standard input, or the text itself. Each line of writing
    becomes a sample, whose number is printed for `inkread profile forget`.

    \b
    Examples:
      inkread read page.rm -o page.txt
      inkread learn page.rm page.txt      # after correcting page.txt
    """
    from inkread.personal.transcripts import split_transcript
    from inkread.recognizer import Recognizer

    text, reader = _transcript(transcript), Recognizer(**recognizer)
    lines = reader.read(file).lines
    if all(line.typed for line in lines):
        raise InkreadError(f"{file}: no handwriting was found in it")
    try:
        texts = split_transcript(lines, text)
    except InkreadError as error:
        raise InkreadError(f"{file}: {error}") from error
    failed = 0
    for number, (line, true) in enumerate(zip(lines, texts, strict=True), start=1):
        try:
            if not line.typed and (true or len(lines) == 1):
                emit(f"{reader.learn(line, true)}\t{true}\n")
        except InkreadError as error:
            complain(f"{file}: line {number}: {error}")
            failed = 1
    return failed


def _transcript(argument: str) -> str:
    from inkread.files import decode_text, load_text

    if argument == "-":
        return decode_text(sys.stdin.buffer.read(), "standard input")
    # A mistyped file name must not be learned as the text.
    is_file = os.path.lexists(argument) and not os.path.isdir(argument)
    is_file = is_file or argument.lower().endswith((".txt", ".md"))
    return load_text(Path(argument)) if is_file else argument
