"""Share the transcript of a document out among its lines."""

from collections.abc import Sequence
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from inkread.alphabet import as_written
from inkread.document import Line
from inkread.errors import InkreadError


def split_transcript(lines: Sequence[Line], transcript: str) -> list[str]:
    """Each line's true text, given what was read. The transcript's line breaks do not matter."""
    # A line with a passage that stayed ink has what that looked like as its alternative.
    readings = [
        line.alternatives[0] if line.unread and line.alternatives else line.text for line in lines
    ]
    read, true = " ".join(readings), as_written(transcript)
    if len(readings) == 1:
        return [true]
    if Levenshtein.normalized_similarity(read.lower(), true.lower()) < 0.5:
        raise InkreadError(
            f"the transcript is not of this writing, which begins like {read[:60]!r}"
        )
    edits = Levenshtein.opcodes(read.lower(), true.lower())
    spaces = [0, *(at for at, character in enumerate(true) if character == " "), len(true)]
    cuts = [0]
    for stop in accumulate(len(text) + 1 for text in readings[:-1]):
        edit = next(edit for edit in edits if edit.src_end >= stop)
        place = min(edit.dest_start + stop - 1 - edit.src_start, edit.dest_end)
        cuts.append(max(cuts[-1], min(spaces, key=lambda space: abs(space - place))))
    return [
        true[start:stop].strip() for start, stop in zip(cuts, [*cuts[1:], len(true)], strict=True)
    ]
