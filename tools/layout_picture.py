"""A layout's offsets as a table of text or as an SVG picture.

The first mode runs down and the second across. Further modes repeat that matrix below.
"""

from __future__ import annotations

import colorsys
import math
from collections.abc import Iterator
from html import escape

import numpy as np
from numpy.typing import NDArray

from rnnc.dialects.layout import Layout, LayoutError, offset_table
from rnnc.dialects.symbolic import symbols_in

MAX_CELLS = 1 << 16

_MARGIN = 10
_LINE = 24
_CHARACTER = 8
"""The width of a character at the picture's font size, rounded up."""


def format_table(layout: Layout) -> str:
    """The layout, then its offsets, with rows and columns numbered."""
    lines = [str(layout)]
    for caption, matrix in _matrices(layout):
        rows, columns = matrix.shape
        margin, width = len(str(rows - 1)), _widest_cell(matrix) + 1
        if caption:
            lines += ["", caption]
        lines.append(" " * (margin + 2) + "".join(f"{c:{width}}" for c in range(columns)))
        lines.append(" " * (margin + 1) + "+" + "-" * (width * columns))
        for row in range(rows):
            lines.append(f"{row:{margin}} |" + "".join(f"{n:{width}}" for n in matrix[row]))
    return "\n".join(lines) + "\n"


def draw_svg(layout: Layout, tile: tuple[int, int] | None = None) -> str:
    """The same table as a picture, with one colour for each tile of `tile` rows and columns.

    By default, a tile spans the first sub-mode of a nested mode, and the whole of a plain one.
    """
    matrices = list(_matrices(layout))
    tile_rows, tile_columns = tile or (_tile_extent(layout, 0), _tile_extent(layout, 1))
    cell = max((_widest_cell(matrix) for _, matrix in matrices), default=0) * _CHARACTER + 12
    width, y = 2 * _MARGIN + len(str(layout)) * _CHARACTER, _MARGIN + _LINE
    shapes = [_text(_MARGIN, _MARGIN, str(layout), 'text-anchor="start"')]
    for caption, matrix in matrices:
        rows, columns = matrix.shape
        left = _MARGIN + (len(str(rows - 1)) + 1) * _CHARACTER
        if caption:
            shapes.append(_text(_MARGIN, y, caption, 'text-anchor="start"'))
            y += _LINE
        shapes += [_label(left + c * cell + cell // 2, y, c) for c in range(columns)]
        y += _LINE
        for row in range(rows):
            shapes.append(_label((_MARGIN + left) // 2 - 2, y, row))
            for column in range(columns):
                index = row // tile_rows + math.ceil(rows / tile_rows) * (column // tile_columns)
                shapes.append(_cell(left + column * cell, y, cell, index, matrix[row, column]))
            y += _LINE
        width = max(width, left + columns * cell + _MARGIN, (len(caption) + 3) * _CHARACTER)
        y += _MARGIN
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}"'
        ' font-family="monospace" font-size="13" text-anchor="middle">'
    )
    background = f'<rect width="{width}" height="{y}" fill="white"/>'
    return "\n".join([opening, background, *shapes, "</svg>\n"])


def _matrices(layout: Layout) -> Iterator[tuple[str, NDArray[np.int64]]]:
    """The matrices to show, each with the coordinate that selects it if there are further modes."""
    if names := symbols_in(*(size for leaf in layout.leaves for size in leaf)):
        raise LayoutError(f"cannot show {layout}: {', '.join(names)} must be replaced by numbers")
    size = layout.size
    if not isinstance(size, int) or size > MAX_CELLS:
        raise LayoutError(f"cannot show {layout}: it has {size} offsets, and {MAX_CELLS} fit")
    if size == 0:
        return
    if layout.rank < 2:
        yield "", offset_table(layout).reshape(1, -1)
        return
    rows, columns, *others = layout.modes
    table = offset_table(Layout.of_modes([rows, columns, Layout.of_modes(others)]))
    pages = Layout(tuple(mode.size for mode in others))
    for page in range(table.shape[2]):
        caption = f"(_,_,{','.join(map(str, pages.digits(page)))})" if others else ""
        yield caption, table[:, :, page]


def _tile_extent(layout: Layout, axis: int) -> int:
    # A layout of rank 1 is one row, so the picture's columns are its only mode.
    modes = layout.modes if layout.rank >= 2 else (Layout(1), layout)
    extent = modes[axis][0].size if modes[axis].rank else 1
    return extent if isinstance(extent, int) else 1


def _widest_cell(matrix: NDArray[np.int64]) -> int:
    return max(len(str(number)) for number in (matrix.min(), matrix.max(), matrix.shape[1] - 1))


def _text(x: int, top: int, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{top + 17}"{style and " "}{style}>{escape(text)}</text>'


def _label(x: int, top: int, number: int) -> str:
    return _text(x, top, str(number), 'fill="gray"')


def _cell(x: int, y: int, width: int, tile: int, offset: int) -> str:
    # Steps of the golden angle keep the hues of nearby tiles far apart.
    channels = colorsys.hls_to_rgb((0.58 + 0.382 * tile) % 1, 0.84, 0.7)
    colour = "".join(f"{round(255 * channel):02x}" for channel in channels)
    box = (
        f'<rect x="{x}" y="{y}" width="{width}" height="{_LINE}" fill="#{colour}" stroke="white"/>'
    )
    return box + _text(x + width // 2, y, str(offset))
