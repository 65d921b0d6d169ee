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
        ("cortex-m55", 4, 8),
        ("rv64gcv", 4, 32),
    ],
)
def test_vector_units(cpu, lanes, registers):
    target = Target.named(cpu)
    assert (target.lanes(4), target.vector_registers) == (lanes, registers)


@pytest.mark.parametrize(
    ("triple", "cpu", "bits"),
    [
        ("x86_64-linux-musl", "x86-64", 64),
        ("thumbv7em-none-eabihf", "cortex-m4", 32),
        ("arm-none-eabi", "cortex-m4", 32),
        ("thumbv6m-none-eabi", "cortex-m0", 32),
        ("riscv64-linux-gnu", "rv64gc", 64),
        ("riscv32imafc-unknown-none-elf", "rv32imafc", 32),
    ],
)
def test_a_triple_gives_a_cpu(triple, cpu, bits):
    target = Target.named(None, triple)
    assert (target.cpu, target.index_bits) == (cpu, bits)


@pytest.mark.parametrize(
    ("cpu", "triple", "normalized"),
    [
        ("cortex-m33", None, "thumbv8m.main-unknown-none-eabihf"),
        ("cortex-m4+nofp", None, "thumbv7em-unknown-none-eabi"),
        ("cortex-m0", "arm-none-eabi", "thumbv6m-unknown-none-eabi"),
        ("cortex-a53", "arm-linux-gnueabihf", "armv7-unknown-linux-gnueabihf"),
    ],
)
def test_a_cpu_settles_the_triple(cpu, triple, normalized):
    assert Target.named(cpu, triple).triple == normalized


@pytest.mark.parametrize(
    ("cpu", "architecture", "extensions"),
    [
        ("rv64imafdc", "riscv64", "m a c f d"),
        ("rv32imafdc_zicsr_zifencei", "riscv32", "m a c f d"),
        ("rv32imac_zba", "riscv32", "m a c zba"),
        ("rv32ic", "riscv32", "c"),
        ("rv64gcbv_zvl256b", "riscv64", "m a c zba zbb f d v zvl256b"),
        ("rv32imc_zve32x_zvl256b", "riscv32", "m c"),
        ("cortex-m7+nofp", "thumbv7em", "dsp"),
    ],
)
def test_cpus_as_gcc_spells_them(cpu, architecture, extensions):
    target = Target.named(cpu)
    assert (target.architecture.name, " ".join(target.extensions)) == (architecture, extensions)


@pytest.mark.full
@pytest.mark.parametrize(
    ("cpu", "architecture", "extensions"),
    [
        ("goldmont", "x86_64", "sse2 sse3 ssse3 sse4.1 sse4.2 popcnt"),
        ("cortex-a57", "aarch64", "fp-armv8 neon"),
        ("apple-m4", "aarch64", "fp-armv8 neon dotprod"),
        ("cortex-a5", "armv7", "neon fp16 vfp4"),
        ("sc300", "thumbv7m", ""),
        ("sifive-u74", "riscv64", "m a c f d"),
        ("spacemit-x60", "riscv64", "m a c zba zbb f d v zvl256b"),
        ("rp2350-hazard3", "riscv32", "m a c zba zbb"),
    ],
)
def test_llvm_tells_the_extensions_of_other_cpus(cpu, architecture, extensions):
    target = Target.named(cpu)
    assert (target.architecture.name, " ".join(target.extensions)) == (architecture, extensions)


@pytest.mark.full
@pytest.mark.parametrize("cpu", ["oryon-1", "ampere1b"])
def test_a_cpu_whose_timings_llvm_lacks_is_tuned_for_as_the_baseline(cpu):
    assert '"tune-cpu"="generic"' in Target.named(cpu).function_attributes
    assert '"tune-cpu"="apple-m1"' in Target.named("apple-m1").function_attributes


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
        ("arm-linux-gnueabihf", "armv7-unknown-linux-gnueabihf"),
        ("armv7-alpine-linux-musleabihf", "armv7-unknown-linux-musleabihf"),
        ("riscv64-linux-gnu", "riscv64-unknown-linux-gnu"),
        ("riscv32-esp-elf", "riscv32-unknown-none-elf"),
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


@pytest.mark.full
@pytest.mark.parametrize(
    ("cpu", "triple", "meant"),
    [
        ("goldmon", None, "goldmont"),
        ("sifive-u47", "riscv64-linux-gnu", "sifive-u74"),
        ("cortex-x11", "aarch64-linux-gnu", "cortex-x1"),
        # LLVM's back end has the Cortex-M55 too.
        ("cortex-m555", "armv7-linux-gnueabihf", "cortex-a"),
    ],
)
def test_a_suggestion_may_be_any_cpu_of_the_architecture_that_llvm_knows(cpu, triple, meant):
    with pytest.raises(CompileError, match=f"did you mean '{meant}"):
        Target.named(cpu, triple)


def test_what_runs_on_the_host():
    assert Target.named(None) == Target.named("native") == Target.host()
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
        (None, "armv7-linux-gnueabi", "expected a triple such as armv7-unknown-linux-gnueabihf$"),
        (None, "riscv32-linux-gnu", "expected a triple such as riscv32-unknown-none-elf$"),
        ("cortex-m3", "arm-none-eabihf", "lacks: its triple is thumbv7m-unknown-none-eabi$"),
        ("cortex m9", None, "unknown CPU 'cortex m9'"),
        ("cortex-m9", None, "did you mean 'cortex-m"),
        ("cortex-m5", "aarch64-linux-gnu", "did you mean 'cortex-a"),
        ("cortex-r5", None, "LLVM knows the CPU 'cortex-r5', but rnnc has no architecture for it"),
        ("mvp", "wasm32", "the CPU 'mvp', but it lacks what rnnc needs of wasm32: .*simd128$"),
        ("rv32imafdc", "riscv64-linux-gnu", "the CPU 'rv32imafdc' is riscv32"),
        ("haswell", "aarch64-linux-gnu", "the CPU 'haswell' is x86_64"),
    ],
)
def test_refusals(cpu, triple, message):
    with pytest.raises(CompileError, match=message):
        Target.named(cpu, triple)
