"""Saves the time of repeated nodes, and the memory of weights that are only a step to others."""

from collections import Counter
from collections.abc import Hashable, Sequence

from xdsl.ir import SSAValue
from xdsl.rewriter import Rewriter

from rnnc.dialects import prim
from rnnc.dialects.builder import Builder, Tensor
from rnnc.dialects.elements import is_float
from rnnc.dialects.shape_rules import is_small
from rnnc.frontends.onnx.lists import TensorList, Value
from rnnc.frontends.onnx.node import Node
from rnnc.frontends.onnx.table import Entry
from rnnc.rewrites.patterns.effects import release


class Repeats:
    """The small results of one graph's nodes. Exporters repeat much of their work on shapes."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Sequence[Value | None]] = {}

    def apply(self, entry: Entry, node: Node, b: Builder) -> Sequence[Value | None]:
        """What `entry` makes of `node`, or made of an equal one."""
        if (key := _computation(node)) in self._known:
            node.ignore(*node.attributes)
            return self._known[key]
        outputs = entry(node, b)
        outputs = outputs if isinstance(outputs, Sequence) else [outputs]
        if key is not None and all(map(_is_small, outputs)):
            self._known[key] = outputs
        return outputs


def _is_small(output: Value | None) -> bool:
    return output is None or (isinstance(output, Tensor) and is_small(output.shape))


def _computation(node: Node) -> Hashable | None:
    """None for a node with a subgraph, which reads more than its inputs, or with a sequence."""
    if any(isinstance(x, TensorList) for x in node.inputs):
        return None
    settings: list[tuple[str, bytes]] = []
    for name, attribute in node.attributes.items():
        if attribute.type == attribute.GRAPH:
            return None
        settings.append((name, attribute.SerializeToString()))
    wanted = tuple(map(bool, node.output_names))
    return node.op_type, wanted, tuple(settings), *map(_content, node.inputs)


def _content(tensor: Value | None) -> Hashable:
    if not isinstance(tensor, Tensor):
        return None
    # Equal small constants share one attribute, which is slow to hash.
    if isinstance(owner := tensor.value.owner, prim.ConstantOp) and is_small(tensor.shape):
        return id(owner.value)
    return tensor.value


class Weights:
    """Counts the names that each weight may yet be read by. With none, and no user, it is freed."""

    def __init__(self) -> None:
        self._counts = Counter[SSAValue]()

    def hold(self, tensor: Tensor) -> None:
        # An integer may yet be read as a size, by an op that is not built.
        is_constant = isinstance(tensor.value.owner, prim.ConstantOp)
        if is_constant and is_float(tensor.element) and not is_small(tensor.shape):
            self._counts[tensor.value] += 1

    def drop(self, tensor: Tensor) -> None:
        if (value := tensor.value) in self._counts:
            self._counts[value] -= 1
            if not self._counts[value] and value.first_use is None:
                assert isinstance(value.owner, prim.ConstantOp)
                Rewriter.erase_op(value.owner)
                release(value.owner)
