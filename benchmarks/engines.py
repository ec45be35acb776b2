"""inkread and its peers, each behind the same call and in a process of its own.

`python -m benchmarks.engines JOB` is what `trial` starts. Only the engine at work is imported, so
that the process's memory is that engine's.
"""

from __future__ import annotations

import os
import pickle
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

Strokes = list[np.ndarray]
Read = Callable[[Sequence[Any]], list[str]]

ZINNIA_MODEL = os.environ.get(
    "ZINNIA_MODEL", "/usr/share/tegaki/models/zinnia/handwriting-ja.model"
)


class Task(NamedTuple):
    kind: str
    """`line`, `page`, `character`, or `gesture`, whose samples are (examples, strokes)."""
    language: str
    samples: Sequence[Any]


class Trial(NamedTuple):
    texts: list[str]
    milliseconds: float
    """Of the processor, for each sample."""
    megabytes: float


def inkread(task: Task, effort: Any = "default") -> Read:
    from inkread import Recognizer, SymbolSet

    def first(symbols: SymbolSet, strokes: Strokes) -> str:
        return next((candidate.label for candidate in symbols.classify(strokes)), "")

    def taught(examples: Sequence[tuple[Strokes, str]]) -> Callable[[Strokes], str]:
        symbols = SymbolSet()
        for strokes, label in examples:
            symbols.add(strokes, label)
        return partial(first, symbols)

    if task.kind == "gesture":
        return _gestures(task, taught)
    if task.kind == "character":
        return _each(partial(first, SymbolSet.builtin("japanese")))
    recognizer = Recognizer(task.language, effort=effort)
    read = recognizer.read if task.kind == "page" else recognizer.read_line
    return _each(lambda sample: read(sample).text)


def rapidocr(task: Task) -> Read:
    """Without its check for lines that are upside down, which misjudges handwriting."""
    from rapidocr import RapidOCR

    one_core = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine, page = RapidOCR(params={"Global.log_level": "error", **one_core}), task.kind == "page"

    def read(file: Path) -> str:
        return " ".join(engine(file, use_det=page, use_cls=False, use_rec=True).txts or ())

    return _each(read)


def trocr(_: Task) -> Read:
    """Through inkread's wrapper, in 32 bits, which takes out its spaces before punctuation."""
    from inkread.readers.transcriber import Transcriber

    model = Transcriber(exact=True)
    return _each(lambda file: model.read(np.asarray(Image.open(file).convert("L"))))


def tesseract(task: Task) -> Read:
    language = {"en": "eng", "de": "deu", "fr": "fra"}[task.language]
    line = ["tesseract", "-", "-", "-l", language, "--psm", "3" if task.kind == "page" else "7"]
    return lambda files: _output(line, "\n".join(map(str, files))).split("\f")[: len(files)]


def zinnia(_: Task) -> Read:
    def character(strokes: Strokes) -> str:
        low, high = np.vstack(strokes).min(axis=0), np.vstack(strokes).max(axis=0)
        boxed = [(stroke - (low + high) / 2) * 850 / (high - low).max() + 500 for stroke in strokes]
        paths = "".join("(" + "".join(f"({x:.0f} {y:.0f})" for x, y in s) + ")" for s in boxed)
        return f"(character (width 1000)(height 1000)(strokes {paths}))\n"

    def read(samples: Sequence[Strokes]) -> list[str]:
        line = ["zinnia", "-n", "1", "-m", ZINNIA_MODEL]
        return re.findall(r"Answer:.*\n(\S+)", _output(line, "".join(map(character, samples))))

    return read


def dollarpy(task: Task) -> Read:
    from dollarpy import Point, Recognizer, Template

    def points(strokes: Strokes) -> list[object]:
        return [Point(x, y, at) for at, stroke in enumerate(strokes) for x, y in stroke.tolist()]

    def taught(examples: Sequence[tuple[Strokes, str]]) -> Callable[[Strokes], str]:
        recognizer = Recognizer([Template(label, points(strokes)) for strokes, label in examples])
        return lambda strokes: recognizer.recognize(points(strokes))[0] or ""

    return _gestures(task, taught)


ENGINES: dict[str, Callable[[Task], Read]] = {
    "inkread": inkread,
    "inkread, best": partial(inkread, effort="best"),
    "RapidOCR": rapidocr,
    "TrOCR-base": trocr,
    "Tesseract": tesseract,
    "Zinnia": zinnia,
    "dollarpy": dollarpy,
}


def trial(engine: str, task: Task) -> Trial:
    with tempfile.TemporaryDirectory() as folder:
        job = Path(folder, "job")
        job.write_bytes(pickle.dumps((engine, tuple(task))))
        subprocess.run([sys.executable, "-m", __name__, job], check=True)
        return Trial(*pickle.loads(job.read_bytes()))


def _each(read: Callable[[Any], str]) -> Read:
    return lambda samples: [read(sample) for sample in samples]


def _gestures(task: Task, teach: Callable[[Any], Callable[[Strokes], str]]) -> Read:
    """Teaching is done here, outside the time."""
    examples = {id(examples): examples for examples, _ in task.samples}
    classifiers = {key: teach(own) for key, own in examples.items()}
    for key, classify in classifiers.items():
        classify(examples[key][0][0])
    return _each(lambda sample: classifiers[id(sample[0])](sample[1]))


def _output(line: list[str], given: str) -> str:
    return subprocess.run(line, input=given, capture_output=True, text=True, check=True).stdout


def _processor_seconds() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def _run(job: Path) -> None:
    engine, fields = pickle.loads(job.read_bytes())
    task = Task(*fields)
    read = ENGINES[engine](task)
    # Some models load only when a line calls for them.
    read(task.samples[: 1 if task.kind == "page" or engine == "TrOCR-base" else 8])
    began = _processor_seconds()
    texts = read(task.samples)
    spent = 1000 * (_processor_seconds() - began) / len(texts)
    # This process's own `ru_maxrss` would include that of the large one which started it.
    own = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])
    peak = max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
    job.write_bytes(pickle.dumps((texts, spent, peak / 1024)))


if __name__ == "__main__":
    _run(Path(sys.argv[1]))
