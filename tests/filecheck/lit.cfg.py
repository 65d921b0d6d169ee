"""`lit tests/filecheck` runs these files, or any one of them."""

import os
import sysconfig
from pathlib import Path

import lit.formats

config = globals()["config"]
config.name = "rnnc"
config.suffixes = [".mlir"]
config.excludes = ["Inputs"]
config.test_format = lit.formats.ShTest()
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(Path(__file__).parents[2] / "build" / "lit")
config.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
config.environment["RNNC_CACHE_DIR"] = os.path.join(config.test_exec_root, "cache")
# lit leaves `not` to a program of LLVM's wherever it stands in a pipeline.
config.substitutions.append((r"\bnot (?=rnnc)", """sh -c '! "$@"' sh """))
