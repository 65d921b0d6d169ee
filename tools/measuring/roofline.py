"""Draws each kernel under the limits that arithmetic and the caches set, as SVG."""

import math
from collections.abc import Iterator, Mapping, Sequence
from html import escape

from rnnc.support.names import printable
from rnnc.targets import Target
from rnnc.tools.measuring.kernels import KernelProfile
from rnnc.tools.measuring.machine import bytes_per_second, products_per_second

_WIDTH, _HEIGHT, _MARGIN = 720, 460, 56
_BEYOND_CACHES = 1 << 27
_LABELLED = 6


def roofline(kernels: Sequence[KernelProfile], title: str) -> str:
    """With the limits of one core of this machine, in float32."""
    host = Target.host()
    sizes = {"L1": host.l1_bytes // 2, "L2": host.l2_bytes // 2, "memory": _BEYOND_CACHES}
    rates = {name: bytes_per_second(size) for name, size in sizes.items()}
    return draw(kernels, title, 2 * products_per_second(), rates)


class _Scale:
    """Logarithmic, from the power of ten below `values` to that above them."""

    def __init__(self, values: Sequence[float], start: float, stop: float):
        low, high = math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1
        self.ticks = [10.0**power for power in range(low, high + 1)]
        self._start, self._low, self._per_power = start, low, (stop - start) / (high - low)

    def __call__(self, value: float) -> float:
        return round(self._start + (math.log10(value) - self._low) * self._per_power, 1)


def _text(x: float, y: float, text: str, anchor: str = "start") -> str:
    shown = escape(printable(text))
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{shown}</text>'


def draw(
    kernels: Sequence[KernelProfile], title: str, peak: float, rates: Mapping[str, float]
) -> str:
    """`peak` is in operations per second, and each of `rates` in bytes per second."""
    drawn = [x for x in kernels if x.flops and x.bytes and x.seconds]
    intensities = [*(x.flops / x.bytes for x in drawn), *(peak / rate for rate in rates.values())]
    x_of = _Scale(intensities, _MARGIN, _WIDTH - _MARGIN)
    left, right = x_of.ticks[0], x_of.ticks[-1]
    speeds = [*(x.flops / x.seconds for x in drawn), peak, left * min(rates.values())]
    y_of = _Scale(speeds, _HEIGHT - _MARGIN, _MARGIN)

    def axes() -> Iterator[str]:
        yield _text(_MARGIN, 24, title)
        yield _text(_WIDTH / 2, _HEIGHT - 14, "operations per byte", "middle")
        yield _text(8, _MARGIN - 12, "GFLOP/s")
        for tick in x_of.ticks:
            yield f'<path d="M{x_of(tick)} {_MARGIN}V{_HEIGHT - _MARGIN}" stroke="#ddd"/>'
            yield _text(x_of(tick), _HEIGHT - _MARGIN + 16, f"{tick:g}", "middle")
        for tick in y_of.ticks:
            yield f'<path d="M{_MARGIN} {y_of(tick)}H{_WIDTH - _MARGIN}" stroke="#ddd"/>'
            yield _text(_MARGIN - 6, y_of(tick) + 4, f"{tick / 1e9:g}", "end")

    def roofs() -> Iterator[str]:
        yield _text(x_of(peak / max(rates.values())), y_of(peak) - 6, f"{peak / 1e9:.0f} GFLOP/s")
        for name, rate in rates.items():
            start = f"{x_of(left)} {y_of(left * rate)}"
            path = f"M{start}L{x_of(peak / rate)} {y_of(peak)}H{x_of(right)}"
            yield f'<path d="{path}" stroke="#444" fill="none"/>'
            yield _text(x_of(left) + 8, y_of(left * rate) + 10, f"{name}: {rate / 1e9:.0f} GB/s")

    def points() -> Iterator[str]:
        total, below = sum(x.seconds for x in kernels), 0.0
        named = {x.kernel for x in sorted(drawn, key=lambda x: -x.seconds)[:_LABELLED]}
        for kernel in sorted(drawn, key=lambda x: -x.flops / x.seconds):
            x, y = x_of(kernel.flops / kernel.bytes), y_of(kernel.flops / kernel.seconds)
            radius = 2 + 12 * math.sqrt(kernel.seconds / total)
            yield (
                f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="#3b75af" opacity="0.6">'
                f"<title>{escape(ascii(kernel.kernel)[1:-1])}</title></circle>"
            )
            if kernel.kernel in named:
                below = max(y + radius + 12, below + 14)
                yield f'<path d="M{x} {y}V{below - 10:.0f}" stroke="#3b75af"/>'
                yield _text(x, below, kernel.kernel, "middle")

    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}"'
        ' font-family="sans-serif" font-size="12" style="background:white">'
    )
    return "\n".join([head, *axes(), *roofs(), *points(), "</svg>\n"])
