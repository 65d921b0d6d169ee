"""Operating systems: the end of a triple, in the spellings of GCC, Clang and rustc."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class System:
    spellings: Mapping[str, str]
    """A pattern for what follows the vendor, and what LLVM is told in place of both.

    The first is the default. LLVM ends the process on some other triples.
    """
    link_arguments: Sequence[str] | None = ("-shared", "-lm")
    """Those with which a C compiler makes a library that exports `{symbol}`, if there are any."""
    needs: Sequence[str] = ()
    """The extensions in whose registers it passes arguments."""
    clock: int | None = None
    """What `clock_gettime` takes for a clock that counts nanoseconds and never goes back."""

    @property
    def default(self) -> str:
        return next(iter(self.spellings.values()))

    def read(self, words: str) -> str | None:
        """LLVM's words for these, which follow the architecture in a triple."""
        for pattern, template in self.spellings.items():
            if match := re.fullmatch(rf"(?:(?!linux|windows)\w*-)??(?:{pattern})", words, re.ASCII):
                return match.expand(template)
        return None


_VERSION = r"[\d.]*"
_MINOR = r"(?:\.\d\d?){0,2}"
_APPLE_DEVICES = "ios|tvos|watchos|visionos|xros"

LINUX = System(
    {
        f"linux{_VERSION}(?:-gnu{_VERSION})?": "unknown-linux-gnu",
        f"linux{_VERSION}-(musl|uclibc|ohos)": r"unknown-linux-\1",
    },
    clock=1,  # CLOCK_MONOTONIC
)
BARE = System({"none|(?:none-)?elf": "unknown-none-elf"}, link_arguments=None)
HOSTED = (
    LINUX,
    System({f"linux-android{_VERSION}": "unknown-linux-android"}, clock=LINUX.clock),
    *(
        System({name + _VERSION: f"unknown-{name}"})
        for name in ("freebsd", "netbsd", "openbsd", "dragonfly", "fuchsia", "haiku")
    ),
    System({f"illumos|solaris{_VERSION}": "pc-solaris"}),
    System(
        {f"win32|windows(?:-msvc{_VERSION})?": "pc-windows-msvc"},
        link_arguments=["-shared", "-Wl,-export:{symbol}"],
    ),
    System({"mingw32(?:ucrt)?|windows-gnu(?:llvm)?": "w64-windows-gnu"}),
    System({"cygwin|msys|windows-cygnus": "pc-windows-cygnus"}),
    # Only here does the version reach the object file. The clock is CLOCK_UPTIME_RAW, since
    # CLOCK_MONOTONIC counts whole microseconds.
    System({rf"(darwin|macosx?)([1-9]\d{_MINOR})?": r"apple-\1\2"}, clock=8),
    System(
        {
            rf"({_APPLE_DEVICES})(\d\d?{_MINOR})?(-simulator|-macabi)?": r"apple-\1\2\3",
            f"({_APPLE_DEVICES})-sim": r"apple-\1-simulator",
        },
    ),
)
"""The operating systems of 64-bit machines."""
