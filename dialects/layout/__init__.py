"""Hierarchical layouts and their algebra, usable without IR. See `docs/internals/layouts.md`."""

from rnnc.dialects.layout.algebra import (
    Tiler,
    coalesce,
    complement,
    composition,
    left_inverse,
    logical_divide,
    logical_product,
    right_inverse,
    tiled_divide,
    zipped_divide,
    zipped_product,
)
from rnnc.dialects.layout.compose import compose_at
from rnnc.dialects.layout.layout import (
    Layout,
    LayoutError,
    Leaf,
    Nested,
    format_nested,
    parse_layout,
    parse_nested,
)
from rnnc.dialects.layout.tensor_view import TensorView, offset_table
from rnnc.dialects.layout.tiling import (
    Selection,
    local_partition,
    local_tile,
    pad_to_multiple,
    slice_layout,
    split_mode,
)

__all__ = [
    "Layout",
    "LayoutError",
    "Leaf",
    "Nested",
    "Selection",
    "TensorView",
    "Tiler",
    "coalesce",
    "complement",
    "compose_at",
    "composition",
    "format_nested",
    "left_inverse",
    "local_partition",
    "local_tile",
    "logical_divide",
    "logical_product",
    "offset_table",
    "pad_to_multiple",
    "parse_layout",
    "parse_nested",
    "right_inverse",
    "slice_layout",
    "split_mode",
    "tiled_divide",
    "zipped_divide",
    "zipped_product",
]
