"""An exported PyTorch program as plain data, so that the importer needs nothing of PyTorch."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from xdsl.ir import Attribute

from rnnc.dialects.module.convention import State
from rnnc.support.arrays import Array

ON_COMPLEX = " on complex numbers"


@dataclass(frozen=True)
class Reference:
    """The value of an input, a constant or an earlier node."""

    name: str


@dataclass(frozen=True)
class Dimension:
    """The dynamic size `scale * name + offset`, and the bounds within which the program holds."""

    formula: str
    """All of it in Python, as a guard would spell it: `1 + ((-1) + s0) // 2`."""
    name: str
    scale: int = 1
    offset: int = 0
    low: int = 0
    high: int | None = None


@dataclass(frozen=True)
class Recorded:
    """The type that PyTorch found for a tensor."""

    element: Attribute
    shape: Sequence[int | Dimension]
    is_complex: bool = False
    """If so, `element` is the type of its parts."""

    @property
    def packed(self) -> "Recorded":
        """As a real tensor, with the parts of a complex one along a last axis."""
        return Recorded(self.element, (*self.shape, 2)) if self.is_complex else self


@dataclass(frozen=True)
class Node:
    name: str
    op: str
    """`aten.add`, or `python.add` for arithmetic on sizes. A stand-in counts as its ATen op."""
    arguments: Mapping[str, object]
    """By their names in the op's schema, but ATen's first tensor is always `x`."""
    defaulted: frozenset[str]
    """The arguments that have their default value."""
    results: Sequence[Recorded | None]
    module_path: str
    is_pointwise: bool = False
    promoted: Attribute | None = None
    """The type in which a pointwise op brings `x` and `other` together."""
    readers: Sequence["Node"] = field(default=(), repr=False, compare=False)
    origin: object = field(default=None, repr=False, compare=False)
    """PyTorch's own node."""
    is_complex: bool = False
    """Whether any argument or result is."""

    @property
    def title(self) -> str:
        """How the table of ops, and a refusal, know the node."""
        return self.op + ON_COMPLEX * self.is_complex

    @property
    def regions(self) -> list["Region"]:
        return [argument for argument in self.arguments.values() if isinstance(argument, Region)]


@dataclass(frozen=True)
class Region:
    """The body of a loop or a branch. It reads no value but its parameters."""

    parameters: Sequence[str]
    nodes: Sequence[Node]
    results: Sequence[object]
    complex_parameters: frozenset[str] = frozenset()
    """The parameters that are complex."""


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    """With the nodes of their regions."""
    for node in nodes:
        yield node
        for region in node.regions:
            yield from walk(region.nodes)


@dataclass(frozen=True)
class Program:
    """No node changes a value in place."""

    inputs: Mapping[str, Recorded]
    constants: Mapping[str, Array]
    nodes: Sequence[Node]
    outputs: Mapping[str, object]
    guards: Sequence[str]
    """What the trace assumed of the inputs, in Python: `L['x'].size()[1] % 2 == 0`."""
    branches: Sequence[str] = ()
    """Likewise, the outcomes of the module's own tests of sizes, if it was watched."""
    complex_constants: frozenset[str] = frozenset()
    """These have their parts along a last axis."""
    states: Sequence[State] = ()
    """Those that it reads, which are among its inputs."""
    left: Collection[str] = ()
    """The outputs that set a state."""
    following: int = 0
    """Which of a module's programs its next call runs, if that is not always the same."""


def next_of(state: str) -> str:
    """The name of the output that feeds a state."""
    return f"{state}.next"


def carrying(name: str, initial: Array | None, node: Node) -> tuple[State, Node]:
    """A state, and what takes the place of `node` so that its readers read that."""
    alias = replace(node, op="aten.alias", arguments={"x": Reference(name)}, defaulted=frozenset())
    return State(name, next_of(name), initial), alias


@dataclass(frozen=True)
class Decomposition:
    """A program that computes one node."""

    program: Program
    operands: Sequence[Reference]
    """One for each input. A size goes in as a vector of that length."""
    gives_list: bool
