"""Turns a `Program` into a module whose @main takes its inputs and gives its outputs."""

from collections import ChainMap
from collections.abc import Iterable

from xdsl.dialects.builtin import ModuleOp

from rnnc.dialects.elements import tensor_type
from rnnc.frontends.main import Main
from rnnc.frontends.stablehlo.program import Node, Program, Region
from rnnc.frontends.stablehlo.table import ENTRIES, Scope
from rnnc.support.errors import CompileError
from rnnc.support.names import UniqueNames


def import_program(program: Program) -> ModuleOp:
    body = program.body
    if missing := {node.op: node.location for node in _imported(body) if node.op not in ENTRIES}:
        listed = ", ".join(f"{op} (in {where!r})" for op, where in sorted(missing.items()))
        raise CompileError(f"unsupported StableHLO: {listed}")
    types = [tensor_type(x.element, x.shape) for x in body.parameters]
    main = Main(_names("input", [x.name for x in body.parameters]), types)
    results = Scope(main.builder, ChainMap(), main.add_function).call(body, main.arguments)
    return main.finish(_names("output", program.outputs), results)


def _imported(region: Region) -> Iterable[Node]:
    """The nodes, without the decompositions of composites that have entries."""
    for node in region.nodes:
        yield node
        if node.op != "composite" or node.attributes["name"] not in ENTRIES:
            for inner in node.regions:
                yield from _imported(inner)


def _names(role: str, given: Iterable[str | None]) -> list[str]:
    names = UniqueNames()
    return [names.claim(name or f"{role}{position}") for position, name in enumerate(given)]
