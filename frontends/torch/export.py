"""Exports a PyTorch module so that the sizes round its recurrent layers stay dynamic.

To find the shapes of `aten.lstm` and its like, `torch.export` unrolls them, which fixes the number
of steps. While it traces, each is diverted to a stand-in: an op of ours with the same name and
arguments, which has a rule for its shapes and nothing else.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

from rnnc.frontends.torch.bridge import refusing, torch
from rnnc.support.errors import CompileError

_LAYERS = ("lstm", "gru", "rnn_tanh", "rnn_relu")
_CELLS = tuple(f"{layer}_cell" for layer in _LAYERS)
_STATIC_AT_SIZE_1 = (torch.export.Dim.STATIC, torch.export.Dim.AUTO)
"""`AUTO` does not promise that the module works at another size: the axis may be of channels."""
_LIBRARY = torch.library.Library("rnnc", "FRAGMENT")


def export(module: Any, args: Any, kwargs: Mapping[str, Any] | None, dynamic_shapes: Any) -> Any:
    """As `torch.export.export`. The program holds stand-ins, so only rnnc can run it."""
    if not isinstance(module, torch.nn.Module):
        raise CompileError(f"expected a torch.nn.Module, found {type(module).__name__}")
    with refusing(f"torch.export refuses {type(module).__name__}"):
        positional = (args,) if torch.is_tensor(args) else tuple(args)
        examples = inspect.signature(module.forward).bind(*positional, **(kwargs or {}))
        examples.arguments = _enlarged(examples.arguments, dynamic_shapes)
        with _Diversion():
            return torch.export.export(
                _twin(module, {}),
                examples.args[: len(positional)],
                {name: examples.arguments.get(name, x) for name, x in (kwargs or {}).items()},
                dynamic_shapes=dynamic_shapes,
                strict=False,
            )


def _enlarged(example: Any, sizes: Any) -> Any:
    """`example` with each dynamic axis of size 1 doubled, since PyTorch would take it as static.

    `sizes` is its part of `dynamic_shapes`, by name or by position.
    """
    entries = _entries(sizes)
    if torch.is_tensor(example):
        for axis, size in entries.items():
            is_static = size is None or isinstance(size, int) or size in _STATIC_AT_SIZE_1
            if not is_static and example.shape[axis] == 1:
                example = torch.cat([example, example], axis)
        return example
    if not entries or type(example) not in (dict, list, tuple):
        return example
    parts = {
        key: _enlarged(part, entries.get(key, entries.get(position)))
        for position, (key, part) in enumerate(_entries(example).items())
    }
    return parts if isinstance(example, dict) else example.__class__(parts.values())


def _entries(container: Any) -> dict[Any, Any]:
    if container.__class__ in (list, tuple):
        return dict(enumerate[Any](container))
    return container if container.__class__ is dict else {}


def _twin(module: Any, twins: dict[int, Any]) -> Any:
    """A copy that shares the tensors, and takes whatever tracing writes to its attributes."""
    if id(module) not in twins:
        twin = twins[id(module)] = object.__new__(module.__class__)
        attributes: dict[str, object] = module.__dict__
        for name, value in attributes.items():
            vars(twin)[name] = copy(value) if type(value) in (dict, list, set) else value
        children = module._modules.items()
        vars(twin)["_modules"] = {n: c if c is None else _twin(c, twins) for n, c in children}
        if isinstance(module, torch.nn.RNNBase):
            # It would fix the batch size of a packed sequence. The `rnn` ops check the same.
            twin.check_forward_args = _accept
    return twins[id(module)]


def _accept(*arguments: object) -> None:
    pass


class _Diversion(torch.overrides.TorchFunctionMode):
    def __init__(self) -> None:
        self.batches: dict[Any, Any] = {}
        """The size of the batch, for the `batch_sizes` of each packed sequence."""

    def __torch_function__(
        self, function: Any, types: object, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        name, kwargs = getattr(function, "__name__", ""), kwargs or dict[str, Any]()
        if name == "__getitem__" and args[0] in self.batches and _is_zero(args[1]):
            return self.batches[args[0]]
        if name == "max_pool1d":
            # It fixes the length of its input, and its sibling does not.
            return torch.nn.functional.max_pool1d_with_indices(*args, **kwargs)[0]
        if function is not getattr(torch._C._VariableFunctions, name, None):
            return function(*args, **kwargs)
        if name in _LAYERS:
            is_packed = torch.is_tensor(args[1]) and args[1] in self.batches
            layer = getattr(torch.ops.rnnc, name)
            return (layer.data if is_packed else layer.input)(*args, **kwargs)
        if name in _CELLS:
            return getattr(torch.ops.rnnc, name)(*args, **kwargs)
        if name == "_pack_padded_sequence":
            return self._pack(*args)
        if name == "_pad_packed_sequence" and args[1] in self.batches:
            return torch.ops.rnnc._pad_packed_sequence(*args, self.batches[args[1]])
        return function(*args, **kwargs)

    def _pack(self, x: Any, lengths: Any, batch_first: bool) -> Any:
        data, batch_sizes = torch.ops.rnnc._pack_padded_sequence(x, lengths, batch_first)
        batch, steps = x.shape[:2] if batch_first else (x.shape[1], x.shape[0])
        # With this, `pad_packed_sequence` can tell that a `total_length` of `steps` is enough.
        torch._check(batch_sizes.shape[0] <= steps)
        self.batches[batch_sizes] = batch
        return data, batch_sizes


def _is_zero(index: object) -> bool:
    return isinstance(index, int) and index == 0


def _layer_shapes(x: Any, hx: Any, *options: Any) -> object:
    _params, _has_biases, _layers, _dropout, _train, bidirectional, *_ = options
    states = _new_states(hx)
    output = x.new_empty(*x.shape[:-1], states[0].shape[-1] * (2 if bidirectional else 1))
    return output, *states


def _packed_layer_shapes(data: Any, batch_sizes: Any, *others: Any) -> object:
    return _layer_shapes(data, *others)


def _cell_shapes(x: Any, hx: Any, *weights: Any) -> object:
    states = _new_states(hx)
    return states[0] if len(states) == 1 else states


def _new_states(hx: Any) -> tuple[Any, ...]:
    return tuple(h.new_empty(h.shape) for h in ([hx] if torch.is_tensor(hx) else hx))


def _pack_shapes(x: Any, lengths: Any, batch_first: bool) -> object:
    total, longest = (torch.library.get_ctx().new_dynamic_size(min=1) for _ in range(2))
    return x.new_empty(total, *x.shape[2:]), lengths.new_empty(longest)


def _pad_shapes(data: Any, batch_sizes: Any, batch_first: bool, _: Any, *sizes: Any) -> object:
    steps, batch = sizes
    padded = data.new_empty(*((batch, steps) if batch_first else (steps, batch)), *data.shape[1:])
    return padded, batch_sizes.new_empty(batch)


def _define(schema: object, shapes: Callable[..., object]) -> None:
    text = str(schema).removeprefix("aten::")
    _LIBRARY.define(text)
    torch.library.register_fake(f"rnnc::{text.partition('(')[0]}", shapes, lib=_LIBRARY)


for _layer, _cell in zip(_LAYERS, _CELLS, strict=True):
    _define(getattr(torch.ops.aten, _layer).input._schema, _layer_shapes)
    _define(getattr(torch.ops.aten, _layer).data._schema, _packed_layer_shapes)
    _define(getattr(torch.ops.aten, _cell).default._schema, _cell_shapes)
_define(torch.ops.aten._pack_padded_sequence.default._schema, _pack_shapes)
_define(
    "_pad_packed_sequence(Tensor data, Tensor batch_sizes, bool batch_first, Scalar padding_value,"
    " SymInt total_length, SymInt batch) -> (Tensor, Tensor)",
    _pad_shapes,
)
