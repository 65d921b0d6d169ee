"""Operating systems: the end of a triple, in the spellings of GCC, Clang and rustc."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class System:
    name: str
    spellings: Mapping[str, str]
    """A pattern for what follows the vendor, and what LLVM is told in place of both.

    The first is the default. LLVM ends the process on some other triples.
    """
    object_format: Literal["ELF", "COFF", "Mach-O"] = "ELF"
    has_libraries: bool = True

    @property
    def default(self) -> str:
        return next(iter(self.spellings.values()))

    def read(self, words: str) -> str | None:
        """LLVM's words for these, which follow the architecture in a triple."""
        for pattern, template in self.spellings.items():
            if match := re.fullmatch(rf"(?:(?!linux|windows)\w*-)??(?:{pattern})", words, re.ASCII):
                return match.expand(template)
        return None


_MINOR = r"(?:\.\d{1,5}){0,2}"

LINUX = System(
    "Linux",
    {"linux(?:-gnu)?": "unknown-linux-gnu", "linux-(musl|uclibc|ohos)": r"unknown-linux-\1"},
)
ANDROID = System("Android", {r"linux-android\d{0,2}": "unknown-linux-android"})
UNIX = System(
    "Unix", {rf"(freebsd|netbsd|openbsd|dragonfly|solaris)(?:\d\d?{_MINOR})?": r"unknown-\1"}
)
WINDOWS = System(
    "Windows",
    {
        rf"win32|windows(?:-msvc(?:\d\d?{_MINOR})?)?": "pc-windows-msvc",
        "mingw32|windows-gnu(?:llvm)?": "w64-windows-gnu",
        "cygwin|msys|windows-cygnus": "pc-windows-cygnus",
    },
    "COFF",
)
MACOS = System("macOS", {rf"(darwin|macosx?)([1-9]\d{_MINOR})?": r"apple-\1\2"}, "Mach-O")
IOS = System(
    "iOS",
    {
        rf"ios([1-9]\d?{_MINOR})?(-simulator|-macabi)?": r"apple-ios\1\2",
        "ios-sim": "apple-ios-simulator",
    },
    "Mach-O",
)
BARE = System("bare metal", {"none|(?:none-)?elf": "unknown-none-elf"}, has_libraries=False)
DESKTOPS_AND_PHONES = (LINUX, ANDROID, UNIX, WINDOWS, MACOS, IOS)
