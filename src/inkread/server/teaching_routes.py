"""Routes that teach: samples, symbols, coverage, and corpora to take away."""

from __future__ import annotations

import io
import zipfile
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response

from inkread.errors import InkreadError
from inkread.formats.corpus import Sample, corpus_bytes, split_by_writer
from inkread.ink import Ink
from inkread.personal.coverage import Coverage, often_corrected
from inkread.personal.transcripts import split_transcript
from inkread.server import schemas
from inkread.server.access import Owned, Shared, require_owner
from inkread.server.documents import sheet_of_picture
from inkread.server.service import Service
from inkread.symbols.symbol_set import SymbolSet

router = APIRouter(prefix="/api")


@router.post("/learn")
def learn(request: schemas.Learn, service: Owned) -> schemas.Learned:
    """Teach the profile what one line, word or character says."""
    picture = sheet_of_picture(request.image).picture if request.image else None
    if (picture is None) == (request.strokes is None):
        raise InkreadError("give either strokes or an image")
    sample = service.recognizer.learn(picture() if picture else request.strokes or [], request.text)
    service.recognizer.profile.adaptation()  # now, so that the next stroke does not wait for it
    return schemas.Learned(id=sample)


@router.post("/learn-page")
def learn_page(request: schemas.LearnPage, service: Owned) -> list[schemas.Learned]:
    """Teach the profile the text of strokes that may run over several lines: all, or none."""
    lines = service.recognizer.read(request.strokes).lines
    if not lines:
        raise InkreadError("no handwriting was found")
    texts = split_transcript(lines, request.text)
    samples = [
        (line.writing(), text)
        for line, text in zip(lines, texts, strict=True)
        if line.writing and text
    ]
    return [schemas.Learned(id=sample) for sample in service.recognizer.profile.learn(samples)]


@router.delete("/samples/{number}", status_code=204)
def forget(number: Annotated[int, Path(ge=1, le=2**53)], service: Owned) -> None:
    """Undo the teaching of one sample."""
    service.recognizer.forget(number)


@router.get("/profile")
def profile(
    service: Owned, language: Annotated[schemas.LanguageTag, Query()] = "en"
) -> dict[str, Any]:
    """The samples, the forms of each character, and the sentences to write next."""
    store = service.recognizer.profile.store
    entries, coverage = (
        store.entries(),
        Coverage.of_profile(service.recognizer.readers.pen, store),
    )
    weak, written = often_corrected(entries), [entry.text for entry in entries]
    forms = [
        {
            "character": character,
            "strokes": [s.round(3).tolist() for s in form.ink],
            "samples": sorted(set(form.samples)),
        }
        for character, own in coverage.forms.items()
        for form in own
    ]
    return {
        "samples": [{"id": entry.id, "text": entry.text, "kind": entry.kind} for entry in entries],
        "forms": forms,
        "sentences": coverage.next_sentences(language, 5, written),
        "often_corrected": weak,
        "practice": coverage.next_sentences(language, 3, written, weak) if weak else [],
    }


def _symbol_set(service: Service, name: str) -> SymbolSet:
    return (require_owner(service) if name == "own" else service).symbols(name)


@router.post("/classify")
def classify(request: schemas.Classify, service: Shared) -> list[schemas.Candidate]:
    """The likeliest symbols of a set, best first; none for a shape that is unlike them all."""
    return [
        schemas.Candidate(**c._asdict())
        for c in _symbol_set(service, request.symbols).classify(request.strokes)
    ]


@router.get("/symbols/{name}")
def symbols(name: schemas.SetName, service: Shared) -> list[schemas.Symbol]:
    """The first sample of each symbol that has one."""
    found = _symbol_set(service, name)
    return [
        schemas.Symbol(label=label, strokes=[stroke.tolist() for stroke in samples[0]])
        for label in found.labels
        if (samples := found.samples(label))
    ]


@router.post("/symbols/own", status_code=204)
def add_symbol(request: schemas.Symbol, service: Owned) -> None:
    """Add a sample to the user's own symbols."""
    service.change_symbols(lambda own: own.add(request.strokes, request.label))


@router.delete("/symbols/own", status_code=204)
def remove_symbol(label: str, service: Owned) -> None:
    """Remove one of the user's own symbols."""
    service.change_symbols(lambda own: own.remove(label))


@router.post(
    "/corpus",
    responses={200: {"content": {"application/octet-stream": {}}}},
    response_class=Response,
)
def corpus(request: schemas.Corpus) -> Response:
    """The samples as a Parquet file for `inkread evaluate` and `inkread train`. Nothing is kept."""
    samples = [
        Sample(str(n), s.writer, s.text, Ink.parse(s.strokes)[0])
        for n, s in enumerate(request.samples)
    ]
    if not request.split:
        return Response(corpus_bytes(samples), media_type="application/octet-stream")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, part in zip(("train", "blind"), split_by_writer(samples), strict=True):
            if part:
                archive.writestr(f"{name}.parquet", corpus_bytes(part))
    return Response(file.getvalue(), media_type="application/octet-stream")
