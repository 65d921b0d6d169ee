"""Packed sequences: the valid steps of every row, time first, with the number of rows at each step.

Both parts remember what they were made from. A layer takes that, so unless something else reads
the packed data, the ops that pack it are dead.
"""

from dataclasses import dataclass

from xdsl.dialects.builtin import i64

from rnnc.dialects import prim
from rnnc.dialects.builder import Tensor
from rnnc.dialects.builder.tensor import Operand
from rnnc.dialects.symbolic import Size, maximum, product
from rnnc.frontends.operations.indexing import as_rows
from rnnc.frontends.torch.table import Call, torch_op
from rnnc.support.errors import CompileError


@dataclass(frozen=True)
class BatchSizes(Tensor):
    """The `batch_sizes` of a packed sequence."""

    lengths: Tensor
    valid: Tensor
    """(steps, batch): whether a row has that step."""
    total: Size

    @staticmethod
    def of(tensor: Tensor) -> "BatchSizes":
        if not isinstance(tensor, BatchSizes):
            raise CompileError(
                "a packed sequence must be made by pack_padded_sequence in the module"
            )
        return tensor

    def pack(self, padded: Tensor) -> "PackedData":
        data = as_rows(padded, 2).take(self._valid_first().take(self.builder.iota(self.total)))
        return PackedData(self.builder, data.value, padded, self)

    def unpack(self, data: Tensor) -> Tensor:
        """(steps, batch, ...), with any values past the length of a row."""
        if isinstance(data, PackedData) and data.batch_sizes is self:
            return data.padded
        places = self.builder.op(prim.ArgsortOp, self._valid_first())
        return data.take(self.builder.minimum(places, self.total - 1).reshape(*self.valid.shape))

    def _valid_first(self) -> Tensor:
        return self.builder.op(prim.ArgsortOp, as_rows(self.valid, 2), descending=True)


@dataclass(frozen=True)
class PackedData(Tensor):
    """The `data` of a packed sequence."""

    padded: Tensor
    batch_sizes: BatchSizes


@torch_op("aten", "_pack_padded_sequence")
def pack_padded_sequence(call: Call, x: Tensor, lengths: Tensor, batch_first: bool) -> list[Tensor]:
    if (recorded := call.node.results[1]) is None or recorded.element != i64:
        # PyTorch's own rule for this op gives both results a wrong type.
        raise CompileError("a module that packs sequences must be passed to rnnc.from_torch")
    b, x = call.b, x.move_axis(1, 0) if batch_first else x
    steps, batch = x.shape[:2]
    b.require_equal(product(lengths.shape), batch, "{} lengths are given for {} rows")
    lengths = lengths.reshape(batch)
    shortest, longest, total = (lengths.reduce(kind).items()[0] for kind in ("min", "max", "sum"))
    message = "lengths must be in [1, {}], the number of steps, but they span [{}, {}]"
    b.require((shortest - 1, steps - longest), message, steps, shortest, longest)
    # A size that is plainly not negative needs no check, which would keep a dead op alive.
    valid, used = (b.iota(size)[:, None] < lengths for size in (steps, maximum(longest, 0)))
    counts = used.astype(i64).reduce("sum", [1])
    batch_sizes = BatchSizes(b, counts.value, lengths, valid, maximum(total, 0))
    return [batch_sizes.pack(x), batch_sizes]


@torch_op("aten", "_pad_packed_sequence", ignores=("batch",))
def pad_packed_sequence(
    call: Call,
    data: Tensor,
    batch_sizes: Tensor,
    batch_first: bool,
    padding_value: Operand,
    total_length: Size,
) -> list[Tensor]:
    """Only the stand-in has `batch`, which `batch_sizes` knows too."""
    b, sizes = call.b, BatchSizes.of(batch_sizes)
    y, fill = sizes.unpack(data), call.tensor(padding_value, data.element)
    y = b.where(sizes.valid[(..., *[None] * (y.rank - 2))], y, fill)
    if total_length not in (y.shape[0], sizes.shape[0]):
        extra = maximum(total_length - y.shape[0], 0)
        y = b.concat([y, fill.broadcast_to((extra, *y.shape[1:]))], 0)
    y = y.narrow(0, 0, total_length)
    return [y.move_axis(0, 1) if batch_first else y, sizes.lengths]
