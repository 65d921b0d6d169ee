"""What one call of a module does with the tensors that it holds."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from rnnc.frontends.torch.bridge import Interceptor, tensors_in, torch

_DISPATCH: Any = import_module("torch.utils._python_dispatch")
_TREE: Any = torch.utils._pytree


class Effects(_DISPATCH.TorchDispatchMode):
    """What the ops of one call do to memory. A storage stands for the tensors that view it."""

    supports_higher_order_operators = True

    def __init__(self, earlier: "Effects | None" = None) -> None:
        _DISPATCH.TorchDispatchMode.__init__(self)
        self.read, self.written = set[Any](), set[Any]()
        self.spared = set[Any]()
        """That of real tensors, to which a write was only noted."""
        self.varying = set[Any]()
        """That which follows from the values of the inputs."""
        self.depends_on_views = False
        """Whether it matters to a write that an op gave a view and not a copy, or the reverse."""
        self._maybe_shared = set[Any]()
        self._viewed: dict[Any, Any] = {} if earlier is None else earlier._viewed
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
        if real := {x for x in targets if not isinstance(x, torch._subclasses.FakeTensor)}:
            # PyTorch might carry the write out.
            self.spared |= self.memory(list(real))
            args, kwargs = _replaced((args, kwargs), {x: torch.empty_like(x) for x in real})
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


class Substitution(Interceptor):
    """Gives a tensor other contents for every op, wherever it is held, as `x.data = y` does."""

    def __init__(self, earlier: "Substitution | None" = None) -> None:
        self.contents: dict[Any, Any] = {} if earlier is None else dict(earlier.contents)
        self.assigned = set[Any]()
        """The tensors whose `data` the call has set."""
        self.used = set[Any]()
        """Those that it has asked anything of, if only a size."""

    def applied(self, tree: Any) -> Any:
        self.used |= (tensors := tensors_in(tree))
        return tree if self.contents.keys().isdisjoint(tensors) else _replaced(tree, self.contents)

    def current(self, x: Any) -> Any:
        return self.contents.get(x, x)

    def intercept(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if function == torch.Tensor.data.__set__:
            self.assigned.add(args[0])
            self.contents[args[0]] = self.applied(args[1]).detach()
            return None
        given, named = self.applied((args, kwargs))
        result = function(*given, **named)
        # An op in place returns the very tensor that it was given.
        return args[0] if args and result is given[0] else result


def _replaced(tree: Any, tensors: dict[Any, Any]) -> Any:
    def new(x: Any) -> Any:
        return tensors.get(x, x)

    return _TREE.tree_map_only(torch.Tensor, new, tree)
