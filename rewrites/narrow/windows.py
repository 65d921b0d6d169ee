"""Sees through the windows of a convolution, so that an element is quantized and packed once."""

from __future__ import annotations

from dataclasses import dataclass

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.symbolic import Size, ceildiv, product


@dataclass(frozen=True)
class Windows:
    """A tensor as windows and transposes of `source`."""

    source: Tensor
    views: tuple[prim.WindowOp | prim.TransposeOp, ...]
    """The last comes first."""

    @staticmethod
    def of(x: Tensor) -> Windows:
        views: list[prim.WindowOp | prim.TransposeOp] = []
        while isinstance(op := x.value.owner, prim.WindowOp | prim.TransposeOp):
            views.append(op)
            x = x.builder.tensor(op.input)
        return Windows(x, tuple(views))

    @property
    def overlap(self) -> Size:
        """In how many windows an element lies, at most."""
        shapes = self.source.builder.shapes
        windows = (op for op in self.views if isinstance(op, prim.WindowOp))
        spans = (
            (op.resolve(shapes, op.shape).data, op.resolve(shapes, op.steps).data) for op in windows
        )
        return product(ceildiv(size, stride) for (_, size), (stride, _) in spans)

    def source_axis(self, axis: int) -> int | None:
        """The axis of `source` that reaches `axis` whole, if there is one."""
        for op in self.views:
            axes = op.axis_map(self.source.builder.shapes)
            if not axes.carries(label := axes.results[0][axis]):
                return None
            axis = axes.position(label)
        return axis

    def again(self, x: Tensor) -> Tensor:
        """The same views of `x`."""
        for op in reversed(self.views):
            (x,) = x.builder.rebuild(op, input=x)
        return x
