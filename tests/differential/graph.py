"""An ONNX graph that grows one node at a time, and knows what each of its values must hold.

ONNX Runtime runs each node as it is added, on every feed. So the generator needs no shape rules:
it reads sizes off the results, and a node that ONNX Runtime refuses is left out.
"""

import itertools
import random
from dataclasses import dataclass

import ml_dtypes
import numpy as np
from onnx import helper, numpy_helper

from rnnc.frontends.onnx.ordering import names_read, subgraphs
from rnnc.frontends.onnx.table import ORT
from tests.frontends.onnx.graphs import onnxruntime_session

FEEDS = range(2)
SIZES = [1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 17]
_OPSETS = range(7, 29)
_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_TYPES = [*["float32"] * 20, *["float64", "int64", "int32", "bool"] * 2, *_INTEGERS]
_MAX_ELEMENTS = 6000
_MAX_MAGNITUDE = 200
_MAX_ROUNDED_16_BIT_MAGNITUDE = 4
"""Of a value whose rounding error a later node may leave beside a small result."""

_LOSE_NAN = {
    *("ArgMax", "ArgMin", "TopK", "ReduceMax", "ReduceMin", "MaxPool", "GlobalMaxPool"),
    *("LSTM", "GRU", "RNN", "ThresholdedRelu", "ScatterElements", "ScatterND"),
    *("Cast", "CastLike", "Hardmax", "Resize", "Upsample", "LRN", "LinearAttention"),
    *("ReduceLogSumExp", "FusedConv", "FusedGemm"),
}
"""The ops for which ONNX Runtime is no reference once an input is not finite."""


class Unfit(Exception):
    """A step does not suit the values that it drew."""


def require(condition):
    if not condition:
        raise Unfit


@dataclass(eq=False)
class Value:
    name: str
    arrays: list
    """One for each feed."""
    is_exact: bool = True
    """Free of rounding, so that a comparison or a cast has one right answer."""
    is_trusted: bool = True
    """Whether ONNX Runtime's numbers are the right ones. Its shapes always are."""

    @property
    def dtype(self):
        return self.arrays[0].dtype

    @property
    def rank(self):
        return self.arrays[0].ndim

    @property
    def shapes(self):
        return [array.shape for array in self.arrays]

    @property
    def is_empty(self):
        return any(array.size == 0 for array in self.arrays)

    @property
    def is_finite(self):
        return all(np.isfinite(array).all() for array in self.arrays)

    def sizes(self, axis):
        return [shape[axis] for shape in self.shapes]

    def size(self, axis):
        """The size of an axis on which the feeds agree."""
        require(len(set(self.sizes(axis))) == 1)
        return self.sizes(axis)[0]

    def port(self, shape=None):
        element = helper.np_dtype_to_tensor_dtype(self.dtype)
        return helper.make_tensor_value_info(self.name, element, shape)


