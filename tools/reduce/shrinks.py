"""The same ops on smaller tensors and plainer numbers. Not every result is a valid program."""

from collections.abc import Callable, Iterator
from typing import cast

import numpy as np
from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.rewriter import Rewriter

from rnnc.dialects import prim
from rnnc.dialects.elements import (
    declared_shape,
    element_type,
    is_tensor,
    tensor_type,
    to_array,
    to_attribute,
)
from rnnc.dialects.module.entry import entry_function
from rnnc.dialects.size_syntax import HoldsSizes
from rnnc.dialects.tensor_op import TensorOp, TypeContext
from rnnc.support.arrays import Array
from rnnc.support.regions import blocks_of
from rnnc.tools.workbench.trial import Example


def sizes_in(example: Example) -> list[int]:
    """The sizes above 1, largest first."""
    shapes = [declared_shape(x) for op in example.module.walk() for x in op.results]
    shapes += [array.shape for array in example.arrays]
    return sorted({size for shape in shapes for size in shape if size and size > 1}, reverse=True)


def shrunk(example: Example, old: int, new: int, multiples: bool, from_end: bool) -> Example:
    """With the size `new` for `old`, and if `multiples`, `4 * new` for `4 * old` and so on.

    An array keeps its first elements, or its last if `from_end`.
    """

    def resize(size: int) -> int:
        return size // old * new if size == old or (multiples and size % old == 0) else size

    def crop(array: Array) -> Array:
        kept = (slice(n - resize(n), n) if from_end else slice(resize(n)) for n in array.shape)
        cropped = np.asarray(array[tuple(kept)])
        # Integers may be indices, or sizes themselves.
        if array.dtype.kind == "i":
            return np.where(cropped == old, new, np.fmod(cropped, np.int64(new))).astype(
                array.dtype
            )
        return cropped

    module = example.module.clone()
    for symbol in module.ops:
        _resize(symbol, resize, crop)
    return Example(module, [crop(array) for array in example.arrays])


def _resize(op: Operation, resize: Callable[[int], int], crop: Callable[[Array], Array]) -> None:
    def retype(value: SSAValue) -> None:
        if is_tensor(value):
            shape = [size and resize(size) for size in declared_shape(value)]
            Rewriter.replace_value_with_new_type(value, tensor_type(element_type(value), shape))

    for block in blocks_of(op):
        for argument in block.args:
            retype(argument)
        for inner in block.ops:
            _resize(inner, resize, crop)
    for name, value in op.properties.items():
        if isinstance(value, HoldsSizes):
            sizes = value.map_sizes(lambda size: resize(size) if isinstance(size, int) else size)
            op.properties[name] = cast(Attribute, sizes)
    if isinstance(op, prim.ConstantOp):
        op.value = to_attribute(crop(to_array(op.value)))
    if isinstance(op, TensorOp) and not op.regions:
        # A sum of sizes, such as that of a concat, follows from the op's rule.
        for result, inferred in zip(op.results, op.infer(TypeContext()), strict=True):
            if is_tensor(result):
                pairs = zip(declared_shape(result), inferred.shape, strict=True)
                shape = [a and (b if isinstance(b, int) else resize(a)) for a, b in pairs]
                Rewriter.replace_value_with_new_type(result, tensor_type(inferred.element, shape))
    else:
        for result in op.results:
            retype(result)
    if isinstance(op, func.FuncOp) and op.body.blocks:
        op.update_function_type()


def simpler(example: Example) -> Iterator[Example]:
    """With static inputs, with no attributes on the module, and with fewer digits."""
    module = example.module.clone()
    function = entry_function(module)
    for argument, array in zip(function.args, example.arrays, strict=True):
        type = tensor_type(element_type(argument), array.shape)
        Rewriter.replace_value_with_new_type(argument, type)
    function.update_function_type()
    if function.function_type != entry_function(example.module).function_type:
        yield Example(module, example.arrays)
    if example.module.attributes:
        yield Example(ModuleOp(example.module.body.clone()), example.arrays)
    for digits in (1, 3):
        rounded = [_rounded(array, digits) for array in example.arrays]
        if all(a.tobytes() == b.tobytes() for a, b in zip(rounded, example.arrays, strict=True)):
            return
        yield Example(example.module, rounded)


def _rounded(array: Array, digits: int) -> Array:
    if array.dtype.kind != "f":
        return array
    with np.errstate(all="ignore"):
        return np.asarray(array.astype(np.float64).round(digits)).astype(array.dtype)
