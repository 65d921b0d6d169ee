"""Watches a module's own Python code while it is traced, for what the trace would not show.

PyTorch takes a dynamic size to be at least 2, and so records no guard for `if x.size(1) > 1`. Nor
does a guard say whether it bears on values, or only on where PyTorch would have kept them.
"""

import operator
import os
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import Any

from rnnc.frontends.torch.bridge import Interceptor, torch
from rnnc.frontends.torch.state.effects import Effects
from rnnc.frontends.torch.state.phases import Phase
from rnnc.frontends.torch.state.search import call_without_state

_TRACER: Any = import_module("torch.fx.experimental.proxy_tensor")
_SHAPES: Any = import_module("torch.fx.experimental.symbolic_shapes")
_SYMPY: Any = import_module("torch.utils._sympy.functions")
_COMPARISONS: dict[object, tuple[str, str]] = {
    operator.eq: ("==", "!="),
    operator.ne: ("!=", "=="),
    operator.lt: ("<", ">="),
    operator.le: ("<=", ">"),
    operator.gt: (">", "<="),
    operator.ge: (">=", "<"),
}
"""How each is written, and its opposite."""
_ON_STRIDES = re.compile(r"contiguous|stride|dense|^(ge|should_swap|__lt__|_collapse_view_helper)$")
"""The functions in which PyTorch compares strides."""
_WITHIN_OPS = (os.path.join(torch.__path__[0], "_"), os.path.dirname(__file__))
"""The files that find what an op gives. A guard that C++ makes is put down to its caller."""
_VIEW_OR_COPY = ("reshape", "reshape_as", "flatten", "ravel", "contiguous")
_RESHAPES = (*_VIEW_OR_COPY, "view", "view_as", "unflatten")


class Watch:
    """Changes `module`, so that tracing it tells what the trace would not."""

    _ops: "_Ops"
    _traced: int
    """How many guards there were when the call ended."""

    def __init__(self, module: Any, phase: Phase | None):
        self.branches: list[str] = []
        """The outcomes of the module's own tests of sizes."""
        # Unlike `forward`, this runs the hooks too.
        call = module._call_impl

        def watched(*args: Any, **kwargs: Any) -> Any:
            self._ops = ops = _Ops()
            for layer in module.modules():
                if isinstance(layer, torch.nn.RNNBase):
                    # It would catch up with export's fake weights during the call, as if on state.
                    layer._update_flat_weights()
            with ops:
                trace = call_without_state if phase is None else phase.call
                outputs = trace(module, call, (args, kwargs), ops.effects)
            self.branches += _branches(ops.nodes_between(), outputs)
            self._traced = len(ops.sizes.guards)
            return outputs

        def register_buffer(name: str, tensor: Any, persistent: bool = True) -> None:
            module._buffers[name] = tensor

        module._call_impl = watched
        # Export's own hook would turn an assignment to a buffer into a write, and needs a trace.
        module.register_buffer = register_buffer

    def guards_on_layout(self) -> set[str]:
        """Those that only chose strides, or between a view and a copy. rnnc has neither."""
        sizes, traced, needed, needless = self._ops.sizes, self._traced, set[Any](), set[Any]()
        for index, guard in enumerate(() if self._ops.effects.depends_on_views else sizes.guards):
            # The later guards come from removing in-place ops, which only adds views and copies.
            is_on_layout = _is_on_layout(guard, index >= traced or index in self._ops.of_reshapes)
            if is_on_layout or (index >= traced and _plain(guard.expr) in map(_plain, needless)):
                needless.add(guard.expr)
            else:
                needed.add(guard.expr)
        known = (x for x in needless - needed if x.free_symbols <= sizes.var_to_sources.keys())
        return set(map(_printer(sizes).doprint, known))


@cache
def _plain(expr: Any) -> Any:
    """A stride counts each size as `Max(1, size)`, which PyTorch may later simplify."""
    maxima = (x for x in expr.atoms(_SYMPY.Max) if len(x.args) == 2 and x.args[0] == 1)
    return expr.subs({x: x.args[1] for x in maxima})


def _is_on_layout(guard: Any, is_of_reshape: bool) -> bool:
    """The sizes that a reshape gives rest only on equalities. With `!=`, any op passes over a
    short cut, to the formula that holds at every size.
    """
    place, relation = guard.sloc.framework_loc, getattr(guard.expr, "rel_op", "==")
    if is_of_reshape and relation != "==":
        return True
    is_within_op = getattr(place, "filename", "").startswith(_WITHIN_OPS)
    return is_within_op and (relation == "!=" or bool(_ON_STRIDES.search(place.name)))


class _Ops(Interceptor):
    """Tells what PyTorch's ops do from what the code between them does."""

    def __init__(self) -> None:
        self.sizes, self.effects = torch._guards.detect_fake_mode().shape_env, Effects()
        self.of_reshapes: set[int] = set()
        """The positions of the guards that were made within a reshape."""
        self._graph = _TRACER.get_proxy_mode().tracer.graph
        self._positions: set[int] = set()
        """Those of the graph's nodes that were made within an op."""

    def intercept(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        first, first_guard = len(self._graph.nodes), len(self.sizes.guards)
        result = function(*args, **kwargs)
        self._positions.update(range(first, len(self._graph.nodes)))
        if (name := getattr(function, "__name__", "")) in _RESHAPES:
            self.of_reshapes.update(range(first_guard, len(self.sizes.guards)))
        if name in _VIEW_OR_COPY:
            self.effects.may_share((args, kwargs, result))
        return result

    def nodes_between(self) -> list[Any]:
        return [node for i, node in enumerate(self._graph.nodes) if i not in self._positions]


def _branches(nodes: Sequence[Any], outputs: Any) -> Iterator[str]:
    """A truth value that no op uses, and that is not returned, was for Python to branch on."""
    leaves = torch.utils._pytree.tree_leaves(outputs)
    returned = {id(leaf.node) for leaf in leaves if isinstance(leaf, torch.SymBool)}
    for node in nodes:
        value = node.meta.get("val")
        if not isinstance(value, torch.SymBool) or node.users:
            continue
        # PyTorch itself refuses a branch on a size that depends on values, which has no hint.
        if id(value.node) not in returned and value.node.hint is not None:
            yield _outcome(node, value.node)


def _outcome(node: Any, truth: Any) -> str:
    """As a guard. A comparison is spelled from its sides, since PyTorch simplifies `n > 0` away."""
    printer = _printer(truth.shape_env)
    if node.target not in _COMPARISONS:
        return printer.doprint(truth.expr if truth.hint else ~truth.expr)
    lhs, rhs = (
        printer.doprint(side.meta["val"].node.expr) if isinstance(side, torch.fx.Node) else side
        for side in node.args
    )
    return f"{lhs} {_COMPARISONS[node.target][not truth.hint]} {rhs}"


def _printer(sizes: Any) -> Any:
    sources = sizes.var_to_sources
    return _SHAPES.ShapeGuardPythonPrinter(sources, operator.attrgetter("name"), sources)
