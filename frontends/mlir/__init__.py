"""Reading and writing `.mlir` files, at any level.

A large constant may stand in an `.npz` file beside the text, which refers to it as
`#prim.dense_file<"model.weights.npz", "key"> : tensor<512x128xf32>`.
"""

from rnnc.frontends.mlir.reader import (
    PART_SEPARATOR,
    parse_mlir,
    read_mlir,
    side_files,
    split_parts,
)
from rnnc.frontends.mlir.writer import IRPrinter, format_mlir, write_mlir

__all__ = [
    "PART_SEPARATOR",
    "IRPrinter",
    "format_mlir",
    "parse_mlir",
    "read_mlir",
    "side_files",
    "split_parts",
    "write_mlir",
]
