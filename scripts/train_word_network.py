"""Rebuild the shipped English word network.

Usage: python scripts/train_word_network.py CORPUS/text/en MINUTES
"""

import logging
import sys
from pathlib import Path

from inkread.language.text import read_text, text_files
from inkread.model_files import SHIPPED_MODELS
from inkread.training.trainer import Schedule
from inkread.training.word_network import train_word_network

if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    lines = [line for path in text_files([Path(sys.argv[1])]) for line in read_text(path)]
    train_word_network(lines, Schedule(float(sys.argv[2]), 6e-3, 0.8), SHIPPED_MODELS / "en.onnx")
