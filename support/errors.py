"""The errors that users see. Any other exception is a bug in rnnc."""

from xdsl.dialects.builtin import LocationAttr

from rnnc.support.locations import describe


class Error(Exception):
    """A model or an input was refused."""

    def __init__(self, message: str, location: LocationAttr | None = None):
        where = "" if location is None else describe(location)
        super().__init__(f"{where}: {message}" if where else message)
        self.message = message
        self.location = location


class CompileError(Error):
    """A model cannot be loaded or compiled."""


class RunError(Error):
    """A model refused the inputs of one call, and is still usable."""
