"""Writes the table of ops and the count of conformance cases into docs/guide/onnx.md."""

import re
from collections import defaultdict
from pathlib import Path

import onnx
import onnxruntime

from rnnc.frontends.onnx.table import ENTRIES
from tests.frontends.onnx.conformance import qualifying_cases

PAGE = Path(__file__).parents[3] / "docs" / "guide" / "onnx.md"


def table():
    groups = defaultdict(list)
    for (domain, op_type), entry in sorted(ENTRIES.items()):
        groups[entry.__module__.rpartition(".")[2]].append(f"*{op_type}*" if domain else op_type)
    rows = [f"| `{module}.py` | {', '.join(groups[module])} |" for module in sorted(groups)]
    return "\n".join(["| In `frontends/onnx/ops/` | Ops |", "|---|---|", *rows])


def count():
    return (
        f"These {len(ENTRIES)} ops pass all {len(qualifying_cases()):,} qualifying cases of "
        f"ONNX {onnx.__version__} (with ONNX Runtime {onnxruntime.__version__})."
    )


if __name__ == "__main__":
    text = f"-->\n{table()}\n\n{count()}\n<!-- End."
    PAGE.write_text(re.sub(r"(?s)-->\n.*?<!-- End\.", text, PAGE.read_text("utf-8")), "utf-8")
