"""The ops on complex numbers that are neither linear nor products. For those, see `pairs.py`."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from xdsl.ir import Attribute

from rnnc.dialects import prim
from rnnc.dialects.builder import Complex, Operand, Tensor, Tensors
from rnnc.frontends.operations.elementary import atan2, cosh, hypot, sinh
from rnnc.frontends.operations.reductions import cumulative_product, cumulative_sum
from rnnc.frontends.torch.ops import logic, reductions, sources, views
from rnnc.frontends.torch.pairs import unpacked
from rnnc.frontends.torch.table import Call, torch_op

_Number: TypeAlias = "Complex | complex | Operand"


def _pair(call: Call, x: _Number, element: Attribute | None = None) -> Complex:
    """In the working type, unless `element` is given."""
    if not isinstance(x, Complex | complex):
        return Complex.of_real(call.tensor(x, element))
    parts = x if isinstance(x, Complex) else (x.real, x.imag)
    return Complex(*(call.tensor(part, element) for part in parts))


def _where(condition: Tensor, on_true: Complex, on_false: Complex) -> Complex:
    pairs = zip(on_true, on_false, strict=True)
    return Complex(*(condition.builder.where(condition, *parts) for parts in pairs))


# Parts


@torch_op("aten", "complex", on_complex=True)
def from_parts(call: Call, real: Tensor, imag: Tensor) -> Complex:
    return Complex(*call.b.align(real, imag))


@torch_op("aten", "view_as_complex", "view_as_complex_copy", on_complex=True)
def view_as_complex(call: Call, x: Tensor) -> Complex:
    return unpacked(x)


@torch_op("aten", "view_as_real", "view_as_real_copy", on_complex=True)
def view_as_real(call: Call, x: Complex) -> Tensor:
    return x.interleaved()


@torch_op("aten", "real", "imag", on_complex=True)
def part(call: Call, x: Complex) -> Tensor:
    return x.real if call.name == "real" else x.imaginary


@torch_op("python", "getitem", on_complex=True)
def getitem(call: Call, x: Sequence[object], other: int) -> object:
    return x[other]


@torch_op("aten", "ones", "ones_like", "new_ones", on_complex=True)
def ones(
    call: Call, x: Complex | Tensor | None = None, size: Sequence[int] | None = None
) -> Complex | Tensor:
    y = sources.filled(call, x.real if isinstance(x, Complex) else x, size)
    return Complex.of_real(y) if call.gives_complex else y


_CONJUGATES = "conj", "_conj", "conj_physical", "_conj_physical"
_RESOLVED = "resolve_conj", "resolve_neg"
"""PyTorch puts conjugation off with a flag, which these clear. Here it is done at once."""


@torch_op("aten", *_CONJUGATES, *_RESOLVED, "real")
@torch_op("aten", *_CONJUGATES, *_RESOLVED, on_complex=True)
def conjugate(call: Call, x: Complex | Tensor) -> Complex | Tensor:
    return x.conjugate() if isinstance(x, Complex) and call.name in _CONJUGATES else x


@torch_op("aten", "_neg_view")
def negated(call: Call, x: Tensor) -> Tensor:
    return -x


@torch_op("aten", "mH", "adjoint", "matrix_H", on_complex=True)
def adjoint(call: Call, x: Complex) -> Complex:
    return x.conjugate().map(lambda part: views.transpose(call, part))


# Polar form


@torch_op("aten", "polar", on_complex=True)
def polar(call: Call, abs: Tensor, angle: Tensor) -> Complex:
    turn = (call.b.op(kind, call.tensor(angle)) for kind in (prim.CosOp, prim.SinOp))
    return Complex(*turn) * call.tensor(abs)


@torch_op("aten", "abs", "absolute", on_complex=True)
def magnitude(call: Call, x: Complex) -> Tensor:
    return hypot(*_pair(call, x))


@torch_op("aten", "angle", on_complex=True)
def angle(call: Call, x: Complex) -> Tensor:
    return atan2(*_pair(call, x).swapped())


@torch_op("aten", "angle")
def real_angle(call: Call, x: Tensor) -> Tensor:
    x = call.tensor(x)
    return call.b.where(call.b.compare("ne", x, x), x, call.tensor(x < 0) * math.pi)


@torch_op("aten", "sgn", on_complex=True)
def direction(call: Call, x: Complex) -> Complex:
    size = magnitude(call, x)
    is_zero = call.b.compare("eq", size, 0)
    return _pair(call, x).map(lambda part: call.b.where(is_zero, 0, part / size))


@torch_op("aten", "linalg_vector_norm", on_complex=True)
def vector_norm(
    call: Call, x: Complex, ord: float, dim: Sequence[int] | None, keepdim: bool
) -> Tensor:
    return reductions.vector_norm(call, magnitude(call, x), ord, dim, keepdim)


@torch_op("aten", "var", "std", on_complex=True)
def variance(
    call: Call,
    x: Complex,
    dim: Sequence[int] | None = None,
    keepdim: bool = False,
    unbiased: bool = True,
    correction: float | None = None,
) -> Tensor:
    a, b = (reductions.variance(call, part, dim, keepdim, unbiased, correction) for part in x)
    return a + b if call.name == "var" else hypot(a, b)


@torch_op("aten", "prod", "cumprod", on_complex=True)
def product(call: Call, x: Complex, dim: int | None = None, keepdim: bool = False) -> Complex:
    """Magnitudes are multiplied, and angles added."""
    sizes, angles = magnitude(call, x), angle(call, x)
    if dim is None or not sizes.rank:
        return polar(call, sizes.reduce("product"), angles.reduce("sum"))
    if call.name == "prod":
        return polar(
            call, sizes.reduce("product", [dim], keepdim), angles.reduce("sum", [dim], keepdim)
        )
    axis = sizes.axis(dim)
    return polar(call, cumulative_product(sizes, axis), cumulative_sum(angles, axis))


# Arithmetic


@torch_op("aten", "div", "true_divide", on_complex=True)
def divide(call: Call, x: _Number, other: _Number) -> Complex:
    if not isinstance(other, Complex | complex):
        return _pair(call, x).map(lambda part: part / call.tensor(other))
    # Scaled, so that the square of the divisor neither overflows nor vanishes.
    divisor = _pair(call, other)
    scale = call.b.maximum(*divisor.map(abs))
    c, d = divisor.map(lambda part: part / scale)
    quotient = (_pair(call, x) * Complex(c, -d)).map(lambda part: part / (c * c + d * d))
    by_zero = call.b.compare("eq", scale, 0)
    return _where(by_zero, _pair(call, x), quotient).map(lambda part: part / scale)


@torch_op("aten", "reciprocal", on_complex=True)
def reciprocal(call: Call, x: Complex) -> Complex:
    return divide(call, 1, x)


@torch_op("aten", "exp", on_complex=True)
def exp(call: Call, x: Complex) -> Complex:
    x = _pair(call, x)
    return polar(call, call.b.exp(x.real), x.imaginary)


@torch_op("aten", "expm1", on_complex=True)
def expm1(call: Call, x: Complex) -> Complex:
    """`cos(b) - 1` is `-2 sin(b / 2)^2`, in which nothing cancels."""
    a, b = _pair(call, x)
    half, turn = call.b.op(prim.SinOp, b / 2), polar(call, call.tensor(1), b)
    real = call.b.op(prim.Expm1Op, a) * turn.real - 2 * half * half
    return Complex(real, call.b.exp(a) * turn.imaginary)


@torch_op("aten", "tanh", on_complex=True)
def tanh(call: Call, x: Complex) -> Complex:
    a, b = _pair(call, x)
    t, (cos, sin) = call.b.tanh(a), polar(call, call.tensor(1), b)
    return divide(call, Complex(t * cos, sin), Complex(cos, t * sin))


@torch_op("aten", "tan", on_complex=True)
def tan(call: Call, x: Complex) -> Complex:
    return tanh(call, x.swapped()).swapped()


@torch_op("aten", "log", on_complex=True)
def log(call: Call, x: Complex) -> Complex:
    return Complex(call.b.log(magnitude(call, x)), angle(call, x))


@torch_op("aten", "log2", "log10", on_complex=True)
def log_to_base(call: Call, x: Complex) -> Complex:
    return log(call, x) * (1 / math.log(int(call.name.removeprefix("log"))))


@torch_op("aten", "log1p", on_complex=True)
def log1p(call: Call, x: Complex) -> Complex:
    """Near 0, the square of the magnitude is found without its 1, which would round it."""
    a, b = _pair(call, x)
    y, near = log(call, Complex(a + 1, b)), call.b.op(prim.Log1pOp, a * (a + 2) + b * b) / 2
    return Complex(call.b.where(abs(a) + abs(b) < 0.5, near, y.real), y.imaginary)


@torch_op("aten", "logcumsumexp", on_complex=True)
def cumulative_log_sum_exp(call: Call, x: Complex, dim: int) -> Complex:
    """As in PyTorch, each angle is the one nearest to that of the greater term."""
    rows = _pair(call, x).map(lambda part: part.with_rank(1).move_axis(dim, 0))

    def step(totals: Tensors, terms: Tensors) -> tuple[Tensors, Tensors]:
        total, term = Complex(*totals), Complex(*terms)
        grows = total.real <= term.real
        greater, lesser = _where(grows, term, total), _where(grows, total, term)
        following = greater + log1p(call, exp(call, lesser - greater))
        # Two infinities have no difference.
        parts = list(_where(call.b.compare("eq", lesser.real, -math.inf), greater, following))
        return parts, parts

    first = [call.b.full(rows.shape[1:], start, call.working_type) for start in (-math.inf, 0)]
    _, totals = call.b.scan(step, first, list(rows))
    return Complex(*totals).map(lambda part: part.move_axis(0, dim).reshape(*x.shape))


@torch_op("aten", "sqrt", "rsqrt", on_complex=True)
def sqrt(call: Call, x: Complex) -> Complex:
    root = polar(call, call.b.sqrt(magnitude(call, x)), angle(call, x) / 2)
    return root if call.name == "sqrt" else reciprocal(call, root)


@torch_op("aten", "sin", "cos", on_complex=True)
def periodic(call: Call, x: Complex) -> Complex:
    a, b = _pair(call, x)
    cos, sin = call.b.op(prim.CosOp, a), call.b.op(prim.SinOp, a)
    if call.name.startswith("sin"):
        return Complex(sin * cosh(b), cos * sinh(b))
    return Complex(cos * cosh(b), -(sin * sinh(b)))


@torch_op("aten", "sinh", "cosh", on_complex=True)
def hyperbolic(call: Call, x: Complex) -> Complex:
    y = periodic(call, x.swapped())
    return y.swapped() if call.name == "sinh" else y.conjugate()


@torch_op("aten", "pow", "square", on_complex=True)
def power(call: Call, x: _Number, exponent: _Number = 2) -> Complex:
    base, e = _pair(call, x), _pair(call, exponent)
    if exponent == 2:
        return base * base
    y = exp(call, log(call, base) * e)
    # The logarithm of 0 is not finite, though most of its powers are.
    y = _where(_is_zero(base) & (e.real > 0), _pair(call, 0), y)
    return _where(_is_zero(e), _pair(call, 1), y)


def _is_zero(x: Complex) -> Tensor:
    real, imaginary = (part.builder.compare("eq", part, 0) for part in x)
    return real & imaginary


# Tests


@torch_op("aten", "eq", "ne", on_complex=True)
def compare(call: Call, x: _Number, other: _Number) -> Tensor:
    pairs = zip(*(_pair(call, y, call.node.promoted) for y in (x, other)), strict=True)
    real, imaginary = (call.b.compare(call.name, *parts) for parts in pairs)
    return real & imaginary if call.name == "eq" else real | imaginary


@torch_op("aten", "isnan", "isinf", "isfinite", on_complex=True)
def classify(call: Call, x: Complex) -> Tensor:
    real, imaginary = (logic.classify(call, part) for part in x)
    return real & imaginary if call.name == "isfinite" else real | imaginary
