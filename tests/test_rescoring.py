"""Rescorers, which judge whole lines, on scores that are set by hand."""

import numpy as np
import pytest

from inkread import Line, Word
from inkread.alphabet import BLANK
from inkread.decoding.confusion import ConfusionNetwork
from inkread.decoding.decoder import Decoder
from inkread.decoding.rescorers import word_networks
from inkread.decoding.scorer import Scorer
from inkread.language.automata import NOTHING
from inkread.language.languages import find_pack
from inkread.language.model import LanguageModel
from inkread.language.neural import shipped_network
from inkread.pipeline.lexicon import Lexicon
from inkread.pipeline.line import ReadLine
from inkread.readers.network import Scores
from inkread.readers.pen import PenReader

PEN = PenReader().network.bundle


def seen(text, **doubts):
    """A sure reader's scores, but that each capital named in `doubts` has the odds given there."""
    frames = np.zeros((2 * len(text), len(PEN.alphabet)), dtype=np.float32)
    frames[1::2, BLANK] = 1
    for frame, character in zip(frames[::2], text, strict=True):
        for other, share in doubts.get(character, {character: 1}).items():
            frame[PEN.alphabet.encode(other)[0] if other else BLANK] = share
    return Scores("pen", PEN.alphabet, frames)


def draft(scores):
    scorer = Scorer(LanguageModel(), "", NOTHING, PEN.weights, PEN.alphabet)
    scorer.add_reader(scores)
    nbest = scorer.rank(list(scorer.propose(0, slice(None), scorer.before, scorer.beam, 6)))
    return ConfusionNetwork(scorer, nbest, PEN.calibration)


def liking(*words):
    return lambda texts: np.array([3.0 * sum(w in t.split() for w in words) for t in texts])


def test_a_judge_changes_several_words_at_once_and_their_confidence():
    line = draft(seen("a cXt in a hXt", X={"u": 0.6, "a": 0.4}))
    assert line.text == "a cut in a hut"
    before = line.confidence()
    line.rescore(liking("cat", "hat"), 8)
    words, others = line.reading()[:2]
    assert [word.text for word in words] == ["a", "cat", "in", "a", "hat"]
    assert words[1].alternatives[0] == "cut"
    assert line.confidence() > before
    assert sum(other.confidence for other in others) < 0.5


@pytest.mark.parametrize(
    ("space", "word", "expected"), [(0.7, "into", "go into"), (0.3, "in", "go in to")]
)
def test_a_judge_joins_and_splits_words(space, word, expected):
    line = draft(seen("go inXto", X={" ": space, "": 1 - space}))
    assert line.text != expected
    line.rescore(liking(word), 8)
    assert " ".join(word.text for word in line.reading().words) == expected


def test_no_judge_overrules_clear_writing():
    line = draft(seen("a cXt", X={"u": 0.9999, "a": 0.0001}))
    line.rescore(lambda texts: 100 * liking("cat")(texts), 8)
    assert line.text == "a cut"


@pytest.mark.parametrize(
    ("odds", "theirs", "expected"),
    [
        (0.2, "the cat sat down", "the cat sat down"),
        (1e-5, "the cat sat down", "the cut sat down"),
        (0.2, "the cut sat down.", "the cut sat down"),
        (0.2, "the cut satdown", "the cut sat down"),
    ],
)
def test_a_transcript_wins_only_where_the_ink_is_doubtful(odds, theirs, expected):
    line = draft(seen("the cXt sat down", X={"u": 1 - odds, "a": odds}))
    line.add_transcript(theirs, 4.0)
    assert " ".join(word.text for word in line.reading().words) == expected


def test_the_word_network_looks_further_back_than_ngrams():
    texts = ["wine", "wind"]
    assert shipped_network("en").aptness("She drank a bottle of very old ", texts).argmax() == 0
    assert shipped_network("en").aptness("The sails shook in a very cold ", texts).argmax() == 1


def test_the_word_network_ignores_case_spelling_and_padding():
    aptness = shipped_network("en").aptness
    assert not aptness("", ["wine", "Zxqv"]).any()
    together = aptness("", ["the Sun rose", "the sun rose", "the son rose over the hill"])
    pair = aptness("", ["the sun rose", "the son rose"])
    assert together[0] == together[1] == pytest.approx(pair[0], abs=0.2)


@pytest.mark.parametrize("text", ["and then... nothing", 'she asked "why?"'])
def test_punctuation_that_prose_seldom_has_is_kept(text):
    faint = {"X": {".": 0.9, "": 0.1}, "Y": {'"': 0.9, "": 0.1}}
    scores = seen(text.replace(".", "X").replace('?"', "?Y"), **faint)
    decoder = Decoder(LanguageModel([find_pack("en")]), PEN, rescorers=word_networks(["en"]))
    assert decoder.decode([scores]).spelling == text


def test_a_documents_own_words_settle_a_doubt_but_overrule_no_clear_writing():
    def read(odds):
        decoder = Decoder(LanguageModel(), PEN)
        reading = decoder.decode([seen("ask ZXrbex now", X={"a": 1 - odds, "o": odds})])
        return ReadLine.of(reading, lambda r: Line(tuple(Word((), *word[:2]) for word in r.words)))

    lexicon = Lexicon()
    assert lexicon.revised(read(0.1)).line.text == "ask Zarbex now"
    lexicon.add(Line((Word((), "(Zorbex)", 0.5),)))
    assert lexicon.revised(read(0.1)).line.text == "ask Zarbex now"
    lexicon.add(Line((Word((), "(Zorbex)", 1.0),)))
    assert lexicon.revised(read(0.1)).line.text == "ask Zorbex now"
    assert lexicon.revised(read(1e-4)).line.text == "ask Zarbex now"


def test_a_document_full_of_figures_settles_a_doubt_for_a_number():
    reading = Decoder(LanguageModel(), PEN).decode([seen("X0", X={"L": 0.7, "2": 0.3})])
    read = ReadLine.of(reading, lambda r: Line(tuple(Word((), *word[:3]) for word in r.words)))
    lexicon = Lexicon()
    lexicon.add(Line((Word((), "bread", 1.0),) * 40))
    assert lexicon.revised(read).line.text == "L0"
    lexicon.add(Line((Word((), "19", 1.0),) * 40))
    assert lexicon.revised(read).line.text == "20"
