"""A page that shows what each pass did to a model."""

from rnnc.tools.explore.page import page
from rnnc.tools.explore.trace import Trace

__all__ = ["Trace", "page"]
