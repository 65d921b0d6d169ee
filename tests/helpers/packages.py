"""A module of the current folder, as an installed plug-in."""

import os
import subprocess
import sys
from pathlib import Path


def with_installed(module, *words):
    """Run `rnnc WORDS` in a process that finds `module` by its entry point."""
    metadata = Path(f"{module}-1.0.dist-info")
    metadata.mkdir(exist_ok=True)
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[rnnc.plugins]\n{module} = {module}\n")
    command = [Path(sys.executable).with_name("rnnc"), *words]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": "."}, check=True)
