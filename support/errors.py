"""The errors that users see. Any other exception is a bug in rnnc."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xdsl.dialects.builtin import LocationAttr


class Error(Exception):
    """A model or an input was refused."""

    def __init__(self, message: str, location: LocationAttr | None = None):
        where = ""
        if location is not None:
            # A model that comes from the cache has no locations, and must not import xDSL.
            from rnnc.support.locations import describe

            where = describe(location)
        super().__init__(f"{where}: {message}" if where else message)
        self.message = message
        self.location = location


class CompileError(Error):
    """A model cannot be loaded or compiled."""


class RunError(Error):
    """A model refused the inputs of one call, and is still usable."""
