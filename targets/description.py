"""What the file of an architecture says, and the tables in which it says it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rnnc.support.errors import CompileError
from rnnc.support.registry import Table
from rnnc.targets.systems import BARE, LINUX, System

Ability = Literal[
    "convert-f16",  # Between float16 and float32.
    "round",  # A float to an integral one.
    "nan-extrema",  # The maximum or minimum, which is NaN if either operand is.
    "masked-load",  # Of elements of 32 bits or more.
    "masked-store",
]
"""What one fast instruction does. Without it, the lowering gets by with several."""


@dataclass(frozen=True)
class DotProduct:
    """Instructions that compute a `vec.dot` of one kind exactly."""

    kind: str
    lanes: int
    lines: Sequence[str]
    """LLVM IR that computes `%result` from `%total`, `%x` and `%w`.

    `{i32}` stands for their type, and `{i16}` and `{i8}` for vectors of as many bytes.
    """

    @property
    def symbol(self) -> str:
        return f"{self.kind}.x{self.lanes}"

    @property
    def text(self) -> str:
        types = {f"i{bits}": f"<{self.lanes * 32 // bits} x i{bits}>" for bits in (8, 16, 32)}
        types |= {"i32": "i32"} if self.lanes == 1 else {}
        return "".join(f"  {x.format(**types)}\n" for x in (*self.lines, "ret {i32} %result"))


def dot_by_halves(intrinsic: str) -> DotProduct:
    """The even bytes and the odd ones, each widened to 16 bits where they lie.

    The intrinsic adds up each pair of products of 16-bit lanes.
    """
    lines: list[str] = []
    for v in "xw":
        lines += [
            f"%{v}.pairs = bitcast {{i32}} %{v} to {{i16}}",
            f"%{v}.high = shl {{i16}} %{v}.pairs, splat (i16 8)",
            f"%{v}.even = ashr {{i16}} %{v}.high, splat (i16 8)",
            f"%{v}.odd = ashr {{i16}} %{v}.pairs, splat (i16 8)",
        ]
    lines += [
        f"%even = call {{i32}} @llvm.{intrinsic}({{i16}} %x.even, {{i16}} %w.even)",
        f"%odd = call {{i32}} @llvm.{intrinsic}({{i16}} %x.odd, {{i16}} %w.odd)",
        "%all = add {i32} %even, %odd",
        "%result = add {i32} %total, %all",
    ]
    return DotProduct("dot.i8", 4, lines)


@dataclass(frozen=True)
class Extension:
    """Instructions that a CPU may have or lack."""

    name: str
    """LLVM's name of the feature."""
    needs: Sequence[str] = ()
    """The extensions that LLVM turns on with this one. They are listed before it."""
    abilities: Sequence[Ability] = ()
    vector_bytes: int = 0
    registers: int = 0
    """How many hold a vector, or else a float."""
    attributes: Sequence[str] = ()
    """Those that LLVM needs on a function to make full use of the extension."""
    dot_products: Sequence[DotProduct] = ()
    """A later one is preferred, as is one of a later extension."""
    abi: str = ""
    """The calling convention of a CPU that has it, if that is not the architecture's."""


@dataclass(frozen=True)
class Architecture:
    name: str
    """The first word of LLVM's triple."""
    baseline: str
    """The least CPU. Every other has its extensions."""
    extensions: Sequence[Extension]
    """Code uses no others, whatever the host has."""
    aliases: Sequence[str] = ()
    """What other compilers write for `name`."""
    systems: Sequence[System] = (LINUX, BARE)
    """The default is the first whose needs the CPU meets."""
    tunes_only_described: bool = False
    """Whether a CPU that no description names is tuned for as the baseline."""
    tunes_by_cpu: bool = False
    """Whether LLVM ignores `tune-cpu` here, and so is told the CPU itself, not the baseline.
    `extensions` must then list all that it would infer from a CPU's name."""
    relocation: Literal["pic", "static"] = "pic"
    code_model: str = "small"
    abi: str = ""
    """LLVM's name for the calling convention, where the triple does not imply it."""
    flush_denormals: Sequence[str] = ()
    """Lines of LLVM IR that enter the default float mode, but with denormals flushed to zero."""
    restore_float_mode: Sequence[str] = ()
    spin_wait: str = ""
    """A line of LLVM IR that tells the core that it is waiting for another."""
    default_cpus: Mapping[str, str] = field(default_factory=dict[str, str])
    """The CPU that a triple alone stands for, by its first word, where it is not the baseline.
    Each word is an alias, and the entry of `name` serves the other aliases."""
    family: Sequence[str] = ()
    """First words that mean this architecture only beside one of its CPUs."""
    marks: Sequence[str] = ()
    """The features by which LLVM tells its CPUs from the others of the same back end."""
    spelt_extensions: Callable[[str], Sequence[str] | None] = lambda _: None
    """Those that a name spells out, as `rv32imac` does. Such a name is a CPU."""

    def default_triple(self, extensions: Iterable[str] = ()) -> str:
        offered = set(extensions)
        system = next(x for x in self.systems if offered.issuperset(x.needs))
        return f"{self.name}-{system.default}"

    def implied(self, names: Iterable[str]) -> set[str]:
        """These extensions, and all that they need."""
        found = set(names)
        for extension in reversed(self.extensions):
            if extension.name in found:
                found.update(extension.needs)
        if unknown := found - {extension.name for extension in self.extensions}:
            raise CompileError(f"{self.name} has no extension {min(unknown)!r}")
        return found


@dataclass(frozen=True)
class Cpu:
    extensions: Sequence[str]
    l1_bytes: int
    l2_bytes: int
    tuning: str


ARCHITECTURES = Table[str, Architecture]("rnnc.targets")
CPUS = Table[tuple[str, str], Cpu]("rnnc.targets")
"""By the names of the architecture and of the CPU."""


def register_architecture(architecture: Architecture) -> None:
    """Make an architecture known to `--target`. Its baseline needs a `register_cpu` too."""
    ARCHITECTURES.add(architecture.name, architecture)


def register_cpu(
    architecture: str,
    *names: str,
    extensions: Sequence[str] = (),
    l1_kib: int = 32,
    l2_kib: int = 256,
    tune_for: str | None = None,
) -> None:
    """Make CPUs known to `--cpu`. If LLVM does not know them, `tune_for` names one that it does."""
    for name in names:
        cpu = Cpu(extensions, l1_kib << 10, l2_kib << 10, tune_for or name)
        CPUS.add((architecture, name), cpu)
