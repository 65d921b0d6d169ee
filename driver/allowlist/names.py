"""What an allow-list can name: each composite, and each `prim` op that computes.

The names come from the dialects and the registries, so none can be implemented and unlisted.
"""

from xdsl.ir import Operation

from rnnc.dialects import prim
from rnnc.dialects.prim.elementwise import ADDED_OPS
from rnnc.dialects.prim.views import ViewOp
from rnnc.rewrites.claims import registered_claims
from rnnc.rewrites.decompose.registry import composite_names

# Views become layouts, constants data, and the others index arithmetic.
_FREE = (ViewOp, prim.ConstantOp, prim.DimOp, prim.ItemOp, prim.CheckOp, prim.YieldOp)


def _short_name(kind: type[Operation]) -> str:
    # A Shape op soon becomes the one primitive of its decomposition, and keeps its name.
    return "shape" if kind is prim.SizesOp else kind.name.partition(".")[2]


def primitive_names() -> dict[type[Operation], str]:
    own = {op: _short_name(op) for op in prim.Prim.operations if not issubclass(op, _FREE)}
    return own | {op: name for name, op in ADDED_OPS.items()}


def free_primitives() -> set[str]:
    """The names of the `prim` ops that need not be listed."""
    return {_short_name(op) for op in prim.Prim.operations if issubclass(op, _FREE)}


def listed_composites() -> set[str]:
    return composite_names() | claimed_composites()


def claimed_composites() -> set[str]:
    """The composites that may be built otherwise than from their decomposition."""
    return {claim.composite for claim in registered_claims()}


def all_names() -> set[str]:
    return listed_composites() | set(primitive_names().values())
