"""Reading users' files with short errors, and writing files whole or not at all."""

import os
import secrets
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from rnnc.support.errors import CompileError, Error


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CompileError(f"cannot read {path}: {error.strerror}") from None


@contextmanager
def replacing(path: Path) -> Generator[Path]:
    """Yields a path to write to, which takes the place of `path` if the block succeeds."""
    try:
        if path.exists() and not path.is_file():
            # Renaming would destroy a device or a pipe, such as /dev/stdout.
            yield path
            return
        destination = path.resolve()
        draft = destination.with_name(f".rnnc-{secrets.token_hex(8)}{destination.suffix}")
        try:
            yield draft
            os.replace(draft, destination)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
