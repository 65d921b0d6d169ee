import re

import numpy as np
import pytest
from xdsl.dialects import math

from rnnc.backend.machine import assembly, llvm_ir
from rnnc.support.locations import in_file, named
from tests.lowering.native import lowered


def gate(location, cpu="haswell", lanes=8):
    def body(e, x):
        e.location = location
        with e.each(1024, step=lanes, name="time") as t:
            forget = e.apply(math.TanhOp, e.load(x, t, lanes) * 2.0 + 1.0).named("forget_gate")
            e.store(forget, x, t)

    module = lowered(body, [np.float32], cpu)
    main = module.ops.first
    main.linkage = type(main.linkage)("external")
    return module


def instructions(text):
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    return [re.sub(r"\.L\w+", "", line) for line in lines if re.match(r"[a-z]\w*\s", line)]


def test_values_and_blocks_are_named_from_source_and_role():
    text = llvm_ir(gate(named("/enc/lstm_0")))
    assert "enc.lstm0.time.body:" in text
    assert "%enc.lstm0.forget_gate = call <8 x float> @rnnc.tanh.v8f32" in text
    assert "%enc.lstm0.forget_gate.fmul = fmul" in text
    assert "%tanh.numerator = " in text
    assert all(name.startswith(("enc.lstm0.", "tanh.")) for name in re.findall(r"%(\S+) = ", text))
    assert "%tanh.numerator.i = " in llvm_ir(gate(named("/enc/lstm_0")), optimized=True)


def test_names_and_debug_lines_change_no_instruction():
    plain = instructions(assembly(gate(None)))
    hostile = 'a"\n}\ndefine void @injected() {*/ é\\'
    assert "@injected" not in llvm_ir(gate(named(hostile)))
    assert instructions(assembly(gate(named(hostile)))) == plain
    with_lines = assembly(gate(in_file(hostile, 12, 3)), debug=True)
    assert re.search(r"\.loc\s+1 12 3", with_lines)
    assert instructions(with_lines) == plain


@pytest.mark.parametrize(
    ("cpu", "lanes", "division"),
    [
        ("x86-64", 4, r"\bdivps\s+%xmm"),
        ("haswell", 8, r"vdivps\s+%ymm"),
        ("skylake-avx512", 16, r"vdivps\s+%zmm"),
        ("cortex-a72", 4, r"fdiv\s+v\d+\.4s"),
        ("cortex-m4", 1, r"vdiv\.f32"),
    ],
)
def test_tanh_is_one_division_at_full_width_and_calls_nothing(cpu, lanes, division):
    text = assembly(gate(None, cpu, lanes))
    assert len(re.findall(division, text)) == 1
    assert not re.search(r"\b(callq?|bl)\s", text)
