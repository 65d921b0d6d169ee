import pytest

from rnnc.support.errors import CompileError
from rnnc.support.target import Target


@pytest.mark.parametrize(
    ("cpu", "lanes", "registers", "has_fma"),
    [
        ("x86-64", 4, 16, False),
        ("sandybridge", 8, 16, False),
        ("haswell", 8, 16, True),
        ("skylake-avx512", 16, 32, True),
        ("cortex-a72", 4, 32, True),
        ("cortex-m4", 1, 32, True),
    ],
)
def test_vector_units(cpu, lanes, registers, has_fma):
    target = Target.named(cpu)
    assert (target.lanes(4), target.vector_registers, target.has_fma) == (lanes, registers, has_fma)


def test_a_triple_gives_the_least_cpu_of_its_architecture():
    assert Target.named(None, "x86_64-linux-musl").cpu == "x86-64"
    assert Target.named(None, "thumbv7em-none-eabihf").cpu == "cortex-m4"


def test_a_triple_gets_a_vendor():
    assert Target.named("cortex-m4").triple == "thumbv7em-unknown-none-eabihf"
    assert Target.named(None, "arm64-apple-darwin23.1").triple == "aarch64-apple-darwin23.1"


def test_what_runs_on_the_host():
    assert Target.named(None) == Target.host()
    assert Target.named(None, Target.host().triple).runs_on_host()
    assert not Target.named("cortex-m4").runs_on_host()


@pytest.mark.parametrize(
    ("cpu", "triple", "message"),
    [
        ("haswel", None, "unknown CPU 'haswel'; did you mean 'haswell'"),
        ("6502", None, "unknown CPU '6502': expected one of x86-64, "),
        (None, "vax-dec-ultrix", "unknown target 'vax-dec-ultrix'"),
        (None, 'x86_64-"\n', "unknown target"),
        (None, "x86_64-unknown-linux-goff", "unknown target"),
        ("haswell", "aarch64-linux-gnu", "the CPU 'haswell' is x86_64"),
    ],
)
def test_refusals(cpu, triple, message):
    with pytest.raises(CompileError, match=message):
        Target.named(cpu, triple)
