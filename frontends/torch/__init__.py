"""The PyTorch importer. `table` says how an op is added.

Only `bridge` and `export` need PyTorch itself, so they are not imported here.
"""

from rnnc.frontends.torch.importer import import_program

__all__ = ["import_program"]
