"""A second reader of pictures: PP-OCRv6's recogniser, which knows print and many hands."""

import unicodedata

import cv2
import numpy as np
import onnx
from onnx import numpy_helper

from inkread.alphabet import ALPHABET, BLANK, LABEL_COUNT, SPACE, encode, nearest_spelling
from inkread.ink import Singles
from inkread.model_files import open_network, pp_ocr_file, pp_ocr_input
from inkread.readers.network import Scores
from inkread.sheet import Grey

_ROWS, _COLUMNS_PER_FRAME = 48, 8
_COLUMNS_PER_CHARACTER = 20
_MOST_COLUMNS = 16_000
_LAST_LATIN = 0x2212


class PrintReader:
    def __init__(self) -> None:
        model = onnx.load(pp_ocr_file("rec"))
        characters = next(
            p.value for p in model.metadata_props if p.key == "character"
        ).splitlines()
        spelled = {0: BLANK, len(characters) + 1: SPACE}
        for output, character in enumerate(characters, start=1):
            if ord(character[0]) <= _LAST_LATIN and len(near := nearest_spelling(character)) == 1:
                spelled[output] = int(encode(near)[0])
        # Of 18,000 outputs nearly all are Chinese. Cutting them off saves a fifth of the time.
        for weights in model.graph.initializer:
            if weights.dims[-1:] == [len(characters) + 2]:
                kept = numpy_helper.to_array(weights)[..., list(spelled)]
                weights.CopyFrom(numpy_helper.from_array(kept, weights.name))
        del model.graph.value_info[:]
        model.graph.output[0].type.tensor_type.ClearField("shape")
        self._session = open_network(model.SerializeToString())
        self._to_labels = _confusions()[list(spelled.values())]

    def read(self, picture: Grey, characters: int) -> Scores:
        """Scores for a closely cut line that holds about so many characters."""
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
        probabilities = self._session.run(None, {"x": pp_ocr_input(padded)})[0][0] @ self._to_labels
        pitch = _COLUMNS_PER_FRAME * picture.shape[1] / columns
        return Scores("print", probabilities, left=-pitch, pitch=pitch)


def _confusions() -> Singles:
    """What each label may really be. The network is too sure of case, and overlooks accents."""
    matrix = np.eye(LABEL_COUNT, dtype=np.float32)
    for letter in filter(str.isalpha, ALPHABET.replace("ß", "")):
        label, other_case, base = encode(
            letter + letter.swapcase() + unicodedata.normalize("NFD", letter)[0]
        )
        matrix[label, other_case] = 0.1 if letter.lower() in "cfjkmopsuvwxyz" else 0.01
        if base != label:
            matrix[base, label] = 0.025
    return matrix / matrix.sum(axis=1, keepdims=True)
