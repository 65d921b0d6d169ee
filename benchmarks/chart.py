"""The speed-ups as a bar chart in SVG, on a logarithmic axis."""

import math
from html import escape

_ROW, _LEFT, _PER_DOUBLING = 20, 150, 85


def _x(ratio):
    return _LEFT + _PER_DOUBLING * (math.log2(max(ratio, 0.5)) + 1)


def draw(ratios, caption):
    """`ratios` maps the name of each row to its speed-up."""
    height = _ROW * (len(ratios) + 3)
    parts = [f'<text x="10" y="{_ROW}">{escape(caption)}</text>']
    for tick in (0.5, 1, 2, 4, 8, 16, 32):
        colour = "#444" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{_x(tick)} {_ROW * 1.5}V{height - _ROW}" stroke="{colour}"/>')
        parts.append(f'<text x="{_x(tick)}" y="{height - 5}" text-anchor="middle">{tick}</text>')
    for row, (name, ratio) in enumerate(ratios.items(), 2):
        left, right, y = *sorted((_x(1), _x(ratio))), _ROW * row
        parts += [
            f'<text x="{_LEFT - 10}" y="{y + 6}" text-anchor="end">{escape(name)}</text>',
            f'<path d="M{left:.0f} {y + 2}H{right:.0f}" stroke="#3b75af" stroke-width="13"/>',
            f'<text x="{right + 5:.0f}" y="{y + 6}">{ratio:.2f}</text>',
        ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_x(64):.0f}" height="{height}"'
            ' font-family="sans-serif" font-size="12" style="background:white">',
            *parts,
            "</svg>\n",
        ]
    )
