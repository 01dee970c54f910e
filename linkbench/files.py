"""Where the shipped files are, and how files are written."""

import hashlib
import os
import re
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries configs/ and datasets/ inside the package; a checkout has them beside it.
SHIPPED = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file so that a crash or a full disk leaves the old one or the new, never half."""
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # /dev/stdout or a pipe
        path.write_bytes(data)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def file_stem(name: str) -> str:
    """A file name for a user's text: safe on any system, and different for different texts."""
    safe = re.sub(r"[^a-z0-9@_-]+", "_", name.lower())[:60]
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"
