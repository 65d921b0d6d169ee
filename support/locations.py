"""Source locations: the name of a model's node, a place in a file, or both."""

from xdsl.dialects.builtin import (
    FileLineColLoc,
    IntAttr,
    LocationAttr,
    NameLoc,
    NoneAttr,
    StringAttr,
    UnknownLoc,
)
from xdsl.ir import Attribute, Operation


def named(name: str) -> LocationAttr:
    """The location of a model's node."""
    return NameLoc(StringAttr(name), NoneAttr())


def as_text(path: str) -> str:
    """`path`, with a stand-in for each byte that is not UTF-8."""
    return path.encode(errors="replace").decode()


def in_file(path: str, line: int, column: int) -> FileLineColLoc:
    return FileLineColLoc(StringAttr(as_text(path)), IntAttr(line), IntAttr(column))


def source_name(location: Attribute) -> str | None:
    """The name of the node that an op came from."""
    return location.desc.data if isinstance(location, NameLoc) else None


def file_position(location: Attribute) -> FileLineColLoc | None:
    if isinstance(location, NameLoc):
        return file_position(location.location)
    return location if isinstance(location, FileLineColLoc) else None


def describe(location: Attribute) -> str:
    """The start of a diagnostic; empty if nothing is known."""
    parts: list[str] = []
    if (position := file_position(location)) is not None:
        parts.append(f"{position.filename.data}:{position.line.data}:{position.column.data}")
    if (name := source_name(location)) is not None:
        parts.append(f"node {name!r}")
    return ": ".join(parts)


def inherit_location(op: Operation, location: LocationAttr) -> None:
    """Give `location` to `op` and the ops inside it, where they have none."""
    for inner in op.walk() if op.regions else (op,):
        if isinstance(inner.location, UnknownLoc):
            inner.location = location
