"""How a layer names an activation: `tanh`, or `"hard_sigmoid(0.2, 0.5)"` with alpha and beta."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

PARAMETER_COUNTS = {
    "sigmoid": 0,
    "tanh": 0,
    "relu": 0,
    "softsign": 0,
    "softplus": 0,
    "leaky_relu": 1,
    "thresholded_relu": 1,
    "elu": 1,
    "affine": 2,
    "scaled_tanh": 2,
    "hard_sigmoid": 2,
    "clip": 2,
}


@dataclass(frozen=True)
class Activation:
    name: str
    parameters: tuple[float, ...] = ()

    @property
    def is_finite(self) -> bool:
        return all(map(math.isfinite, self.parameters))

    def __str__(self) -> str:
        arguments = ", ".join(map(repr, self.parameters))
        return f"{self.name}({arguments})" if arguments else self.name

    @staticmethod
    def parse(text: str) -> Activation:
        """Raises a `ValueError` that says what is wrong with `text`."""
        match = re.fullmatch(r"(\w+)(?:\((.+)\))?", text)
        if match is None or match[1] not in PARAMETER_COUNTS:
            raise ValueError(f"{text!r} is none of {', '.join(PARAMETER_COUNTS)}")
        name, count = match[1], PARAMETER_COUNTS[match[1]]
        parameters = tuple(map(float, match[2].split(","))) if match[2] else ()
        activation = Activation(name, parameters)
        if len(parameters) != count or not activation.is_finite:
            wanted = ("no parameters", "a finite alpha", "a finite alpha and beta")[count]
            raise ValueError(f"{name} takes {wanted}, got {text!r}")
        return activation
