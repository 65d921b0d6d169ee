"""Fourier transforms, and the sum of overlapping frames. A complex tensor is two real ones."""

from collections.abc import Mapping, Sequence

from xdsl.dialects.builtin import BoolAttr, IndexType, TensorType
from xdsl.irdl import (
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_result_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import Pure

from rnnc.dialects.elements import element_type
from rnnc.dialects.nn.windows import Window
from rnnc.dialects.properties import Integer
from rnnc.dialects.shape_rules import SIZE_LIMIT, Inferred, Shape, ShapeContext
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.dialects.symbolic import Size
from rnnc.dialects.tensor_op import AxisMap, Label, Relation, TensorOp, Windowed, segments
from rnnc.dialects.tensor_op.operands import expect_floats, require_shape


@irdl_op_definition
class DFTOp(TensorOp):
    """`y[k] = sum(x[j] * exp(-2 pi i j k / n))` along `axis`, where `n` is `length`.

    `x` is `real + i * imaginary`, and the results are the two parts of `y`. With `inverse`, the
    exponent has the other sign and the sum is divided by `n`.

    With `onesided`, the signal is real and its spectrum has only the bins 0 to `n // 2`, of which
    the others are conjugates. The inverse then has one result, and does not read the imaginary
    part of a bin that is its own conjugate.

    (C1) The operands are floats of one type and shape.
    (C2) `0 <= axis < rank(real)`.
    (C3) `length` is one positive size.
    (C4) `axis` has `length` elements, or `length // 2 + 1` if it holds a one-sided spectrum.
    (C5) A signal whose one-sided spectrum is taken has no `imaginary`.
    """

    name = "nn.dft"

    real = operand_def(TensorType)
    imaginary = opt_operand_def(TensorType)
    sizes = var_operand_def(IndexType)
    axis = prop_def(Integer)
    length = prop_def(SizesAttr)
    inverse = prop_def(BoolAttr, default_value=BoolAttr.from_bool(False))
    onesided = prop_def(BoolAttr, default_value=BoolAttr.from_bool(False))
    real_result = result_def(TensorType)
    imaginary_result = opt_result_def(TensorType)

    irdl_options = segments()
    traits = traits_def(Pure())

    @property
    def gives_real(self) -> bool:
        return bool(self.inverse.value.data and self.onesided.value.data)

    def points(self, context: ShapeContext) -> Size:
        """`length`, as a size."""
        return self.resolve(context, self.length).data[0]

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element = expect_floats(context, "(C1)", self.real, self.imaginary)
        shape, axis = context.shape(self.real), self.axis.value.data
        require_shape(context, "(C1)", shape, imaginary=self.imaginary)
        context.expect_axes([axis], len(shape), "(C2)")
        context.expect(len(self.length.data) == 1, "(C3) length must be one size")
        n = self.points(context)
        context.require(n - 1, "(C3) the length of a transform must be positive, got {}", n)
        bins = n // 2 + 1 if self.onesided.value.data else n
        read, written = (bins, n) if self.inverse.value.data else (n, bins)
        context.same(shape[axis], read, "(C4) the axis has {} elements, but the transform reads {}")
        context.expect(
            self.imaginary is None or self.gives_real or not self.onesided.value.data,
            "(C5) only a real signal has a one-sided spectrum",
        )
        part = Inferred(element, (*shape[:axis], written, *shape[axis + 1 :]))
        return [part] if self.gives_real else [part, part]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axis, axes = self.axis.value.data, range(len(context.shape(self.real)))

        def properties(new: AxisMap, _: Shape) -> Mapping[str, object] | None:
            return {"axis": new.position(axis)} if len(set(new.tensors)) == 1 else None

        operands = [axes] * (1 + (self.imaginary is not None))
        return AxisMap(operands, [axes] * len(self.results), {axis: Relation.MIXED}, properties)


class ShortTimeOp(TensorOp):
    """Frames of the size of `window` start `stride` apart along a signal's last axis.

    A spectrum is (..., frames, bins). `onesided` is as in `nn.dft`.

    (C1) The operands are floats of one type, and `imaginary` has the shape of `real`.
    (C2) `window` is a vector that is not empty, and `stride` is positive.
    """

    real = operand_def(TensorType)
    window = operand_def(TensorType)
    imaginary = opt_operand_def(TensorType)
    stride = prop_def(Integer)
    onesided = prop_def(BoolAttr, default_value=BoolAttr.from_bool(False))
    real_result = result_def(TensorType)
    imaginary_result = opt_result_def(TensorType)

    traits = traits_def(Pure())

    def checked_frames(self, context: ShapeContext) -> tuple[Window, Size]:
        """States (C1) and (C2), and gives the frames and how many bins each has."""
        expect_floats(context, "(C1)", self.real, self.window, self.imaginary)
        require_shape(context, "(C1)", context.shape(self.real), imaginary=self.imaginary)
        shape, stride = context.shape(self.window), self.stride.value.data
        context.expect(len(shape) == 1, f"(C2) window must have rank 1, got {len(shape)}")
        context.require(shape[0] - 1, "(C2) window must not be empty")
        context.expect(0 < stride < SIZE_LIMIT, f"(C2) stride must be in [1, 2^48), got {stride}")
        return Window(shape[0], stride), shape[0] // 2 + 1 if self.onesided.value.data else shape[0]

    def map_of(
        self, read: Sequence[Label], written: Sequence[Label], time: Relation | Windowed
    ) -> AxisMap:
        """For parts with these labels, of which the last are `t` or `t` and `k`."""

        def properties(new: AxisMap, _: Shape) -> Mapping[str, object] | None:
            real, window, *imaginary = new.operands
            batch = real[: real.index("t")]
            wanted = [(*batch, *x[x.index("t") :]) for x in (read, written)]
            is_alike = [{real, *imaginary}, set(new.results)] == [{x} for x in wanted]
            return {} if is_alike and window == ("j",) else None

        operands = [read, "j", *[read] * (self.imaginary is not None)]
        relations = {"t": time, "k": Relation.MIXED}
        return AxisMap(operands, [written] * len(self.results), relations, properties)


@irdl_op_definition
class STFTOp(ShortTimeOp):
    """The `nn.dft` of each frame times `window`. Nothing is padded.

    (C3) The signal has an axis, which holds a frame.
    (C4) A signal whose one-sided spectrum is taken has no `imaginary`.
    """

    name = "nn.stft"

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        (frames, bins), shape = self.checked_frames(context), context.shape(self.real)
        context.expect(len(shape) > 0, "(C3) the signal must have an axis")
        message = "(C3) a frame of {} samples does not fit a signal of {}"
        context.require(frames.count(shape[-1]) - 1, message, frames.size, shape[-1])
        context.expect(
            self.imaginary is None or not self.onesided.value.data,
            "(C4) only a real signal has a one-sided spectrum",
        )
        return [Inferred(element_type(self.real), (*shape[:-1], frames.count(shape[-1]), bins))] * 2

    def axis_map(self, context: ShapeContext) -> AxisMap:
        batch, (size,) = range(len(context.shape(self.real)) - 1), context.shape(self.window)
        return self.map_of([*batch, "t"], [*batch, *"tk"], Windowed(size, self.stride.value.data))


@irdl_op_definition
class InverseSTFTOp(ShortTimeOp):
    """`overlap_add(window * inverse dft of each frame) / overlap_add(window * window)`.

    It undoes `nn.stft`, but for the samples that no window weighs, where it divides by zero.

    (C3) The spectrum has a frame, and the bins that go with `window`.
    """

    name = "nn.istft"

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        (frames, bins), shape = self.checked_frames(context), context.shape(self.real)
        context.expect(len(shape) > 1, "(C3) the spectrum must have frames and bins")
        context.require(shape[-2] - 1, "(C3) the spectrum has no frame")
        context.same(shape[-1], bins, "(C3) the spectrum has {} bins, but the window is for {}")
        part = Inferred(element_type(self.real), (*shape[:-2], frames.span(shape[-2])))
        return [part] if self.onesided.value.data else [part, part]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        batch = range(len(context.shape(self.real)) - 2)
        return self.map_of([*batch, *"tk"], [*batch, "t"], Relation.MIXED)


@irdl_op_definition
class OverlapAddOp(TensorOp):
    """From zeros on, `result[.., i * stride + j, ..] += input[.., i, j, ..]`.

    It is the transpose of `prim.window`: `i` counts frames along `axis`, and `j` their elements
    along the next axis.

    (C1) `input` holds floats.
    (C2) `axis` and `axis + 1` are axes of `input`.
    (C3) `stride` is positive, and so is the size of a frame.
    (C4) If there is no frame, `stride` is at most the size of one.
    """

    name = "nn.overlap_add"

    input = operand_def(TensorType)
    axis = prop_def(Integer)
    stride = prop_def(Integer)
    result = result_def(TensorType)

    traits = traits_def(Pure())

    def window(self, context: ShapeContext) -> Window:
        return Window(context.shape(self.input)[self.axis.value.data + 1], self.stride.value.data)

    def infer(self, context: ShapeContext) -> Sequence[Inferred]:
        element, shape = expect_floats(context, "(C1)", self.input), context.shape(self.input)
        axis = self.axis.value.data
        context.expect_axes([axis, axis + 1], len(shape), "(C2)")
        window = self.window(context)
        message = f"(C3) stride must be in [1, 2^48), got {window.stride}"
        context.expect(0 < window.stride < SIZE_LIMIT, message)
        context.require(window.size - 1, "(C3) a frame must not be empty")
        length = window.span(shape[axis])
        context.require(length, "(C4) the result would have {} elements", length)
        return [Inferred(element, (*shape[:axis], length, *shape[axis + 2 :]))]

    def axis_map(self, context: ShapeContext) -> AxisMap:
        axis, axes = self.axis.value.data, range(len(context.shape(self.input)) - 1)

        def properties(new: AxisMap, _: Shape) -> Mapping[str, object] | None:
            at, (result,) = new.position(axis), new.results
            is_alike = new.operands[0] == (*result[: at + 1], *result[at:])
            return {"axis": at} if is_alike else None

        return AxisMap([sorted([*axes, axis])], [axes], {axis: Relation.MIXED}, properties)
