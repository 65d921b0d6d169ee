"""`rnnc layout`: print a layout's table of offsets, or draw it."""

import argparse
import re
from pathlib import Path

from rnnc.dialects.layout import Layout
from rnnc.support.files import write_atomically
from rnnc.tools.layout_picture import draw_svg, format_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("layout", help="a shape, or shape:stride, such as (4,(2,4)):(2,(1,8))")
    parser.add_argument("-o", "--output", type=Path, help="draw the table into this SVG file")
    parser.add_argument(
        "--tile",
        type=_parse_tile,
        metavar="ROWSxCOLUMNS",
        help="the tile that gets one colour (default: the first sub-mode of each mode)",
    )


def run(args: argparse.Namespace) -> None:
    layout = Layout.parse(args.layout)
    if args.output is None:
        print(format_table(layout), end="")
    else:
        write_atomically(args.output, draw_svg(layout, args.tile))


def _parse_tile(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([1-9]\d*)x([1-9]\d*)", text)
    if match is None:
        raise argparse.ArgumentTypeError(f"expected two positive extents such as 2x4, got {text!r}")
    return int(match[1]), int(match[2])
