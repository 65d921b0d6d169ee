"""The files of the cache, in `$RNNC_CACHE_DIR` or the user's cache folder.

An entry holds a pickle, its arrays, the sizes of those pieces, and a checksum. Each piece is
aligned, so compiled code reads its weights right where the one read of the file has put them.
"""

import os
import pickle
import struct
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from rnnc.dialects.module.convention import WORKSPACE_ALIGNMENT
from rnnc.runtime.memory import aligned_bytes
from rnnc.support.errors import Error
from rnnc.support.files import DRAFT_PREFIX, replacing

MAX_BYTES = 2 << 30
"""Beyond this, the entries that were used longest ago are removed."""

_SUFFIX = ".rnnc"
_ABANDONED_SECONDS = 3600
"""A draft of an entry that is this old was left by a process that was killed."""


def cache_folder() -> Path:
    if chosen := os.environ.get("RNNC_CACHE_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "rnnc"


def read_entry(key: str) -> Any:
    """`None` if it is missing or damaged. A cache that cannot be used only costs time."""
    path = cache_folder() / (key + _SUFFIX)
    with suppress(Error, OSError, struct.error, MemoryError), path.open("rb") as file:
        content = aligned_bytes(os.fstat(file.fileno()).st_size, WORKSPACE_ALIGNMENT).data
        file.readinto(content)
        checksum, count = struct.unpack_from("<II", content[-8:])
        if checksum != zlib.crc32(content[:-8], count):
            return None
        pieces, start = list[memoryview](), 0
        for size in struct.unpack_from(f"<{count}Q", content, -8 - 8 * count):
            pieces.append(content[start : start + size])
            start += size + -size % WORKSPACE_ALIGNMENT
        with suppress(OSError):
            os.utime(path)
        return pickle.loads(pieces[0], buffers=pieces[1:])
    return None


def write_entry(key: str, value: object) -> None:
    buffers: list[pickle.PickleBuffer] = []
    pieces = [pickle.dumps(value, 5, buffer_callback=buffers.append), *(x.raw() for x in buffers)]
    padded = [x for piece in pieces for x in (piece, bytes(-len(piece) % WORKSPACE_ALIGNMENT))]
    folder, checksum = cache_folder(), len(pieces)
    with suppress(Error, OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(folder / (key + _SUFFIX)) as draft, draft.open("wb") as file:
            for piece in (*padded, struct.pack(f"<{len(pieces)}Q", *map(len, pieces))):
                file.write(piece)
                checksum = zlib.crc32(piece, checksum)
            file.write(struct.pack("<II", checksum, len(pieces)))
        _trim(folder)


def _trim(folder: Path) -> None:
    for draft in folder.glob(f"{DRAFT_PREFIX}*"):
        if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
            draft.unlink(missing_ok=True)
    # The names of earlier releases' entries go on after the suffix.
    entries = [(path.stat(), path) for path in folder.glob(f"{'[0-9a-f]' * 64}{_SUFFIX}*")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        total += status.st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
