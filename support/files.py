"""Reading users' files with short errors, and writing files whole or not at all."""

import codecs
import os
import re
import shutil
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from rnnc.support.errors import CompileError, Error

DRAFT_PREFIX = ".rnnc-"
_LFS_POINTER = b"version https://git-lfs"

MLIR_BYTECODE = b"ML\xefR"
"""What such a file starts with."""


def read_bytes(path: Path) -> bytes:
    if "\0" in str(path):
        raise CompileError(f"{str(path)!r} is no file name")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise CompileError(f"cannot read {path}: {error.strerror}") from None
    if content.startswith(_LFS_POINTER):
        raise CompileError(f"{path} is a Git LFS pointer, not the file itself: run `git lfs pull`")
    return content


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def decode(content: bytes, name: str) -> str:
    """The text of a file, whatever its line ends and with or without a byte-order mark."""
    if content.startswith(MLIR_BYTECODE):
        raise CompileError(f"{name} is MLIR bytecode, and not text: mlir-opt converts it")
    # PowerShell's `>` writes UTF-16.
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return re.sub("\r\n?", "\n", content.decode("utf-16" if is_utf16 else "utf-8-sig"))
    except UnicodeDecodeError as error:
        raise CompileError(f"{name} is not UTF-8 text: see byte {error.start}") from None


@contextmanager
def replacing(path: Path) -> Generator[Path]:
    """Yields a path to write to, which takes the place of `path` if the block succeeds."""
    try:
        if path.exists() and not path.is_file():
            # Renaming would destroy a device or a pipe, such as /dev/stdout.
            yield path
            return
        destination = path.resolve()
        draft = destination.with_name(f"{DRAFT_PREFIX}{os.urandom(8).hex()}{destination.suffix}")
        try:
            yield draft
            if destination.exists():
                shutil.copymode(destination, draft)
            os.replace(draft, destination)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
