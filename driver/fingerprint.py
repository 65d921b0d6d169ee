"""What compiled code depends on in this process: the compiler, its plug-ins and the machine.

None of it is imported to be hashed.
"""

import hashlib
import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec

from rnnc import IMPORTED_AT
from rnnc.support import plugins
from rnnc.targets import Target

FOLDERS = (
    "support",
    "targets",
    "dialects",
    "interpreters",
    "rewrites",
    "lowering",
    "backend",
    "runtime",
    "frontends",
)
_LIBRARY = re.compile(r"(xdsl|llvmlite|numpy|ml_dtypes|onnx|torch)-.*-info")


def plugin_packages() -> list[str]:
    """The top-level packages and modules of the installed plug-ins."""
    names: set[str] = set()
    for entry in plugins.installed():
        listed = entry.dist.read_text("top_level.txt") if entry.dist else None
        names.update((entry.module.partition(".")[0], *(listed or "").split()))
    return sorted(name for name in names if name.isidentifier())


def _files() -> dict[str, str]:
    """The path of each of our files and of the plug-ins', by a name that is not this machine's."""
    files: dict[str, str] = {}
    for package in ("rnnc", *(f"rnnc.{folder}" for folder in FOLDERS), *plugin_packages()):
        if (spec := find_spec(package)) is None:
            continue
        if spec.origin is not None and not spec.submodule_search_locations:
            files[package] = spec.origin
        for root in spec.submodule_search_locations or ():
            for folder, inner, names in os.walk(root):
                skipped = ("__pycache__", *((*FOLDERS, "tools") if package == "rnnc" else ()))
                inner[:] = [name for name in inner if name not in skipped and name[0] != "."]
                prefix = package + folder.removeprefix(root)
                files |= {f"{prefix}/{x}": f"{folder}/{x}" for x in names if x[0] != "."}
    return files


def _libraries() -> Iterator[str]:
    """Their names and versions. `importlib.metadata` would parse each one's whole description."""
    for folder in sys.path:
        with suppress(OSError):
            yield from sorted(filter(_LIBRARY.fullmatch, os.listdir(folder)))


def _digest() -> str:
    entries = [(x.group, x.name, x.value, x.dist and x.dist.version) for x in plugins.installed()]
    facts = sys.version, list(dict.fromkeys(_libraries())), entries, Target.host()
    digest = hashlib.sha256(repr(facts).encode())
    for name, path in sorted(_files().items()):
        with suppress(OSError), open(path, "rb", buffering=0) as file:
            content = file.read()
            digest.update(f"{name!r} {len(content)}".encode() + content)
    return digest.hexdigest()


FINGERPRINT = _digest()


def is_current() -> bool:
    """Whether the files are still what this process runs. If not, it must store nothing."""
    with suppress(OSError):
        # A module may have been imported, and then edited, before the fingerprint was taken.
        times = [os.stat(path).st_mtime for path in _files().values()]
        return not any(IMPORTED_AT <= x <= time.time() for x in times) and _digest() == FINGERPRINT
    return False
