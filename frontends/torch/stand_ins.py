"""Keeps the sizes round recurrent layers dynamic while PyTorch traces them.

To find the shapes of `aten.lstm` and its like, `torch.export` unrolls them, which fixes the number
of steps. Each is diverted to a stand-in: an op of ours with the same name and arguments, which has
a rule for its shapes and nothing else. Some other ops that export mistreats are diverted too.
"""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from rnnc.frontends.torch.bridge import Interceptor, define_op, torch

_LAYERS = ("lstm", "gru", "rnn_tanh", "rnn_relu")
_CELLS = tuple(f"{layer}_cell" for layer in _LAYERS)
_WINDOW = "SymInt window_length, bool periodic=True"
_VECTORS = {
    **dict.fromkeys(("hann_window", "blackman_window", "bartlett_window"), _WINDOW),
    "hamming_window": f"{_WINDOW}, float alpha=0.54, float beta=0.46",
    **dict.fromkeys(("fft_fftfreq", "fft_rfftfreq"), "SymInt n, float d=1.0"),
}
"""The arguments of the ops that would fix the length of the vector that they make."""
_ON_STORAGE = ("device", "layout", "pin_memory", "requires_grad")


class Diversion(Interceptor):
    def __init__(self) -> None:
        self.batches: dict[Any, Any] = {}
        """The size of the batch, for the `batch_sizes` of each packed sequence."""

    def intercept(self, function: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        name = getattr(function, "__name__", "")
        if name == "__getitem__" and args[0] in self.batches and _is_zero(args[1]):
            return self.batches[args[0]]
        if "dropout" in name and kwargs.get("training") is False:
            # It gives its input itself, where PyTorch's export would let in-place ops have a copy.
            return args[0]
        if name == "max_pool1d":
            # It fixes the length of its input, and its sibling does not.
            return torch.nn.functional.max_pool1d_with_indices(*args, **kwargs)[0]
        if name in ("tensor", "as_tensor") and args and _has_traced_integers(args[0]):
            # Such as those of `.tolist()`, whose values PyTorch would ask for.
            items = [torch.scalar_tensor(x, dtype=torch.int64) for x in args[0]]
            return torch.stack(items).to(dtype=kwargs.get("dtype"))
        if name == "linspace" and isinstance(
            kwargs.get("steps", args[-1:] and args[-1]), torch.SymInt
        ):
            return _linspace(*args, **kwargs)
        if name in _VECTORS and torch.SymInt in map(type, (*args, *kwargs.values())):
            settings = {key: x for key, x in kwargs.items() if key not in _ON_STORAGE}
            return getattr(torch.ops.rnnc, name)(*args, **settings)
        if name == "istft":
            return torch.ops.rnnc.istft(*args, **kwargs)
        if name == "tensor_split" and (parts := _near_equal_parts(*args, **kwargs)):
            return parts
        if function is not getattr(torch._C._VariableFunctions, name, None):
            return function(*args, **kwargs)
        if name in _LAYERS:
            # The second argument is the state, or else the integers of a packed sequence.
            is_packed = any(torch.is_tensor(a) and not a.is_floating_point() for a in args[1:2])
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


def _has_traced_integers(values: Any) -> bool:
    kinds = set(map(type, values)) if values.__class__ in (list, tuple) else set[type]()
    return kinds - {int} == {torch.SymInt}


def _linspace(start: Any, end: Any, steps: Any, dtype: Any = None, **_: Any) -> Any:
    """PyTorch's own would fix `steps`."""
    places = torch.arange(steps, dtype=torch.float64) / torch.sym_max(steps - 1, 1)
    return (start + (end - start) * places).to(dtype or torch.get_default_dtype())


def _near_equal_parts(input: Any, sections: Any = None, dim: int = 0, **_: Any) -> tuple[Any, ...]:
    """Of a dynamic axis, for which PyTorch's own `tensor_split` would fix the remainder."""
    if not isinstance(sections, int) or not isinstance(size := input.size(dim), torch.SymInt):
        return ()
    # Part `i` has as many elements as there are indices that leave the remainder `i`.
    lengths = [(size + sections - 1 - i) // sections for i in range(sections)]
    starts = accumulate(lengths, initial=0)
    return tuple(input.narrow(dim, start, n) for start, n in zip(starts, lengths, strict=False))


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


def _signal_shape(x: Any, n_fft: int, *settings: Any) -> object:
    """PyTorch's own rule for `istft` fixes `length`, and refuses an odd `n_fft`."""
    formals = torch.ops.aten.istft.default._schema.arguments[2:]
    named = {formal.name: formal.default_value for formal in formals}
    named |= dict(zip(named, settings, strict=False))
    *batch, bins, frames = x.shape
    is_whole = named["return_complex"] or named["onesided"] is False
    allowed = [n_fft] if is_whole else [n_fft // 2 + 1, *[n_fft] * (named["onesided"] is None)]
    if not x.is_complex() or bins not in allowed:
        raise ValueError(f"istft takes {allowed[0]} complex bins, found {bins} of {x.dtype}")
    if (length := named["length"]) is None:
        stride = n_fft // 4 if named["hop_length"] is None else named["hop_length"]
        length = (frames - 1) * stride + (n_fft % 2 if named["center"] else n_fft)
    return (x if named["return_complex"] else x.real).new_empty(*batch, length)


def _vector_shape(name: str, length: Any, *settings: Any, dtype: Any = None) -> object:
    return torch.empty(length // 2 + 1 if name == "fft_rfftfreq" else length, dtype=dtype)


def _state_shapes(name: str, shape: Any, dtype: Any) -> object:
    return torch.empty(shape, dtype=dtype)


for _layer, _cell in zip(_LAYERS, _CELLS, strict=True):
    define_op(getattr(torch.ops.aten, _layer).input._schema, _layer_shapes)
    define_op(getattr(torch.ops.aten, _layer).data._schema, _packed_layer_shapes)
    define_op(getattr(torch.ops.aten, _cell).default._schema, _cell_shapes)
_istft = str(torch.ops.aten.istft.default._schema).replace("Tensor self", "Tensor input")
define_op(_istft.replace("int? length", "SymInt? length"), _signal_shape)
for _name, _arguments in _VECTORS.items():
    define_op(
        f"{_name}({_arguments}, *, ScalarType? dtype=None) -> Tensor", partial(_vector_shape, _name)
    )
define_op(torch.ops.aten._pack_padded_sequence.default._schema, _pack_shapes)
define_op(
    "_pad_packed_sequence(Tensor data, Tensor batch_sizes, bool batch_first, Scalar padding_value,"
    " SymInt total_length, SymInt batch) -> (Tensor, Tensor)",
    _pad_shapes,
)
define_op("state(str name, SymInt[] shape, ScalarType dtype) -> Tensor", _state_shapes)