class Graph(random.Random):
    """A graph is also its own source of random choices.

    Its float32 values stand for those of the type `floats`, to which each result is rounded.
    """

    def __init__(self, seed, outer=None):
        super().__init__(seed)
        self.numbers = np.random.default_rng(seed)
        self.opset = outer.opset if outer else self.choice(_OPSETS)
        types = [np.float32] * 5 + [np.float16] + [ml_dtypes.bfloat16] * 3 * (self.opset >= 22)
        self.floats = outer.floats if outer else self.choice(types)
        self.has_non_finite = outer.has_non_finite if outer else self.chance(0.25)
        self.stored_weights = outer.stored_weights if outer else None
        """`(graph, shape) -> Value`, in a graph whose constant weights may be quantized."""
        self.depth = outer.depth + 1 if outer else 0
        self.nodes, self.constants = [], []
        self.pool = list(outer.pool) if outer else []
        self.ports = outer.ports if outer else {}
        self.values = outer.values if outer else {}
        self._counter = outer._counter if outer else itertools.count()

    def subgraph(self):
        return Graph(self.getrandbits(32), self)

    def chance(self, probability=0.5):
        return self.random() < probability

    def maybe(self, **attributes):
        """Each attribute, or its default."""
        return {name: value for name, value in attributes.items() if self.chance()}

    def axis(self, rank):
        require(rank > 0)
        return self.randrange(-rank if self.opset >= 11 else 0, rank)

    def axes(self, rank):
        require(rank > 0)
        chosen = self.sample(range(rank), self.randint(1, rank))
        return [axis - rank * (self.opset >= 11 and self.chance(0.3)) for axis in chosen]

    def array(self, shape, dtype):
        """Small numbers; floats are multiples of 1/8, so that ties and zeros are common."""
        dtype = np.dtype(dtype)
        low, high = {"b": (0, 2), "u": (0, 10)}.get(dtype.kind, (-9, 10))
        numbers = self.numbers.integers(low, high, shape)
        return np.asarray(numbers / 8 if dtype.kind == "f" else numbers).astype(dtype)

    def data(self, shape, dtype):
        """As `array`, but some floats may be NaN or infinite."""
        array = self.array(shape, dtype)
        if self.has_non_finite and array.dtype.kind == "f" and array.size:
            for _ in range(self.randint(0, 3)):
                array.flat[self.randrange(array.size)] = self.choice([np.nan, np.inf, -np.inf])
        return array

    def value(self, arrays, is_exact=True, is_trusted=True):
        arrays = [self._rounded(np.asarray(array)) for array in arrays]
        value = Value(self.name(), arrays, is_exact, is_trusted)
        self.values[value.name] = value
        return value

    def _rounded(self, array):
        return array.astype(self.floats).astype(array.dtype) if array.dtype == "float32" else array

    def constant(self, array, dtype=None):
        value = self.value([np.asarray(array, dtype) for _ in FEEDS])
        self.constants.append(numpy_helper.from_array(value.arrays[0], value.name))
        return value

    def input(self, arrays, open_sizes=0.0):
        value = self.value(arrays)
        shape = [
            None if len(set(sizes)) > 1 or self.chance(open_sizes) else sizes[0]
            for sizes in zip(*value.shapes, strict=True)
        ]
        self.ports[value.name] = value.port(shape)
        return value

    def integers(self, draw, *values, dtype=np.int64):
        """`draw(shapes of the values...)`: a constant if one draw suits all feeds, or an input."""
        cases = [[value.shapes[feed] for value in values] for feed in FEEDS]
        if cases[0] == cases[1] and self.chance(0.8):
            return self.constant(draw(*cases[0]), dtype)
        return self.input([np.asarray(draw(*case), dtype) for case in cases])

    def operand(self, shapes, dtype, draw=None):
        """A new tensor with one shape for each feed."""
        may_be_stored = self.stored_weights and draw is None and dtype == np.float32
        draw = draw or self.array
        if len(set(map(tuple, shapes))) > 1 or self.chance(0.3):
            return self.input([draw(shape, dtype) for shape in shapes], open_sizes=0.1)
        if may_be_stored and self.chance(0.8):
            return self.stored_weights(self, tuple(shapes[0]))
        return self.constant(draw(shapes[0], dtype))

    def weight(self, dtype, *shape):
        return self.operand([shape for _ in FEEDS], dtype)

    def pick(self, kinds="fiub", ranks=range(5), where=lambda value: True):
        """A value of the graph, most likely a recent one, or else a new input."""
        fitting = [v for v in self.pool if v.dtype.kind in kinds and v.rank in ranks and where(v)]
        if fitting and self.chance(0.95):
            return fitting[-1] if self.chance(0.7) else self.choice(fitting)
        dtype = self.choice([name for name in _TYPES if np.dtype(name).kind in kinds])
        axes = [self._sizes() for _ in range(self.choice(ranks))]
        shapes = [[sizes[feed] for sizes in axes] for feed in FEEDS]
        require(max(map(np.prod, shapes)) <= _MAX_ELEMENTS)
        value = self.input([self.data(shape, dtype) for shape in shapes], open_sizes=0.1)
        require(where(value))
        self.pool.append(value)
        return value

    def _sizes(self):
        if self.chance(0.2):
            return [self.choice([0, *SIZES]) for _ in FEEDS]
        return [self.choice([0, 16, 33] if self.chance(0.06) else SIZES)] * len(FEEDS)

    def through_sequence(self, *nodes, rounds=False):
        """Adds nodes of which only the last gives a tensor, and gives that tensor."""
        return self._added(nodes, rounds)[0]

    def name(self):
        return f"v{next(self._counter)}"

    def add(self, op, *inputs, outputs=1, rounds=False, pooled=True, **attributes):
        """Adds a node and gives its result, or a list of several.

        A result that is not `pooled` is for the step alone, and may be of any magnitude.
        """
        names = [self.name() for _ in range(outputs)]
        operands = [value.name if value else "" for value in inputs]
        while operands and not operands[-1]:
            operands.pop()
        node = helper.make_node(op, operands, names, name=names[0], **attributes)
        results = self._added([node], rounds, pooled)
        return results[0] if outputs == 1 else results

    def _added(self, nodes, rounds, pooled=True):
        names = nodes[-1].output
        read = {name for node in nodes for name in names_read(node) if name in self.values}
        read = [self.values[name] for name in sorted(read)]
        is_exact = not rounds and all(value.is_exact for value in read)
        is_trusted = all(self._can_trust(node, read) for node in nodes)
        results = [
            self._result(name, arrays, is_exact, is_trusted, pooled)
            for name, *arrays in zip(names, *self._run(nodes, read), strict=True)
        ]
        self.values.update(zip(names, results, strict=True))
        self.nodes += nodes
        self.pool += results if pooled else []
        return results

    def _result(self, name, arrays, is_exact, is_trusted, pooled):
        require(len({array.ndim for array in arrays}) == 1 and arrays[0].ndim <= 5)
        require(all(array.size <= _MAX_ELEMENTS for array in arrays))
        largest = max(abs(a[np.isfinite(a)].astype(float)).max(initial=0) for a in arrays)
        require(largest <= _MAX_MAGNITUDE or not pooled)
        rounded = list(map(self._rounded, arrays))
        if not all(np.array_equal(*pair, True) for pair in zip(arrays, rounded, strict=True)):
            require(largest <= _MAX_ROUNDED_16_BIT_MAGNITUDE)
            is_exact = False
        return Value(name, rounded, is_exact or arrays[0].dtype.kind != "f", is_trusted)

    def _can_trust(self, node, read):
        # A loop's later steps may meet what its first did not, and its body may make a NaN itself.
        seen = self.values.values() if subgraphs(node) else read
        is_finite = all(v.is_finite for v in seen) and not (subgraphs(node) and self.has_non_finite)
        return all(v.is_trusted for v in read) and (is_finite or not _may_lose_nan(node))

    def _run(self, nodes, read):
        ports = [value.port([None] * value.rank) for value in read]
        results = list(map(helper.make_empty_tensor_value_info, nodes[-1].output))
        model = self.model(helper.make_graph(nodes, "node", ports, results))
        try:
            session = onnxruntime_session(model)
            return [session.run(None, {v.name: v.arrays[feed] for v in read}) for feed in FEEDS]
        except Exception as error:  # ONNX Runtime's errors have no other base in common.
            raise Unfit from error

    def model(self, graph):
        opsets = [helper.make_opsetid("", self.opset), helper.make_opsetid(ORT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)

    def proto(self, results, arguments=None):
        """The graph, without what `results` do not need. Its ports are `arguments`, or inputs."""
        needed, nodes = {value.name for value in results}, []
        for node in reversed(self.nodes):
            if needed.intersection(node.output):
                nodes.insert(0, node)
                needed.update(names_read(node))
        if arguments is None:
            arguments = [port for name, port in self.ports.items() if name in needed]
        constants = [tensor for tensor in self.constants if tensor.name in needed]
        ports = [value.port() for value in results]
        return helper.make_graph(nodes, "graph", arguments, ports, constants)


def _may_lose_nan(node):
    inner = (inner for graph in subgraphs(node) for inner in graph.node)
    return node.op_type in _LOSE_NAN or any(map(_may_lose_nan, inner))
