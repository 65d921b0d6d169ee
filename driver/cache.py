"""Keeps compiled models on disk, in `$RNNC_CACHE_DIR` or the user's cache folder.

An entry is an `.npz` file, so its checksums find damage. Its name is a hash of all that the code
depends on: the model, its external data, the case, the options, the CPU and our own source.
"""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import numpy as np

from rnnc.build import Built, Native, build
from rnnc.dialects.elements import Array
from rnnc.runtime.executable import Convention, Executable
from rnnc.runtime.interface import Interface
from rnnc.runtime.jit import MachineCode, NativeFunction
from rnnc.sources import Case, Needs, Source
from rnnc.support import plugins
from rnnc.support.archives import read_arrays, write_arrays
from rnnc.support.errors import Error
from rnnc.support.files import DRAFT_PREFIX
from rnnc.support.registry import has_users_entries
from rnnc.targets import Target

MAX_BYTES = 2 << 30
"""Beyond this, the entries that were used longest ago are removed."""

_FOLDERS = (
    "support",
    "targets",
    "dialects",
    "interpreters",
    "rewrites",
    "lowering",
    "backend",
    "frontends",
    "runtime",
)
_LIBRARIES = ("xdsl", "llvmlite", "numpy", "onnx")
_SUFFIX = ".rnnc.npz"
_ABANDONED_SECONDS = 3600
"""A draft of an entry that is this old was left by a process that was killed."""


def cache_folder() -> Path:
    if chosen := os.environ.get("RNNC_CACHE_DIR"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "rnnc"


def _digest(parts: list[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def source_files(package: str) -> Iterator[tuple[str, Path]]:
    """The name and the file of each module under the folder of `package`."""
    for folder in map(Path, import_module(package).__path__):
        for path in sorted(folder.rglob("*.py")):
            parts = path.relative_to(folder).with_suffix("").parts
            yield ".".join((package, *parts)).removesuffix(".__init__"), path


def compiler_digest() -> str:
    """A hash of our source files as they are now."""
    packages = ["rnnc", *(f"rnnc.{folder}" for folder in _FOLDERS)]
    files = {name: path for package in packages for name, path in source_files(package)}
    return _digest([name.encode() + path.read_bytes() for name, path in sorted(files.items())])


# What this process runs. Once the files differ from it, nothing that it compiles is stored.
_RUNNING_COMPILER = compiler_digest()
_VERSIONS = [version(library) for library in _LIBRARIES]


def _is_cacheable(backend: Native) -> bool:
    """Whether the key covers all the code that `backend` runs, and no one watches it run."""
    for step in backend.pipeline or ():
        package = type(step).__module__.partition(".")[0]
        # The options of xDSL's passes may name files, of PDL patterns for one.
        if package != "rnnc" and (package != "xdsl" or step.spec().parameters):
            return False
    return backend.watch is None and not (has_users_entries() or plugins.installed())


class CachedBuild:
    """Builds through the cache. A cache that cannot be read or written only costs time."""

    def __init__(self, source: Source, backend: Native):
        self._source = source
        self._backend = backend
        self._model_digest = self._digest_model()

    def __call__(self, case: Case) -> Built:
        if self._model_digest is None or not _is_cacheable(self._backend):
            return build(self._source, self._backend, case)
        path = cache_folder() / (self._key(case) + _SUFFIX)
        with suppress(Error, OSError, LookupError, ValueError, TypeError):
            built = _decode(read_arrays(path))
            with suppress(OSError):
                os.utime(path)
            if isinstance(built.result, Needs):
                # Later calls will compile from the model, whose file may be gone by then.
                self._source.interface()
            return built

        built = build(self._source, self._backend, case)
        with suppress(Error, OSError):
            digests = self._digest_model(), compiler_digest()
            # Reading the model may have imported a user's dialect, with its decompositions.
            if digests == (self._model_digest, _RUNNING_COMPILER) and not (
                has_users_entries() or plugins.installed()
            ):
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_arrays(path, _encode(built))
                _trim(path.parent)
        return built

    def _digest_model(self) -> str | None:
        contents = self._source.contents()
        return None if contents is None else _digest(contents)

    def _key(self, case: Case) -> str:
        pipeline, kernels = self._backend.pipeline, self._backend.kernels
        parts = (
            _RUNNING_COMPILER,
            _VERSIONS,
            type(self._source).__name__,
            self._model_digest,
            sorted((name, list(shape)) for name, shape in case.shapes.items()),
            sorted((name, x.dtype.name, x.shape, x.tobytes()) for name, x in case.values.items()),
            None if pipeline is None else str(pipeline),
            None if kernels is None else sorted(kernels.enabled),
            self._backend.cpu,
            self._backend.threads,
            Target.host(),
        )
        return _digest([repr(parts).encode()])


def _encode(built: Built) -> dict[str, Array]:
    fields: dict[str, object] = {"declared": asdict(built.declared)}
    contents: dict[str, bytes | Array] = {}
    if isinstance(result := built.result, Needs):
        fields["needs"] = asdict(result)
    elif isinstance(result, Executable):
        fields["convention"] = asdict(result.convention)
        code = result.native.code
        fields |= {"target": asdict(code.target), "symbols": list(code.weights)}
        contents["code"] = code.image
        contents |= {f"weight{i}": data for i, data in enumerate(code.weights.values())}
    contents["fields"] = json.dumps(fields).encode()
    return {name: np.frombuffer(data, np.uint8) for name, data in contents.items()}


def _decode(arrays: dict[str, Array]) -> Built:
    fields = json.loads(arrays["fields"].tobytes())
    declared = Interface.from_json(fields["declared"])
    if (needs := fields.get("needs")) is not None:
        sizes = [(name, axis) for name, axis in needs["sizes"]]
        return Built(declared, Needs(sizes, needs["values"], needs["reason"]))
    target = Target(**fields["target"])
    weights = {symbol: arrays[f"weight{i}"] for i, symbol in enumerate(fields["symbols"])}
    native = NativeFunction(MachineCode(target, arrays["code"].tobytes(), weights))
    return Built(declared, Executable(native, Convention.from_json(fields["convention"])))


def _trim(folder: Path) -> None:
    for draft in folder.glob(f"{DRAFT_PREFIX}*"):
        if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
            draft.unlink(missing_ok=True)
    entries = [(path.stat(), path) for path in folder.glob(f"*{_SUFFIX}")]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime_ns):
        total += status.st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
