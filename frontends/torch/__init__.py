"""The PyTorch importer. `table` says how an op is added.

`bridge` and `export` make a `Program`. They need PyTorch itself, so they are not imported here.
"""

from rnnc.frontends.torch.importer import import_program

__all__ = ["import_program"]
