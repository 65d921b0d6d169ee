"""An ONNX graph that grows one node at a time, and knows what each of its values must hold.

ONNX Runtime runs each node as it is added, on every feed. So the generator needs no shape rules:
it reads sizes off the results, and a node that ONNX Runtime refuses is left out.
"""

import itertools
import random
from dataclasses import dataclass

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

from rnnc.frontends.onnx.ordering import subgraphs

FEEDS = range(2)
SIZES = [1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 17]
_TYPES = [*["float32"] * 10, "float64", "int64", "int32", "int32", "uint8", "int8", "bool"]
_MAX_ELEMENTS = 6000
_MAX_MAGNITUDE = 200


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
    """A graph is also its own source of random choices."""

    def __init__(self, seed, opset=None, outer=None):
        super().__init__(seed)
        self.numbers = np.random.default_rng(seed)
        self.opset = opset or self.choice([9, 10, 11, 12, 13, 14, 17, 18, 19, 20, 21, 22])
        self.depth = outer.depth + 1 if outer else 0
        self.nodes, self.constants = [], []
        self.pool = list(outer.pool) if outer else []
        self.ports = outer.ports if outer else {}
        self.values = outer.values if outer else {}
        self._counter = outer._counter if outer else itertools.count()

    def subgraph(self):
        return Graph(self.getrandbits(32), self.opset, self)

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

    def value(self, arrays, is_exact=True):
        value = Value(f"v{next(self._counter)}", list(map(np.asarray, arrays)), is_exact)
        self.values[value.name] = value
        return value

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

    def operand(self, shapes, dtype):
        """A new tensor with one shape for each feed."""
        if len(set(map(tuple, shapes))) == 1 and self.chance(0.7):
            return self.constant(self.array(shapes[0], dtype))
        return self.input([self.array(shape, dtype) for shape in shapes], open_sizes=0.1)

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
        value = self.input([self.array(shape, dtype) for shape in shapes], open_sizes=0.1)
        require(where(value))
        self.pool.append(value)
        return value

    def _sizes(self):
        if self.chance(0.2):
            return [self.choice([0, *SIZES]) for _ in FEEDS]
        return [self.choice([0, 16, 33] if self.chance(0.06) else SIZES)] * len(FEEDS)

    def add(self, op, *inputs, outputs=1, rounds=False, **attributes):
        """Adds a node and gives its result, or a list of several."""
        names = [f"v{next(self._counter)}" for _ in range(outputs)]
        operands = [value.name if value else "" for value in inputs]
        while operands and not operands[-1]:
            operands.pop()
        node = helper.make_node(op, operands, names, name=names[0], **attributes)
        is_exact = not rounds and all(value.is_exact for value in inputs if value)
        results = []
        for name, *arrays in zip(names, *self._run(node), strict=True):
            require(len({array.ndim for array in arrays}) == 1 and arrays[0].ndim <= 5)
            for array in arrays:
                require(array.size <= _MAX_ELEMENTS)
                require((abs(array.astype(float)) <= _MAX_MAGNITUDE).all())
            results.append(Value(name, arrays, is_exact or arrays[0].dtype.kind != "f"))
        self.values.update(zip(names, results, strict=True))
        self.nodes.append(node)
        self.pool += results
        return results[0] if outputs == 1 else results

    def _run(self, node):
        read = [self.values[name] for name in _free_names([node])]
        ports = [value.port([None] * value.rank) for value in read]
        results = list(map(helper.make_empty_tensor_value_info, node.output))
        model = self.model(helper.make_graph([node], "node", ports, results))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        try:
            session = onnxruntime.InferenceSession(
                model.SerializeToString(), options, enable_fallback=False
            )
            return [session.run(None, {v.name: v.arrays[feed] for v in read}) for feed in FEEDS]
        except Exception as error:  # ONNX Runtime's errors have no other base in common.
            raise Unfit from error

    def model(self, graph):
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=10)

    def proto(self, results, arguments=None):
        """The graph, without what `results` do not need. Its ports are `arguments`, or inputs."""
        needed, nodes = {value.name for value in results}, []
        for node in reversed(self.nodes):
            if needed.intersection(node.output):
                nodes.insert(0, node)
                needed.update(_free_names([node]))
        if arguments is None:
            arguments = [port for name, port in self.ports.items() if name in needed]
        constants = [tensor for tensor in self.constants if tensor.name in needed]
        ports = [value.port() for value in results]
        return helper.make_graph(nodes, "graph", arguments, ports, constants)


def _free_names(nodes, defined=()):
    """What nodes and their subgraphs read from outside."""
    read, defined = set(), {"", *defined}
    for node in nodes:
        read.update(node.input)
        defined.update(node.output)
        for graph in subgraphs(node):
            own = [value.name for value in (*graph.input, *graph.initializer)]
            read.update(_free_names(graph.node, own))
    return sorted(read - defined)
