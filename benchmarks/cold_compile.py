"""Print the processor seconds and the peak bytes of one compilation, imports apart.

It is run as a script by `compiling.py`, also with an older release.
"""

import importlib
import json
import pkgutil
import re
import sys
import time
from pathlib import Path

import rnnc

_UNUSED = ("rnnc.frontends", "rnnc.tools")


def import_all(package):
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        if found.name not in _UNUSED:
            module = importlib.import_module(found.name)
            if found.ispkg:
                import_all(module)


def resident_bytes(field):
    """`getrusage` would count the peak of the process that started this one."""
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])


if __name__ == "__main__":
    for name in ("", ".dialects", ".rewrites", ".lowering", ".runtime", ".frontends.onnx"):
        import_all(importlib.import_module(f"rnnc{name}"))
    start, before = time.process_time(), resident_bytes("VmRSS")
    rnnc.compile(sys.argv[1], json.loads(sys.argv[2]), cache=False)
    print(time.process_time() - start, resident_bytes("VmHWM") - before)
