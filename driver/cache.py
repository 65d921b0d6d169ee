"""Builds through the cache on disk. A model that is found there imports neither xDSL nor onnx.

An entry's key is a hash of the process's fingerprint, the options, the model's own file and the
case. Only reading the model tells which other files it needs, so the entry lists those.
"""

from __future__ import annotations

import hashlib
import os
import pickle
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from rnnc import fingerprint
from rnnc.cache_entries import read_entry, write_entry
from rnnc.support.registry import has_users_entries

if TYPE_CHECKING:
    from rnnc.build import Built, CaseBuild, Program
    from rnnc.frontends.case import Case, Needs
    from rnnc.options import Options
    from rnnc.pipeline.pipeline import Pipeline
    from rnnc.sources import ModelLike


def built(model: ModelLike, options: Options, case: Case, use_cache: bool) -> Built:
    subject = _subject(model, options) if use_cache else None
    folder = Path(model).parent if isinstance(model, str | os.PathLike) else Path()
    if subject is not None and (entry := read_entry(_key(subject, case))) is not None:
        result, others, note = entry
        if others == _digests(folder, others):
            if note is not None:
                options.warn(note)
            return result

    from rnnc.build import build
    from rnnc.sources import source_of

    backend = options.backend()
    if subject is None or not _is_covered(backend.pipeline):
        return build(model, backend, case)
    files = map(Path, source_of(model).other_files())
    others = _digests(folder, [_name_in(folder, file) for file in files])
    result = build(model, backend, case, partial(_CachedCases, (subject, others)))
    if _subject(model, options) == subject and _digests(folder, others) == others:
        _store(
            _key(subject, case), (result, others, backend.allow_list and backend.allow_list.note)
        )
    return result


class _CachedCases:
    """The cases of a model that compiles on first call, when its files may be gone.

    So it is stored with its source, which stays pickled until a case is not in the cache.
    """

    def __init__(self, subject: object, build: CaseBuild | bytes):
        self._subject = subject
        self._build = build

    def __reduce__(self) -> tuple[object, ...]:
        build = self._build
        return _CachedCases, (
            self._subject,
            build if isinstance(build, bytes) else pickle.dumps(build),
        )

    def __call__(self, case: Case) -> Program | Needs:
        key = _key(self._subject, case)
        if has_users_entries() or (result := read_entry(key)) is None:
            build = self._build
            self._build = build = pickle.loads(build) if isinstance(build, bytes) else build
            _store(key, result := build(case))
        return result


def _store(key: str, value: object) -> None:
    # Reading the model may have imported a user's dialect, with its decompositions.
    if not has_users_entries() and fingerprint.is_current():
        write_entry(key, value)


def _key(subject: object, case: Case) -> str:
    shapes = sorted((name, list(shape)) for name, shape in case.shapes.items())
    values = sorted((name, x.dtype.name, x.shape, x.tobytes()) for name, x in case.values.items())
    stream = list(case.state.items()), list(case.time_axes.items()), case.chunk
    parts = fingerprint.FINGERPRINT, subject, shapes, values, stream
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def _subject(model: Any, options: Options) -> object:
    """All that tells this model and these options from others; `None` if nothing can."""
    pipeline, allow_list = options.pipeline, options.allow_list
    if options.watch is not None or has_users_entries() or not _is_covered(pipeline):
        return None
    if isinstance(model, str | os.PathLike):
        path = Path(cast(str, model))
        # Other formats put the path in locations, and so in the messages of compiled code.
        name = path.suffixes if path.suffix in (".onnx", ".pt2") else str(path)
        content = _file_digest(path)
    elif type(model).__name__ == "ModelProto":
        name = None
        content = hashlib.sha256(model.SerializeToString(deterministic=True)).hexdigest()
    else:
        return None
    listed = _file_digest(allow_list) if isinstance(allow_list, str | os.PathLike) else None
    if content is None or (listed is None) != (allow_list is None):
        return None
    schedule = options.schedule
    is_file = isinstance(schedule, str | os.PathLike)
    if (scheduled := _file_digest(cast(str, schedule)) if is_file else str(schedule)) is None:
        return None
    plain = options.cpu, options.threads, options.quantize
    passes = None if pipeline is None else str(pipeline)
    return name, content, passes, str(allow_list), listed, scheduled, *plain


def _is_covered(pipeline: Pipeline | str | None) -> bool:
    """Whether the fingerprint covers all the passes. Text is only stored once it has passed."""
    if pipeline is None or isinstance(pipeline, str):
        return True
    from rnnc.pipeline.pipeline import Pipeline

    packages = ("xdsl", *fingerprint.plugin_packages())
    for step in Pipeline.of(pipeline):
        if (package := type(step).__module__.partition(".")[0]) == "rnnc":
            continue
        if package not in packages:
            return False
        # An option may name a file, of PDL patterns for one.
        options = (x for values in step.spec().parameters.values() for x in values)
        if any(isinstance(x, str) and os.path.exists(x) for x in options):
            return False
    return True


def _name_in(folder: Path, file: Path) -> str:
    return str(file.relative_to(folder) if file.is_relative_to(folder) else file.absolute())


def _digests(folder: Path, names: Iterable[str]) -> dict[str, str | None]:
    return {name: _file_digest(folder / name) for name in names}


def _file_digest(path: str | os.PathLike[str]) -> str | None:
    """`None` also for a pipe, which can be read only once."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return None
