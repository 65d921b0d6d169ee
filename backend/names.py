"""The names in exported LLVM IR: a value's source op, then its role."""

from functools import lru_cache
from itertools import repeat

from xdsl.dialects import llvm
from xdsl.ir import Attribute, Block, Operation, SSAValue

from rnnc.support.caching import cached_by_identity
from rnnc.support.locations import source_name
from rnnc.support.names import identifier

_identifier = lru_cache(maxsize=4096)(identifier)


class LocalNames:
    """Names the values and blocks of one function. LLVM numbers the repeats.

    A value with no hint is named after the one that it helps to compute, and its instruction:
    `forget_gate.fmul`. In a function with no source op, the last resort is the function's name.
    """

    def __init__(self, function: llvm.FuncOp):
        self._function = _identifier(function.sym_name.data)
        self._purposes: dict[SSAValue, str] = {}
        for block in reversed(function.body.blocks):
            for op in reversed(block.ops):
                self._hand_purpose_to_operands(op)

    def _hand_purpose_to_operands(self, op: Operation) -> None:
        if type(op) is llvm.BrOp:
            purposes = [argument.name_hint for argument in op.successor.args]
        elif type(op) is llvm.StoreOp:
            hint = op.operands[1].name_hint
            purposes = [hint and hint.removesuffix(".address")]
        elif op.results:
            (result, *_) = op.results
            purposes = repeat(result.name_hint or self._purposes.get(result))
        else:
            return
        for operand, purpose in zip(op.operands, purposes, strict=False):
            if purpose is not None:
                self._purposes[operand] = purpose

    def result(self, op: Operation) -> str:
        return self._name(op.results[0], _mnemonic(op), op)

    def argument(self, argument: SSAValue, block: Block) -> str:
        if block.prev_block is None:
            return self._name(argument, "argument", None)
        return self._name(argument, "carried", block.first_op)

    def block(self, block: Block) -> str:
        origin = None if block.prev_block is None else block.last_op
        return _prefixed(origin, _identifier(block.name_hint or "block"))

    def _name(self, value: SSAValue, mnemonic: str, origin: Operation | None) -> str:
        if value.name_hint is not None:
            return _prefixed(origin, _identifier(value.name_hint))
        if (purpose := self._purposes.get(value)) is not None:
            return _prefixed(origin, f"{_identifier(purpose)}.{mnemonic}")
        return f"{_source(origin) or self._function}.{mnemonic}"


@cached_by_identity
def _source_at(location: Attribute) -> str | None:
    name = source_name(location)
    return None if name is None else identifier(name)


def _source(op: Operation | None) -> str | None:
    return None if op is None else _source_at(op.location)


def _prefixed(origin: Operation | None, role: str) -> str:
    source = _source(origin)
    if source is None or f"{role}.".startswith((f"{source}.", f"{source}_")):
        return role  # An importer's hint often starts with the name of its node.
    return f"{source}.{role}"


def _mnemonic(op: Operation) -> str:
    if type(op) is llvm.CallIntrinsicOp:
        return _identifier(op.intrin.data.replace("masked.", "").split(".")[1])
    return "address" if type(op) is llvm.GEPOp else op.name.rpartition(".")[2]
