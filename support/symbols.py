"""The functions and globals of a module, by name. xDSL's `SymbolTable` searches for each anew."""

from collections.abc import Iterator

from xdsl.dialects.builtin import ModuleOp, StringAttr, SymbolRefAttr
from xdsl.ir import Operation

from rnnc.support.names import UniqueNames


def symbols_of(module: ModuleOp) -> dict[str, Operation]:
    names = ((op.get_attr_or_prop("sym_name"), op) for op in module.ops)
    return {name.data: op for name, op in names if isinstance(name, StringAttr)}


def symbol_names(module: ModuleOp) -> UniqueNames:
    """Hands out names that no function or global of `module` has."""
    return UniqueNames(*symbols_of(module))


def references(op: Operation) -> list[str]:
    """The symbols that `op` itself names."""
    attributes = (*op.properties.values(), *op.attributes.values())
    return [x.root_reference.data for x in attributes if isinstance(x, SymbolRefAttr)]


def references_inside(root: Operation) -> Iterator[str]:
    """The symbols that `root` and the ops inside it name."""
    return (name for op in root.walk() for name in references(op))
