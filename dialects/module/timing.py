"""How the steps of a derived stream tile the whole sequences.

    rnnc.timing = {inputs = [{name = "x", axis = 1, frames = 4}],
                   outputs = [{name = "y", axis = 1, frames = 2, delay = 3}]}

The keys are the fields of `Timing` and `Timed`.
"""

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, IntegerAttr, ModuleOp, StringAttr, i64
from xdsl.ir import Attribute
from xdsl.utils.hints import isa

from rnnc.dialects.module.convention import Timed, Timing
from rnnc.support.errors import CompileError

TIMING = "rnnc.timing"


def timing_of(module: ModuleOp) -> Timing | None:
    if (attribute := module.attributes.get(TIMING)) is None:
        return None
    lists = dict(attribute.data) if isinstance(attribute, DictionaryAttr) else {}
    inputs, outputs = (lists.pop(key, None) for key in ("inputs", "outputs"))
    if lists or not (
        isa(inputs, ArrayAttr[DictionaryAttr]) and isa(outputs, ArrayAttr[DictionaryAttr])
    ):
        raise CompileError(f"{TIMING}: (C1) expected the lists inputs and outputs", module.location)
    return Timing(
        tuple(_read(dict(entry.data), module) for entry in inputs),
        tuple(_read(dict(entry.data), module) for entry in outputs),
    )


def _read(fields: dict[str, Attribute], module: ModuleOp) -> Timed:
    name = fields.pop("name", None)
    numbers = {key: x.value.data for key, x in fields.items() if isa(x, IntegerAttr)}
    if not (
        isinstance(name, StringAttr)
        and numbers.keys() == fields.keys()
        and numbers.keys() - {"delay"} == {"axis", "frames"}
    ):
        raise CompileError(
            f"{TIMING}: (C1) an entry has the string name and the integers axis and frames, "
            "and may have the integer delay",
            module.location,
        )
    return Timed(name.data, **numbers)


def set_timing(module: ModuleOp, timing: Timing) -> None:
    module.attributes[TIMING] = DictionaryAttr(
        {
            "inputs": ArrayAttr(map(_as_attribute, timing.inputs)),
            "outputs": ArrayAttr(map(_as_attribute, timing.outputs)),
        }
    )


def _as_attribute(timed: Timed) -> DictionaryAttr:
    numbers = {"axis": timed.axis, "frames": timed.frames}
    numbers |= {"delay": timed.delay} if timed.delay else {}
    integers = {key: IntegerAttr(number, i64) for key, number in numbers.items()}
    return DictionaryAttr({"name": StringAttr(timed.name), **integers})
