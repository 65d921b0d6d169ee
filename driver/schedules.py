"""Schedule files as Python objects."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple, cast

from xdsl.dialects.builtin import ModuleOp
from xdsl.printer import Printer

from rnnc.dialects.module.levels import Level, level_of
from rnnc.dialects.schedule import Fields, KernelOp, Request, ValueOp
from rnnc.frontends.mlir import parse_mlir
from rnnc.plugins.tables import new_context
from rnnc.support.errors import CompileError
from rnnc.support.files import read_text, write_atomically


class _Entry(NamedTuple):
    request: Request
    comment: str = ""


@dataclass(frozen=True, eq=False)
class Schedules:
    """What a schedule file says. An edit returns a new object.

    Schedules().kernel("lstm/step", tile=[16], unroll=2).value("lstm/gates", fuse=False)
    """

    _entries: tuple[_Entry, ...] = ()

    @staticmethod
    def parse(text: str, name: str = "<schedule>") -> Schedules:
        ops = list(parse_mlir(new_context(), text, name).ops)
        for op in ops:
            if not isinstance(op, Request):
                message = f"expected only {KernelOp.name} and {ValueOp.name}, found {op.name}"
                raise CompileError(message, op.location)
        return Schedules(tuple(_Entry(op) for op in ops if isinstance(op, Request)))

    @staticmethod
    def read(path: str | os.PathLike[str]) -> Schedules:
        return Schedules.parse(read_text(Path(path)), os.fspath(path))

    @staticmethod
    def of(schedule: object) -> Schedules:
        if isinstance(schedule, Schedules):
            return schedule
        if isinstance(schedule, str | os.PathLike):
            return Schedules.read(cast(str, schedule))
        raise CompileError(f"schedule must be a path or an rnnc.Schedules, found {schedule!r}")

    def kernel(self, name: str, comment: str = "", **fields: object) -> Schedules:
        """Fix these fields for the kernels of that name. One that is None is left open again."""
        return self._edited(KernelOp, name, comment, fields)

    def value(self, name: str, comment: str = "", **fields: object) -> Schedules:
        """Set `fuse` or `hoist` for the values of that name, or the `tile` and so on of scans."""
        return self._edited(ValueOp, name, comment, fields)

    def _edited(self, kind: type[Request], name: str, comment: str, fields: Fields) -> Schedules:
        if type(name) is not str:
            raise CompileError(f"a name must be a string, found {name!r}")
        entries = list(self._entries)
        last = next((x for x in reversed(entries) if _speaks_of(x, kind, name)), None)
        position = len(entries)
        if last is not None and last.request.pattern.data == name:
            position, fields = entries.index(last), {**last.request.fields, **fields}
            comment = comment or last.comment
        request = kind.of(name, {key: x for key, x in fields.items() if x is not None})
        entries[position : position + 1] = [_Entry(request, comment)]
        return Schedules(tuple(entries))

    def __iter__(self) -> Iterator[str]:
        """The names of the kernels."""
        requests = (x.request for x in self._entries if isinstance(x.request, KernelOp))
        return iter(dict.fromkeys(request.pattern.data for request in requests))

    def __getitem__(self, name: str) -> dict[str, Any]:
        """The fields that are fixed for the kernel of this name."""
        found = [x.request.fields for x in self._entries if _speaks_of(x, KernelOp, name)]
        if not found:
            raise KeyError(name)
        return {key: value for fields in found for key, value in fields.items()}

    def __str__(self) -> str:
        text = StringIO()
        for request, comment in self._entries:
            text.writelines(f"// {line}\n" if line else "\n" for line in comment.splitlines())
            Printer(text).print_op(request)
            text.write("\n")
        return text.getvalue().lstrip()

    def __reduce__(self) -> tuple[object, ...]:
        return Schedules.parse, (str(self),)

    def write(self, path: str | os.PathLike[str]) -> None:
        write_atomically(Path(path), str(self))

    def with_kernels(self, kernels: dict[str, tuple[str, Fields]]) -> Schedules:
        """The same values, and these kernels in place of ours: a comment and fields for each."""
        values = (x for x in self._entries if isinstance(x.request, ValueOp))
        new = (_Entry(KernelOp.of(name, fields), note) for name, (note, fields) in kernels.items())
        return Schedules((*values, *new))

    def attach(self, module: ModuleOp) -> ModuleOp:
        """Add the file's ops to `module`, where the passes that they concern will find them."""
        level = level_of(module) if self._entries else Level.GRAPH
        for request, _ in self._entries:
            if level > (Level.BUFFERS if isinstance(request, KernelOp) else Level.PRIM):
                message = f"{request.name} comes too late for IR at the {level} level"
                raise CompileError(message, request.location)
            module.body.block.add_op(copy := request.clone())
            copy.location = request.location
        return module


def _speaks_of(entry: _Entry, kind: type[Request], name: str) -> bool:
    return isinstance(entry.request, kind) and entry.request.matches(name)
