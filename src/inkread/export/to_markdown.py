"""Markdown, with paragraphs reflowed and lists kept."""

import re
from collections.abc import Iterable

from inkread.document import Line, Page, Paragraph

_ITEM = re.compile(r"(?:[-*.°] +|-(?=[^\W\d])|(\d{1,3})[.)] +)(?=\S)")
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~$]|&(?=#?\w+;)|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def write(pages: Iterable[Page], title: str) -> bytes:
    texts = [
        "\n\n".join(_paragraph(paragraph, page.turn) for paragraph in page.paragraphs)
        for page in pages
        if page.paragraphs
    ]
    return ("\n\n---\n\n".join(texts) + "\n" * bool(texts)).encode()


def _paragraph(paragraph: Paragraph, turn: float) -> str:
    def length(line: Line) -> float:
        return line.box.height if round(turn / 90) % 2 else line.box.width

    longest = max(map(length, paragraph.lines))
    text, wraps, in_list = "", False, False
    for line in paragraph.lines:
        item = _ITEM.match(line.text)
        body = _MARKUP.sub(lambda sign: "\\" + sign[0], line.text[item.end() if item else 0 :])
        if item:
            text += ("\n" if in_list else "\n\n") + (f"{item[1]}. " if item[1] else "- ") + body
            in_list = True
        elif in_list and not wraps and not body[0].islower():
            text, in_list = f"{text}\n\n{body}", False
        elif re.search(r"[^\W\d]-$", text) and body[0].islower():
            text = text[:-1] + body
        else:
            text += (" " if wraps or in_list else "  \n") + body
        # The writer meant a break if the line is short: a list without bullets, or an address.
        wraps = length(line) > 0.6 * longest and len(line.words) > 2
    return text.lstrip()
