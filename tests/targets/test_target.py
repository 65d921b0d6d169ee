import pytest

from rnnc.support.errors import CompileError
from rnnc.targets import Target


@pytest.mark.parametrize(
    ("cpu", "lanes", "registers"),
    [
        ("x86-64", 4, 16),
        ("sandybridge", 8, 16),
        ("haswell", 8, 16),
        ("skylake-avx512", 16, 32),
        ("cortex-a72", 4, 32),
        ("cortex-m4", 1, 32),
    ],
)
def test_vector_units(cpu, lanes, registers):
    target = Target.named(cpu)
    assert (target.lanes(4), target.vector_registers) == (lanes, registers)


def test_a_triple_gives_the_least_cpu_of_its_architecture():
    assert Target.named(None, "x86_64-linux-musl").cpu == "x86-64"
    assert Target.named(None, "thumbv7em-none-eabihf").cpu == "cortex-m4"


@pytest.mark.parametrize(
    ("printed", "normalized"),
    [
        # By `gcc -dumpmachine`.
        ("x86_64-linux-gnu", "x86_64-unknown-linux-gnu"),
        ("x86_64-pc-linux-gnu", "x86_64-unknown-linux-gnu"),
        ("x86_64-redhat-linux", "x86_64-unknown-linux-gnu"),
        ("x86_64-conda_cos6-linux-gnu", "x86_64-unknown-linux-gnu"),
        ("x86_64-alpine-linux-musl", "x86_64-unknown-linux-musl"),
        ("x86_64-w64-mingw32", "x86_64-w64-windows-gnu"),
        ("x86_64-pc-cygwin", "x86_64-pc-windows-cygnus"),
        ("x86_64-portbld-freebsd13.2", "x86_64-unknown-freebsd"),
        ("x86_64--netbsd", "x86_64-unknown-netbsd"),
        ("x86_64-elf", "x86_64-unknown-none-elf"),
        ("aarch64-none-linux-gnu", "aarch64-unknown-linux-gnu"),
        ("aarch64-none-elf", "aarch64-unknown-none-elf"),
        ("aarch64-apple-darwin23", "aarch64-apple-darwin23"),
        ("arm-none-eabi", "thumbv7em-unknown-none-eabi"),
        ("arm-none-unknown-eabi", "thumbv7em-unknown-none-eabi"),
        ("thumbv7em-none-unknown-eabihf", "thumbv7em-unknown-none-eabihf"),
        ("x86_64-w64-mingw32ucrt", "x86_64-w64-windows-gnu"),
        ("arm-zephyr-eabi", "thumbv7em-unknown-none-eabi"),
        # By `clang -dumpmachine`.
        ("x86_64-w64-windows-gnu", "x86_64-w64-windows-gnu"),
        ("x86_64-pc-windows-msvc19.38.33130", "x86_64-pc-windows-msvc"),
        ("x86_64-apple-macosx10.15.0", "x86_64-apple-macosx10.15.0"),
        ("amd64-unknown-openbsd7.4", "x86_64-unknown-openbsd"),
        ("arm64-apple-macos14", "aarch64-apple-macos14"),
        ("arm64-apple-darwin23.1.0", "aarch64-apple-darwin23.1.0"),
        ("arm64-apple-ios17.0-simulator", "aarch64-apple-ios17.0-simulator"),
        ("aarch64-none-linux-android21", "aarch64-unknown-linux-android"),
        ("armv7em-unknown-none-eabihf", "thumbv7em-unknown-none-eabihf"),
        # By `rustc --print target-list`.
        ("x86_64-pc-windows-gnullvm", "x86_64-w64-windows-gnu"),
        ("x86_64-win7-windows-msvc", "x86_64-pc-windows-msvc"),
        ("aarch64-apple-darwin", "aarch64-apple-darwin"),
        ("aarch64-apple-ios-sim", "aarch64-apple-ios-simulator"),
        ("aarch64-unknown-none", "aarch64-unknown-none-elf"),
        ("thumbv7em-none-eabihf", "thumbv7em-unknown-none-eabihf"),
    ],
)
def test_triples_as_compilers_print_them(printed, normalized):
    assert Target.named(None, printed).triple == Target.named(None, normalized).triple == normalized


def test_what_runs_on_the_host():
    assert Target.named(None) == Target.host()
    assert Target.named(None, Target.host().triple).runs_on_host()
    assert not Target.named("cortex-m4").runs_on_host()


@pytest.mark.parametrize(
    ("cpu", "triple", "message"),
    [
        ("haswel", None, "unknown CPU 'haswel'; did you mean 'haswell'"),
        ("6502", None, "unknown CPU '6502': expected one of .* x86-64, "),
        (None, "vax-dec-ultrix", "unknown target 'vax-dec-ultrix'"),
        (None, 'x86_64-"\n', "unknown target"),
        (None, "x86_64-unknown-linux-goff", "unknown target"),
        (None, "x86_64-linux-gnux32", "unknown target"),
        (None, "x86_64-windows-elf", "unknown target"),
        (None, "aarch64-unknown-none-softfloat", "unknown target"),
        (None, "arm64-apple-macos14.0.256", "unknown target"),
        (None, "arm-linux-gnueabihf", "expected a triple such as thumbv7em-unknown-none-eabihf$"),
        ("cortex-a9", "aarch64-linux-gnu", "did you mean 'cortex-a"),
        ("haswell", "aarch64-linux-gnu", "the CPU 'haswell' is x86_64"),
    ],
)
def test_refusals(cpu, triple, message):
    with pytest.raises(CompileError, match=message):
        Target.named(cpu, triple)
