"""Watches a module's own Python code while it is traced, for what the trace would not show.

PyTorch takes a dynamic size to be at least 2, and so records no guard for `if x.size(1) > 1`. It
also forgets an assignment to an attribute, so that each call would start from the same state.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial, wraps
from importlib import import_module
from typing import Any

from rnnc.frontends.torch.bridge import tensors_in, torch
from rnnc.support.errors import CompileError

_TRACER: Any = import_module("torch.fx.experimental.proxy_tensor")
_SHAPES: Any = import_module("torch.fx.experimental.symbolic_shapes")
_COMPARISONS: dict[object, tuple[str, str]] = {
    operator.eq: ("==", "!="),
    operator.ne: ("!=", "=="),
    operator.lt: ("<", ">="),
    operator.le: ("<=", ">"),
    operator.gt: (">", "<="),
    operator.ge: (">=", "<"),
}
"""How each is written, and its opposite."""


def watch(module: Any) -> list[str]:
    """Changes `module`. Tracing it then fills the list with the outcomes of its branches."""
    forward, branches = module.forward, list[str]()

    @wraps(forward)
    def watched(*args: Any, **kwargs: Any) -> Any:
        call = partial(forward, *args, **kwargs)
        before, ops = _tensor_attributes(module), _Ops(_TRACER.get_proxy_mode().tracer.graph)
        outputs = _without_state(module, call, ops)
        branches.extend(_branches(ops.nodes_between(), outputs))
        if _tensor_attributes(module).keys() - before.keys():
            # A state that starts as `None` is first read by the next call.
            sizes = torch._guards.detect_fake_mode().shape_env
            with _TRACER.disable_proxy_modes_tracing(), sizes.ignore_fresh_unbacked_symbols():
                _without_state(module, call, _Ops(ops.graph))
        return outputs

    module.forward = watched
    return branches


class _Ops(torch.overrides.TorchFunctionMode):
    """Tells what PyTorch's ops do from what the code between them does."""

    def __init__(self, graph: Any):
        self.graph = graph
        self._positions: set[int] = set()
        """Those of the graph's nodes that were made within an op."""
        self.operands: set[Any] = set()
        """The tensors from which others have been computed."""

    def __torch_function__(
        self, function: Any, types: object, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if function == torch.Tensor.data.__set__:
            raise CompileError("an assignment to a tensor's .data cannot be traced")
        first = len(self.graph.nodes)
        result = function(*args, **(kwargs or {}))
        self._positions.update(range(first, len(self.graph.nodes)))
        if tensors_in(result):
            self.operands |= tensors_in((args, kwargs))
        return result

    def nodes_between(self) -> list[Any]:
        return [node for i, node in enumerate(self.graph.nodes) if i not in self._positions]


def _tensor_attributes(module: Any) -> dict[str, set[Any]]:
    """PyTorch itself sees to parameters and buffers."""
    return {
        f"{path}.{name}".lstrip("."): tensors
        for path, owner in module.named_modules()
        for name, value in owner.__dict__.items()
        if name not in ("_parameters", "_buffers") and (tensors := tensors_in(value))
    }


def _without_state(module: Any, call: Callable[[], Any], ops: _Ops) -> Any:
    """The outputs of `call`, which must not replace or add to tensors that it reads."""
    before = _tensor_attributes(module)
    with ops:
        outputs = call()
    after, read = _tensor_attributes(module), ops.operands | tensors_in(outputs)
    for name, tensors in before.items():
        kept = after.get(name, set())
        if (tensors if tensors < kept else tensors - kept) & read:
            raise CompileError(f"the module keeps state in {name!r}: pass it in and out as tensors")
    return outputs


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
    sources = truth.shape_env.var_to_sources
    printer = _SHAPES.ShapeGuardPythonPrinter(sources, operator.attrgetter("name"), sources)
    if node.target not in _COMPARISONS:
        return printer.doprint(truth.expr if truth.hint else ~truth.expr)
    lhs, rhs = (
        printer.doprint(side.meta["val"].node.expr) if isinstance(side, torch.fx.Node) else side
        for side in node.args
    )
    return f"{lhs} {_COMPARISONS[node.target][not truth.hint]} {rhs}"
