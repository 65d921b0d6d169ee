"""A bug at each level. Every pass is a function of the module, and states no contract."""

from xdsl.dialects import arith, func, llvm, memref, scf, vector
from xdsl.dialects.builtin import BoolAttr, DenseArrayBase, StringAttr, TensorType, f64, i32
from xdsl.passes import ModulePass
from xdsl.rewriter import InsertPoint, Rewriter

from rnnc.dialects import buffer, kernel, nn, prim, rnn
from rnnc.dialects.size_syntax import SizesAttr
from rnnc.extend import register_pass
from rnnc.lowering.emitter import Emitter


def planted(*kinds):
    """Makes a pass that calls the function on each op of these classes."""

    def register(function):
        def apply(self, ctx, module):
            for op in [op for op in module.walk() if isinstance(op, kinds)]:
                function(op)

        name = function.__name__.replace("_", "-")
        register_pass(type(name, (ModulePass,), {"name": name, "apply": apply}))

    return register


def shift(op, position, amount):
    e = Emitter(InsertPoint.before(op))
    op.operands[position] = (e.value(op.operands[position]) + amount).ssa


def renamed(op, kind):
    Rewriter.replace_op(op, kind.create(operands=op.operands, result_types=op.result_types))


@planted(rnn.SimpleOp, rnn.GruOp, rnn.LstmOp)
def flip_layer(op):
    if op.direction.data == "forward":
        op.direction = StringAttr("reverse")


@planted(nn.PadOp)
def pad_with_zeros(op):
    op.mode = StringAttr("constant")


@planted(prim.ScanOp)
def scan_backwards(op):
    op.reverse = BoolAttr.from_bool(True)


@planted(prim.SigmoidOp)
def widen_result(op):
    Rewriter.replace_value_with_new_type(op.result, TensorType(f64, op.result.type.shape))


@planted(prim.SigmoidOp)
def tanh_in_kernels(op):
    if isinstance(op.parent_op(), kernel.FusedOp):
        renamed(op, prim.TanhOp)


@planted(buffer.AllocOp)
def short_buffer(op):
    *outer, last = op.shape.data or (1,)
    if op.publish is None and isinstance(last, int) and last > 1:
        op.shape = SizesAttr((*outer, last - 1))


@planted(kernel.LaunchOp)
def drop_sigmoid_kernel(op):
    if any(isinstance(inner, prim.SigmoidOp) for inner in op.body.walk()):
        Rewriter.erase_op(op)


@planted(memref.ViewOp)
def share_rooms(op):
    """Every dynamic buffer lies where the first does."""
    calls = (x for x in op.parent.ops if isinstance(x, func.CallOp) and x.results)
    if isinstance(op.byte_shift.owner, func.CallOp):
        op.operands[1] = next(calls).results[0]


@planted(vector.StoreOp, vector.MaskedStoreOp)
def store_one_further(op):
    shift(op, 2 if isinstance(op, vector.StoreOp) else 1, 1)


@planted(vector.LoadOp, vector.MaskedLoadOp)
def load_one_earlier(op):
    shift(op, 1, -1)


@planted(vector.LoadOp, vector.MaskedLoadOp)
def write_back(op):
    """Harmless to the numbers, but inputs and weights may lie in read-only memory."""
    e = Emitter(InsertPoint.after(op))
    e.store(e.lane(op.results[0], 0), *op.operands[:2])


@planted(scf.ForOp)
def skip_last_step(op):
    if op.body.block.args[0].name_hint == "time":
        shift(op, 1, -1)


@planted(scf.ForOp)
def never_advance(op):
    if op.body.block.args[0].name_hint == "time":
        shift(op, 2, -1)


@planted(arith.SubfOp)
def add_for_subtract(op):
    renamed(op, arith.AddfOp)


@planted(llvm.FSubOp)
def add_in_llvm(op):
    Rewriter.replace_op(op, llvm.FAddOp(*op.operands))


@planted(llvm.FSubOp)
def trap_in_llvm(op):
    segments = DenseArrayBase.from_list(i32, [0, 0])
    properties = {"intrin": StringAttr("llvm.trap"), "operandSegmentSizes": segments}
    Rewriter.insert_op(llvm.CallIntrinsicOp.create(properties=properties), InsertPoint.before(op))


@planted(scf.IndexSwitchOp)
def idle(op):
    raise AssertionError("no program of rnnc's has this op")
