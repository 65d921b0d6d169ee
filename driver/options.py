"""The options of a compilation as the caller gave them, which is all that the cache needs."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rnnc.build import Native, Watch
    from rnnc.pipeline.pipeline import Pipeline
    from rnnc.schedules import Schedules


@dataclass(frozen=True)
class Options:
    pipeline: Pipeline | str | None
    cpu: str | None
    threads: int
    allow_list: str | os.PathLike[str] | None
    warn: Callable[[str], None]
    watch: Watch | None = None
    quantize: str | None = None
    schedule: Schedules | str | os.PathLike[str] | None = None

    def backend(self) -> Native:
        """Reads and checks the options, which imports the compiler."""
        from rnnc.allowlist.reader import AllowList
        from rnnc.build import Native
        from rnnc.pipeline.pipeline import Pipeline
        from rnnc.schedules import Schedules

        listed = None if self.allow_list is None else AllowList.read(self.allow_list)
        if listed is not None and listed.note is not None:
            self.warn(listed.note)
        pipeline = None if self.pipeline is None else Pipeline.of(self.pipeline)
        if self.quantize is not None:
            pipeline = (pipeline or Pipeline.default()).quantizing(self.quantize)
        schedules = None if self.schedule is None else Schedules.of(self.schedule)
        return Native(pipeline, self.cpu, self.watch, listed, self.threads, schedules=schedules)
