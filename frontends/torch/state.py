"""Finds the state that a module keeps from one call to the next, which a trace would forget.

A `Snapshot` tells which slots a call changed, and `Effects` which tensors it read and wrote.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any, cast

from numpy.lib.array_utils import byte_bounds

from rnnc.frontends.torch.bridge import WRITES_TO, tensors_in, torch
from rnnc.frontends.torch.snapshot import Change, Snapshot
from rnnc.support.errors import CompileError

_TRACER: Any = import_module("torch.fx.experimental.proxy_tensor")
_DISPATCH: Any = import_module("torch.utils._python_dispatch")
_Arguments = tuple[Sequence[Any], dict[str, Any]]


class Effects(_DISPATCH.TorchDispatchMode):
    """What the ops of one call do to memory. A storage stands for the tensors that view it."""

    supports_higher_order_operators = True

    def __init__(self) -> None:
        _DISPATCH.TorchDispatchMode.__init__(self)
        self.read, self.written = set[Any](), set[Any]()
        self.varying = set[Any]()
        """That which follows from the values of the inputs."""
        self.depends_on_views = False
        """Whether it matters to a write that an op gave a view and not a copy, or the reverse."""
        self._maybe_shared = set[Any]()
        self._viewed: dict[Any, Any] = {}
        """A view of a real tensor is a fake one, with a storage of its own."""

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True

    def memory(self, tree: Any) -> set[Any]:
        with torch._C.DisableTorchFunction():
            storages = [x.untyped_storage() for x in tensors_in(tree) if x.layout == torch.strided]
        return {self._viewed.get(storage, storage) for storage in storages}

    def may_share(self, tree: Any) -> None:
        self._maybe_shared |= self.memory(tree)

    def __torch_dispatch__(
        self, op: Any, types: object, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or dict[str, Any]()
        formals = op._schema.arguments if isinstance(op, torch._ops.OpOverload) else ()
        given = dict(zip((formal.name for formal in formals), args, strict=False)) | kwargs
        targets = tensors_in([given.get(formal.name) for formal in formals if formal.is_write])
        self.written |= (written := self.memory(list(targets)))
        if not all(isinstance(x, torch._subclasses.FakeTensor) for x in targets):
            # PyTorch might carry it out.
            raise CompileError("the module writes to a tensor that is not of the call")
        self.depends_on_views |= bool(written & self._maybe_shared)
        result = op(*args, **kwargs)
        name, operands = op.__name__.partition(".")[0], self.memory((args, kwargs))
        if name == "lift_fresh_copy" or (formals and op.is_view):
            self._viewed |= {x: y for x in self.memory(result) for y in self.memory(args[0])}
        elif op.namespace != "prim" and not name.startswith(("sym_", "new_", "_assert_tensor")):
            self.read |= operands
            if operands & self.varying and not name.endswith("_like"):
                self.varying |= self.memory(result) | written
        return result


class _Assignments(torch.overrides.TorchFunctionMode):
    """Stops at `x.data = y`, which no op stands for."""

    def __init__(self, effects: Effects):
        self._effects = effects

    def __torch_function__(
        self, function: Any, types: object, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        if not torch.compiler.is_dynamo_compiling() and function == torch.Tensor.data.__set__:
            self._effects.written |= self._effects.memory(args[0])
            raise CompileError("an assignment to a tensor's .data cannot be traced")
        return function(*args, **(kwargs or {}))


def call_without_state(
    module: Any, forward: Callable[..., Any], arguments: _Arguments, first: Effects
) -> Any:
    """The outputs of `forward`. It may leave behind only what makes no later call differ."""
    outputs, left = _call(module, forward, arguments, first)
    if not (kept := [change for change in left if change.new is not None]):
        return outputs
    # A state that starts as `None` is first read by the next call, which is not traced.
    sizes, second = torch._guards.detect_fake_mode().shape_env, Effects()
    with _TRACER.disable_proxy_modes_tracing(), sizes.ignore_fresh_unbacked_symbols():
        _, again = _call(module, forward, _others(arguments), second)
        for change in kept:
            # What the first call computed from no input, and then used itself, is only a cache.
            memory = first.memory(change.new)
            if _is_read(change.new, second) and (memory & first.varying or memory - first.read):
                raise _kept(change)
        # What grows or moves up with each call may be read by a much later one.
        queues = {id(c.owner): c for c in again if c.old is None or _is_a(c.owner, deque)}
        for change in queues.values():
            if not _is_only_a_log(change.owner, module, forward, arguments):
                raise _kept(change)
    return outputs


def _call(
    module: Any, forward: Callable[..., Any], arguments: _Arguments, effects: Effects
) -> tuple[Any, list[Change]]:
    """Refuses a write to what the module held, and the replacement of what the call read."""
    before, (args, kwargs) = Snapshot(module), arguments
    effects.varying |= effects.memory(arguments)
    try:
        with _Assignments(effects), effects:
            outputs = forward(*args, **kwargs)
    finally:
        # Such a write is also the likely cause of any error.
        for path in _written(before, effects):
            raise CompileError(WRITES_TO.format(path))
    effects.read |= effects.memory(outputs)
    changes = [c for c in before.changes(Snapshot(module)) if not _is_same_view(c, effects)]
    for change in changes:
        if change.old is not None and _is_read(change.old, effects):
            raise _kept(change)
    return outputs, changes


def _written(before: Snapshot, effects: Effects) -> Iterator[str]:
    arrays = set(map(id, before.written_arrays()))
    # `torch.from_numpy` shares an array's memory.
    addresses = [x.data_ptr() for x in effects.written if x.device.type == "cpu"]
    for path, x in before.holdings() if arrays or effects.written else ():
        if torch.is_tensor(x):
            if effects.memory(x) & effects.written:
                yield path
        elif id(x) in arrays or any(address in range(*byte_bounds(x)) for address in addresses):
            yield path


def _is_read(x: Any, effects: Effects) -> bool:
    """NumPy's reading cannot be seen."""
    return not torch.is_tensor(x) or bool(effects.memory(x) & effects.read)


def _is_same_view(change: Change, effects: Effects) -> bool:
    if not (torch.is_tensor(change.old) and torch.is_tensor(change.new)):
        return False
    # As text, since comparing symbolic sizes would leave a guard.
    old, new = (
        (effects.memory(x), str((x.dtype, x.shape, x.stride(), x.storage_offset())))
        for x in (change.old, change.new)
    )
    return old == new


class _Log:
    """Stands for a list that may be added to, and fails any other use."""

    __bool__ = __eq__ = __hash__ = cast(Any, None)

    def append(self, item: object) -> None:
        pass

    extend = append


def _is_only_a_log(
    owner: Any, module: Any, forward: Callable[..., Any], arguments: _Arguments
) -> bool:
    if not _is_a(owner, list):
        return False
    Snapshot(module).substitute(owner, _Log())
    length, (args, kwargs) = len(owner), _others(arguments)
    try:
        forward(*args, **kwargs)
    except Exception:
        return False
    return len(owner) == length


def _is_a(value: object, kind: type) -> bool:
    return isinstance(value, kind)


def _others(arguments: _Arguments) -> _Arguments:
    return torch.utils._pytree.tree_map_only(torch.Tensor, torch.clone, arguments)


def _kept(change: Change) -> CompileError:
    return CompileError(f"the module keeps state in {change.path!r}: pass it in and out as tensors")
