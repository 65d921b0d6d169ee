"""The pass from `prim` to upstream dialects on tensors."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from rnnc.dialects.elements import stored_type, tensor_type
from rnnc.dialects.module import entry
from rnnc.lowering.emitter import Emitter
from rnnc.lowering.upstream.linalg.converter import Converter
from rnnc.lowering.upstream.spelling import respell
from rnnc.rewrites.contract import TENSORS, Contract, Form
from rnnc.support.names import UniqueNames, identifier

DIALECTS = {"func", "tensor", "linalg", "scf", "arith", "math", "cf"}


@dataclass(frozen=True)
class ConvertToLinalgPass(ModulePass):
    """Leave one function, in `func`, `tensor`, `linalg`, `scf`, `arith`, `math` and `cf`.

    A loop stays a loop, a check is a `cf.assert`, and integers lose their signedness. It takes
    `prim` before `fuse-kernels`. rnnc cannot compile the result.
    """

    name = "convert-to-linalg"
    contract = Contract(TENSORS, needs=Form.CHECKED | Form.INLINED, leaves=Form.EXPORTED)

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        function, signature, names = entry.entry_function(op), entry.Signature.of(op), UniqueNames()
        inputs, outputs = (
            [tensor_type(stored_type(port.element), port.shape) for port in ports]
            for ports in (signature.inputs, signature.outputs)
        )
        hints = (names.claim(identifier(port.name)) for port in signature.inputs)
        e = Emitter.function(
            entry.ENTRY_NAME, dict(zip(hints, inputs, strict=True)), function.location
        )
        c = Converter(e)
        converted = e.finish(*map(c.cast, c.block(function.body.block, e.arguments), outputs))
        converted.sym_visibility = None
        for symbol in list(op.ops):
            op.body.block.erase_op(symbol)
        op.body.block.add_op(converted)
        respell(op, DIALECTS)
