"""Rebuild the shipped Japanese model. Usage: python scripts/build_japanese.py CORPUS/train/ink"""

import sys
from pathlib import Path

import wordfreq

from inkread.formats.corpus import read_corpus
from inkread.symbols.japanese import MODEL
from inkread.training.kanji import train_japanese

if __name__ == "__main__":
    files = [Path(sys.argv[1], f"{name}.parquet") for name in ("kanjivg", "tomoe")]
    samples = [sample for file in files for sample in read_corpus(file)]
    train_japanese(samples, wordfreq.get_frequency_dict("ja"), MODEL)
