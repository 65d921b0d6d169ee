"""The LLVM type of each type of the loops level."""

from functools import cache
from typing import cast

from xdsl.dialects import llvm
from xdsl.dialects.builtin import (
    IndexType,
    IntegerType,
    MemRefType,
    NoneAttr,
    Signedness,
    VectorType,
    f32,
    f64,
    i1,
    i8,
    i64,
)
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from rnnc.dialects.elements import is_narrow_float
from rnnc.dialects.vec import lane_type, lanes_of, vector_type
from rnnc.support.caching import cached_by_identity

POINTER = llvm.LLVMPointerType()


class UnsupportedError(Exception):
    """Why an op cannot be converted. The walk adds the op's name and location."""


@cached_by_identity
@cache
def llvm_type(type: Attribute) -> Attribute:
    """A buffer is a bare pointer, an index has 64 bits, and a narrow float is held as its bits."""
    if type in (f32, f64):
        return type
    if is_narrow_float(type):
        return IntegerType(bits_of(type))
    if isinstance(type, IndexType):
        return i64
    if isa(type, IntegerType) and type.signedness.data == Signedness.SIGNLESS:
        return type
    if isa(type, VectorType) and type.get_num_dims() == 1 and not type.get_num_scalable_dims():
        return vector_type(llvm_type(type.element_type), type.get_shape()[0])
    if isa(type, MemRefType) and type.get_num_dims() == 1 and isinstance(type.layout, NoneAttr):
        return POINTER
    raise UnsupportedError(f"the loops level has no type {type}")


def type_with_index(type: Attribute, index: Attribute) -> Attribute:
    """`llvm_type`, where an index is of the integer type `index`."""
    converted = llvm_type(type)
    if index is i64 or not isinstance(lane_type(type), IndexType):
        return converted
    return with_element(converted, index)


@cached_by_identity
def memory_type(buffer: Attribute) -> Attribute:
    """The LLVM type of one element in the memory of a buffer. A boolean takes a byte."""
    element = cast(MemRefType[Attribute], buffer).element_type
    if isinstance(element, VectorType | MemRefType):
        raise UnsupportedError(f"a buffer holds scalars, found {buffer}")
    return i8 if element == i1 else llvm_type(element)


def with_element(type: Attribute, element: Attribute) -> Attribute:
    """`element` in as many lanes as `type` has."""
    return vector_type(element, lanes_of(type))


@cached_by_identity
def bits_of(type: Attribute) -> int:
    """The width of one lane of an LLVM number type."""
    return cast(IntegerType, lane_type(type)).bitwidth


@cached_by_identity
def mangled(type: Attribute) -> str:
    """How the name of an intrinsic spells `type`: `v8f32`."""
    if (lanes := lanes_of(type)) is not None:
        return f"v{lanes}{mangled(lane_type(type))}"
    return "p0" if type == POINTER else str(type)
