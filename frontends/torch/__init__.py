"""The PyTorch importer. `table` says how an op is added.

`export` traces a module, and `reader` makes a `Program` of the trace. They need PyTorch itself, so
they are not imported here.
"""

from rnnc.frontends.torch.importer import import_program

__all__ = ["import_program"]
