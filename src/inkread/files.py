"""Reading, writing and placing the files of the user."""

import lzma
import os
import uuid
from pathlib import Path

import platformdirs

from inkread.errors import InkreadError


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file's contents all at once, or leave it as it was."""
    target = Path(os.path.realpath(path))  # a link must stay a link
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
            return
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InkreadError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()


def read_utf8(path: Path) -> str:
    """The text of a file, which may be compressed with xz."""
    try:
        data = path.read_bytes()
        return (lzma.decompress(data) if path.suffix == ".xz" else data).decode("utf-8-sig")
    except OSError as error:
        raise InkreadError(f"{path}: {error.strerror}") from error
    except (UnicodeError, lzma.LZMAError) as error:
        raise InkreadError(f"{path}: not UTF-8 text ({error})") from error


def data_folder() -> Path:
    """Where profiles and search indexes are kept."""
    return Path(
        os.environ.get("INKREAD_HOME") or platformdirs.user_data_path("inkread", appauthor=False)
    )
