"""Reading, writing, finding and placing the files of the user."""

import errno
import lzma
import os
import stat
import uuid
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from inkread.errors import InkreadError

PRIVATE, SHARED = 0o700, 0o777
"""The most permissions that something new may get."""

# No second code page: in a few words, Windows-1250 and Windows-1252 cannot be told apart.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def data_folder() -> Path:
    """Where profiles and search indexes are kept."""
    return Path(
        os.environ.get("INKREAD_HOME") or platformdirs.user_data_path("inkread", appauthor=False)
    )


def decode_text(data: bytes, name: object) -> str:
    """The text in the bytes of a user's file. `name` is for the error."""
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    problem = f"{name}: not text in UTF-8, UTF-16 or Windows-1252"
    if not found["encoding"]:
        raise InkreadError(problem)
    try:
        return data.decode(found["encoding"])
    except UnicodeError as error:
        raise InkreadError(f"{problem} ({error})") from error


def load_text(path: Path) -> str:
    """The text of a file, which may be compressed with xz."""
    try:
        data = path.read_bytes()
        return decode_text(lzma.decompress(data) if path.suffix.lower() == ".xz" else data, path)
    except OSError as error:
        raise InkreadError(f"{path}: {error.strerror}") from error
    except lzma.LZMAError as error:
        raise InkreadError(f"{path}: damaged xz file: {error}") from error


def write_atomically(path: Path, data: bytes, permitted: int = SHARED) -> None:
    """Replace the file's contents all at once, or leave it as it was.

    It gets no permission beyond `permitted`, nor one that the file it replaces lacked.
    """
    target = Path(os.path.realpath(path))  # a link must stay a link
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        mode, old = 0o666 & permitted, None
        with suppress(FileNotFoundError):
            old = path.stat()
        if old and not stat.S_ISREG(old.st_mode):  # a pipe or a device must not be replaced
            path.write_bytes(data)
            return
        if old:
            mode = old.st_mode & permitted & permitted_by([target], target)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                with suppress(PermissionError):  # FAT has no permissions to set
                    draft.chmod(mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InkreadError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def make_folder(folder: Path, permitted: int = SHARED) -> None:
    """Make the folder and those above it, as far as they are missing."""
    try:
        for missing in reversed([f for f in (folder, *folder.parents) if not os.path.isdir(f)]):
            missing.mkdir(permitted, exist_ok=True)
    except OSError as error:
        raise InkreadError(f"{folder}: cannot be made a folder: {error.strerror}") from error


def permitted_by(sources: Iterable[Path], target: Path) -> int:
    """The permissions with which a new `target` is open to no one who cannot read the sources."""
    if os.name != "posix":  # there, a new file takes its folder's access list
        return SHARED
    above = Path(os.path.realpath(target)).parents
    permitted = SHARED
    try:
        home = next(folder for folder in above if os.path.isdir(folder)).stat()
        # Systems differ in whether a new file has its maker's group or its folder's.
        certain = home.st_mode & stat.S_ISGID or home.st_gid == os.getegid()
        for source in (Path(os.path.realpath(source)) for source in sources):
            gates = [(folder, stat.S_IXOTH) for folder in source.parents if folder not in above]
            for path, needed in [(source, stat.S_IROTH), *gates]:
                status = path.stat()
                same_group = certain and status.st_gid == home.st_gid
                if not status.st_mode & needed:
                    permitted &= ~stat.S_IRWXO
                if not status.st_mode & (needed << 3 if same_group else needed):
                    permitted &= ~stat.S_IRWXG
    except (OSError, StopIteration):
        return PRIVATE
    return permitted


@dataclass(slots=True)
class Listing:
    """The files to read, and an account of all else that was there."""

    files: list[Path] = field(default_factory=list)
    errors: list[InkreadError] = field(default_factory=list)
    passed_over: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))
    """By reason."""


def list_all(path: Path, endings: Sequence[str]) -> Listing:
    """The file itself, or those of a folder in order: all of them and at least one, or an error."""
    listing = list_files([path], endings)
    if listing.errors:
        raise listing.errors[0]
    if not listing.files:
        *others, last = endings
        kinds = f"{', '.join(others)} or {last}" if others else last
        raise InkreadError(f"{path}: no {kinds} file in this folder")
    listing.files.sort()
    return listing


def list_files(paths: Iterable[Path], endings: Iterable[str]) -> Listing:
    """The given files, and those in the given folders whose names have an ending, in any case.

    Links are followed last, so that a folder which is reached in two ways keeps its own name.
    """
    listing, endings = Listing(), tuple(endings)
    files: dict[str, Path] = {}
    entered: set[str] = set()
    for path in paths:
        if not os.path.isdir(path):
            files.setdefault(os.path.abspath(path), path)
            continue
        folders, top = deque([path]), Path(os.path.realpath(path))
        while folders:
            real = os.path.realpath(folder := folders.popleft())
            if real in entered or Path(real) in top.parents:
                listing.passed_over["leading back to a folder"].append(folder)
                continue
            entered.add(real)
            found, children = _look_into(folder, lambda n: n.lower().endswith(endings), listing)
            for file in found:
                files.setdefault(os.path.abspath(file), file)
            folders.extendleft(child for child in children[::-1] if not os.path.islink(child))
            folders.extend(child for child in children if os.path.islink(child))
    listing.files = list(files.values())
    return listing


def _look_into(
    folder: Path, wanted: Callable[[str], bool], listing: Listing
) -> tuple[list[Path], list[Path]]:
    """A folder's wanted files and its subfolders. The rest is entered in the listing."""
    files: list[Path] = []
    children: list[Path] = []
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        listing.errors.append(InkreadError(f"{folder}: {error.strerror}"))
        return files, children
    for name in names:
        path = folder / name
        if name.startswith("."):
            listing.passed_over["hidden"].append(path)
            continue
        try:
            mode = path.stat().st_mode
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ELOOP) and not wanted(name):
                listing.passed_over["leading nowhere"].append(path)
            else:
                listing.errors.append(InkreadError(f"{path}: {error.strerror}"))
            continue
        if stat.S_ISDIR(mode):
            children.append(path)
        elif stat.S_ISREG(mode) and wanted(name):
            files.append(path)
        else:
            listing.passed_over["of another kind"].append(path)
    return files, children
