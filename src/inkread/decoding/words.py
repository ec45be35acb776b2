"""Go over a line word by word.

A beam over the whole line holds few variants of its early words. With the spaces fixed, each word
gets a search and a vote of its own, which tries far more combinations and yields its alternatives.
"""

from __future__ import annotations

import math

import numpy as np

from inkread.alphabet import SPACE
from inkread.decoding.ballot import Ballot, labels_of, shares
from inkread.decoding.confidence import Evidence, confidence
from inkread.decoding.ctc import align, best_path
from inkread.decoding.panel import Panel
from inkread.decoding.reading import WordReading, alternatives_to
from inkread.ink import Indices, Singles
from inkread.language.model import score
from inkread.readers.network import Scores

_NEAR_LINES = 3
_SETTLED = 0.9  # no other reader need propose where the first gives the word this share


def word_by_word(
    panel: Panel, line: str, *, pinned: bool = False
) -> tuple[list[WordReading], dict[str, float]]:
    """The words, and how much better than `line` each line scores that is a word away from them."""
    texts, labels = line.split(), labels_of(panel.labels(line))
    gaps = [align(scores.probabilities, labels)[labels == SPACE] for scores in panel.readers]
    spans = [
        _spans(gap, len(scores.probabilities))
        for gap, scores in zip(gaps, panel.readers, strict=True)
    ]
    borders = np.mean(
        [_borders(s, gap) for gap, s in zip(gaps, panel.readers, strict=True)], axis=0
    ).tolist()

    beam, row = (
        panel.beam._replace(size=panel.beam.size // 3, depth=panel.beam.depth + 3),
        panel.before.copy(),
    )
    words, gains = [], []
    for at, text in enumerate(texts):
        frames = [
            scores.probabilities[span[at]]
            for scores, span in zip(panel.readers, spans, strict=True)
        ]
        proposed = [panel.labels(text), *filter(None, [_plainest(frames[0])])]
        for reader, span in enumerate(spans):
            found = panel.propose(reader, span[at], row, beam, 7)
            proposed += filter(None, found)
            if next(iter(found)) == proposed[0] and shares(list(found.values()))[0] > _SETTLED:
                break
        after = panel.labels(f" {texts[at + 1]}") if at + 1 < len(texts) else b""
        ballot = panel.vote_on_part(proposed, frames, row, after)
        candidates = [panel.spell(candidate) for candidate in ballot.texts]
        # Spaces were settled for the whole line.
        best = (
            text if pinned else next(candidate for candidate in candidates if " " not in candidate)
        )
        expected = score(panel.mixture, row, labels_of(panel.labels(f"{best} ")), False, row)
        words.append(
            _word(
                panel,
                ballot,
                candidates,
                best,
                borders[at] + borders[at + 1],
                expected,
                [span[at] for span in spans],
            )
        )
        base = ballot.totals[candidates.index(text)]
        gains.append(
            {
                candidate: total - base
                for candidate, total in zip(candidates, ballot.totals, strict=True)
            }
        )

    chosen = [word.text for word in words]
    gained = sum(gain[text] for gain, text in zip(gains, chosen, strict=True))
    near = {" ".join(chosen): gained}
    for at, gain in enumerate(gains):
        for text in list(gain)[:_NEAR_LINES]:
            near[" ".join([*chosen[:at], text, *chosen[at + 1 :]])] = (
                gained - gain[chosen[at]] + gain[text]
            )
    return words, near


def _word(
    panel: Panel,
    ballot: Ballot,
    texts: list[str],
    text: str,
    borders: float,
    expected: float,
    spans: list[slice],
) -> WordReading:
    chosen, parts = texts.index(text), shares(ballot.totals)
    evidence = Evidence(
        odds=math.log((parts[chosen] + 1e-4) / (1 - parts[chosen] + 1e-4)),
        fit=ballot.shapes[chosen] / (len(text) + 1),
        worst_fit=min(ballot.by_reader[chosen]) / (len(text) + 1),
        borders=borders,
        expectedness=max(expected / (len(text) + 1), -6.0) if len(panel.mixture.priors) else -2.5,
        length=math.log(len(text)),
        signs=float(not text.isalnum()),
    )
    sure = confidence(evidence)
    # The others share what the chosen text leaves, and none may seem likelier than it.
    scale = min(1.0, (1 - sure) / (1 - parts[chosen] + 1e-9))
    others = alternatives_to(text, texts, [min(part * scale, sure) for part in parts])
    return WordReading(text, sure, others, panel.opinions(ballot, texts, spans), evidence)


def _plainest(frames: Singles) -> bytes:
    """What shapes alone say, which the search may have given up for its spelling."""
    labels = best_path(frames)
    return labels[labels != SPACE].tobytes()


def _spans(gaps: Indices, frames: int) -> list[slice]:
    """The frames of each word, given the first and last frame of each space."""
    starts, stops = [0, *(gaps[:, 1] + 1).tolist()], [*gaps[:, 0].tolist(), frames]
    return [slice(start, stop) for start, stop in zip(starts, stops, strict=True)]


def _borders(scores: Scores, gaps: Indices) -> list[float]:
    """The log probability of each space, with the line's two ends as certain ones."""
    space = scores.probabilities[:, SPACE].tolist()
    near = (sum(space[max(first - 1, 0) : last + 2]) for first, last in gaps.tolist())
    return [0.0, *(math.log(min(mass + 1e-3, 1.0)) for mass in near), 0.0]
