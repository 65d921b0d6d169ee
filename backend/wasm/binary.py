"""The little of WebAssembly's binary format that is needed after linking.

A module is a preamble and then sections, each an id and its sized content.
"""

import re
from heapq import nlargest

_PREAMBLE_BYTES = 8
_CUSTOM, _DATA, _DATA_COUNT = 0, 11, 12
_AT_CONSTANT, _END = b"\x00\x41", b"\x0b"
"""Round the address of a data segment that lies in memory from the start."""

_ZEROS = re.compile(rb"\0{32,}")
"""A segment costs some 8 bytes."""
_MOST_GAPS = 20_000
"""Engines refuse more than 100,000 segments."""


def custom_section(name: str, content: bytes) -> bytes:
    return bytes([_CUSTOM]) + _sized(_sized(name.encode()) + content)


def without_zeros(image: bytes) -> bytes:
    """Memory starts as zeros, so the data can leave out those that pad the packed weights."""
    sections: list[tuple[int, bytes]] = []
    at = _PREAMBLE_BYTES
    while at < len(image):
        size, start = _read_number(image, at + 1)
        sections.append((image[at], image[start : start + size]))
        at = start + size
    if (segment := _only_segment(dict(sections).get(_DATA, b""))) is None:
        return image

    address, data = segment
    runs = (match.span() for match in _ZEROS.finditer(data))
    gaps = sorted(nlargest(_MOST_GAPS, runs, key=lambda span: span[1] - span[0]))
    edges = [0, *(edge for gap in gaps for edge in gap), len(data)]
    segments = [
        _AT_CONSTANT + _number(address + start, signed=True) + _END + _sized(data[start:stop])
        for start, stop in zip(edges[::2], edges[1::2], strict=True)
    ]
    count = _number(len(segments))
    new = {_DATA: count + b"".join(segments), _DATA_COUNT: count}
    return image[:_PREAMBLE_BYTES] + b"".join(
        bytes([id]) + _sized(new.get(id, content)) for id, content in sections
    )


def _only_segment(section: bytes) -> tuple[int, bytes] | None:
    """Its address and data. The linker makes one of all the constants."""
    if not section.startswith(prefix := _number(1) + _AT_CONSTANT):
        return None
    address, at = _read_number(section, len(prefix))
    return address, section[_read_number(section, at + len(_END))[1] :]


def _sized(content: bytes) -> bytes:
    return _number(len(content)) + content


def _number(value: int, signed: bool = False) -> bytes:
    """LEB128 of one that is not negative: seven bits to a byte, from the lowest."""
    digits = bytearray()
    while value >> (7 - signed):
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*digits, value])


def _read_number(content: bytes, start: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    stop = start + 1
    while content[stop - 1] & 0x80:
        stop += 1
    return sum((digit & 0x7F) << 7 * i for i, digit in enumerate(content[start:stop])), stop
