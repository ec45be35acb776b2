"""A second reader of pictures: PP-OCRv6's recogniser, which knows print and many hands."""

import unicodedata
from functools import cached_property
from typing import Any

import numpy as np

from inkread.alphabet import BLANK, LATIN, SPACE, Alphabet
from inkread.ink import Ink, Singles
from inkread.model_files import open_network, pp_ocr_file, pp_ocr_input
from inkread.readers.network import Scores
from inkread.sheet import Grey

_ROWS, _COLUMNS_PER_FRAME = 48, 8
_COLUMNS_PER_CHARACTER = 20
_MOST_COLUMNS = 16_000
_LAST_LATIN = 0x2212
# The network is too sure of case, and overlooks accents.
_LIKE_IN_BOTH_CASES = "cfjkmopsuvwxyz"
_WRONG_CASE, _WRONG_CASE_IF_LIKE, _MISSED_ACCENT = 0.01, 0.1, 0.025
_MOST_MISSED_ACCENTS = 0.15


class PrintReader:
    script = LATIN

    def __init__(self, alphabet: Alphabet) -> None:
        self._alphabet = alphabet

    def accepts(self, line: Ink | Grey) -> bool:
        return not isinstance(line, Ink)

    def read(self, line: Ink | Grey, characters: int = 0) -> Scores:
        import cv2

        from inkread.readers.picture_features import close_up

        picture = close_up(line) if isinstance(line, Ink) else line
        natural = picture.shape[1] * _ROWS / picture.shape[0]
        # Handwriting is often narrower than the print that this network knows best.
        wanted = np.clip(_COLUMNS_PER_CHARACTER * characters, 0.8 * natural, 2 * natural)
        columns = int(np.clip(wanted, 8, _MOST_COLUMNS))
        method = cv2.INTER_AREA if picture.shape[0] > 1.6 * _ROWS else cv2.INTER_LINEAR
        sized = cv2.resize(picture, (columns, _ROWS), interpolation=method)
        margin = _COLUMNS_PER_FRAME
        padded = np.pad(
            sized, ((0, 0), (margin, 2 * margin)), constant_values=np.percentile(sized, 70)
        )
        session, to_labels = self._network
        probabilities = session.run(None, {"x": pp_ocr_input(padded)})[0][0] @ to_labels
        pitch = _COLUMNS_PER_FRAME * picture.shape[1] / columns
        return Scores("print", self._alphabet, probabilities, left=-pitch, pitch=pitch)

    @cached_property
    def _network(self) -> tuple[Any, Singles]:
        """The session, and the matrix from its outputs to the alphabet's labels."""
        import onnx
        from onnx import numpy_helper

        model, alphabet = onnx.load(pp_ocr_file("rec")), self._alphabet
        characters = next(
            p.value for p in model.metadata_props if p.key == "character"
        ).splitlines()
        spelled = {0: BLANK, len(characters) + 1: SPACE}
        for output, character in enumerate(characters, start=1):
            is_ours = ord(character[0]) <= _LAST_LATIN or alphabet.can_spell(character)
            if is_ours and len(near := alphabet.nearest_spelling(character)) == 1:
                spelled[output] = int(alphabet.encode(near)[0])
        # Of 18,000 outputs nearly all are Chinese. Cutting them off saves a fifth of the time.
        for weights in model.graph.initializer:
            if weights.dims[-1:] == [len(characters) + 2]:
                kept = numpy_helper.to_array(weights)[..., list(spelled)]
                weights.CopyFrom(numpy_helper.from_array(kept, weights.name))
        del model.graph.value_info[:]
        model.graph.output[0].type.tensor_type.ClearField("shape")
        to_labels = _confusions(alphabet)[list(spelled.values())]
        return open_network(model.SerializeToString()), to_labels


def _confusions(alphabet: Alphabet) -> Singles:
    """What each label may really be."""
    cases, accents = np.zeros((2, len(alphabet), len(alphabet)), dtype=np.float32)
    for letter in filter(str.isalpha, alphabet.characters):
        label, other_case, base = alphabet.encode(
            letter + alphabet.other_case(letter) + unicodedata.normalize("NFD", letter)[0]
        )
        alike = letter.lower() in _LIKE_IN_BOTH_CASES
        cases[label, other_case] = _WRONG_CASE_IF_LIKE if alike else _WRONG_CASE
        accents[base, label] = _MISSED_ACCENT * (base != label)
    # A vowel has dozens of accented forms, which together must not outweigh it.
    doubt = accents.sum(axis=1)
    matrix = cases + accents
    np.fill_diagonal(matrix, 1)
    total = matrix.sum(axis=1) - (doubt - _MOST_MISSED_ACCENTS).clip(0)
    return matrix / total[:, None]
