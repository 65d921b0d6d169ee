"""Lets the layers that `quantize_dynamic` makes be traced, which hold their weights in C++ objects.

While the module is traced, each is replaced by a float layer whose weights come from stand-in ops.
"""

from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rnnc.frontends.torch.bridge import define_op, torch
from rnnc.support.errors import CompileError


def _float_shapes(x: Any, *parameters: Any) -> Any:
    return x.new_empty(x.shape, dtype=torch.float32)


define_op(
    "quantized_weights(Tensor values, Tensor scale, Tensor zero_point) -> Tensor", _float_shapes
)
define_op("quantized_input(Tensor x) -> Tensor", _float_shapes)

_CELL = ("input_size", "hidden_size", "bias")
_LAYER = (*_CELL, "num_layers", "batch_first", "dropout", "bidirectional")
_OPTIONS = {
    "Linear": ("in_features", "out_features"),
    **dict.fromkeys(("LSTM", "GRU"), _LAYER),
    **dict.fromkeys(("LSTMCell", "GRUCell"), _CELL),
    "RNNCell": (*_CELL, "nonlinearity"),
}


@contextmanager
def traceable(module: Any) -> Generator[Any]:
    """`module`, with a stand-in for each quantized layer until the end."""
    if _is_quantized(module):
        yield _stand_in(module, "")
        return
    found = list(_quantized_layers(module, ""))
    try:
        for parent, name, layer, path in found:
            parent._modules[name] = _stand_in(layer, path)
        yield module
    finally:
        for parent, name, layer, _ in found:
            parent._modules[name] = layer


def _quantized_layers(parent: Any, prefix: str) -> Iterator[tuple[Any, str, Any, str]]:
    for name, layer in parent._modules.items():
        if _is_quantized(layer):
            yield parent, name, layer, prefix + name
        elif layer is not None:
            yield from _quantized_layers(layer, f"{prefix}{name}.")


def _is_quantized(layer: object) -> bool:
    home = type(layer).__module__
    return home.startswith("torch.ao.nn.") and ".quantized." in home


def _stand_in(layer: Any, path: str) -> Any:
    name, home = layer.__class__.__name__, layer.__class__.__module__
    if name not in _OPTIONS or not home.startswith("torch.ao.nn.quantized.dynamic."):
        raise CompileError(
            f"the layer {path!r} is a {home}.{name}; of the quantized layers only those of "
            f"quantize_dynamic are supported: {', '.join(_OPTIONS)}"
        )
    if name == "Linear":
        weights, biases = {"weight": layer.weight()}, {"bias": layer.bias()}
    else:
        weights, biases = layer.get_weight(), layer.get_bias()
    options = {option: getattr(layer, option) for option in _OPTIONS[name]}
    twin = _with_weights(getattr(torch.nn, name), weights)(**options, device="meta")
    for parameter in list(twin._parameters):
        del twin._parameters[parameter]
    for key, weight in weights.items():
        for position, part in enumerate(_parts(weight)):
            twin.register_buffer(f"{key}_part{position}", part)
    for key, bias in biases.items():
        twin.register_buffer(key, None if bias is None else bias.detach())
    return twin.train(layer.training)


def _parts(weight: Any) -> list[Any]:
    if not weight.is_quantized:
        return [weight.half()]
    if weight.qscheme() == torch.per_tensor_affine:
        scale, zero_point = torch.tensor(weight.q_scale()), torch.tensor(weight.q_zero_point())
    else:
        scale, zero_point = weight.q_per_channel_scales(), weight.q_per_channel_zero_points()
    values = weight.int_repr()
    return [values, scale.float().reshape(-1, 1), zero_point.to(values.dtype).reshape(-1, 1)]


def _with_weights(base: Any, weights: Mapping[str, Any]) -> Any:
    class StandIn(base):
        def __getattr__(self, name: str) -> Any:
            own: Any = self
            if name not in weights or f"{name}_part0" not in own._buffers:
                return base.__getattr__(self, name)
            if not weights[name].is_quantized:
                return getattr(self, f"{name}_part0").float()
            return torch.ops.rnnc.quantized_weights(
                *(getattr(self, f"{name}_part{n}") for n in "012")
            )

        def forward(self, input: Any, *others: Any, **named: Any) -> Any:
            is_rounded = base is torch.nn.Linear and weights["weight"].is_quantized
            x = torch.ops.rnnc.quantized_input(input) if is_rounded else input
            return base.forward(self, x, *others, **named)

        @property
        def _flat_weights(self) -> list[Any]:
            """A recurrent layer would keep this list."""
            own: Any = self
            return [getattr(self, name) for name in own._flat_weights_names]

        @_flat_weights.setter
        def _flat_weights(self, weights: object) -> None:
            pass

        def _update_flat_weights(self) -> None:
            pass

    return StandIn
