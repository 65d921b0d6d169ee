"""Holds the importer to the samples of PyTorch's own `op_db`, interpreted: `make torch-ops`.

Each op's samples are exported as one module, and one by one only if that fails. A refusal is
counted; a wrong value or a crash that `DIFFERENCES` does not explain is a failure.
"""

import argparse
import re
import sys
import warnings
from collections import Counter
from itertools import islice

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils import _pytree as pytree

import rnnc
from tests.frontends.torch.eager import as_real, assert_close

DIFFERENCES = {
    r"(new_)?empty.* .*": "PyTorch's values are arbitrary",
    "((arg)?sort|topk|kthvalue|median) torch.(int64|bool)": "equal elements keep their order",
    "item torch.bool": "a Python bool is the int64 0 or 1",
    "masked_select .*": "PyTorch's export bounds the count by the operands before they broadcast",
}
"""By op and type. Each is in the table of differences of docs/guide/pytorch.md."""
_NUMBERS = {float: torch.float64, complex: torch.complex128}


class Samples(torch.nn.Module):
    def __init__(self, op, samples):
        super().__init__()
        calls = [((s.input, *s.args), s.kwargs) for s in samples]
        leaves, structure = pytree.tree_flatten(calls)
        self.tensors = [x for x in leaves if torch.is_tensor(x)]

        def forward(tensors, _):
            given = iter(tensors)
            filled = [next(given) if torch.is_tensor(x) else x for x in leaves]
            return [op(*args, **named) for args, named in pytree.tree_unflatten(filled, structure)]

        self.forward = forward


def verdict(op, samples):
    """`right`, `refused`, `wrong` or `crashed`, and the reason."""
    model = Samples(op, samples)
    try:
        expected = pytree.tree_leaves(model([x.clone() for x in model.tensors], None))
    except RuntimeError as error:
        return "needs its own storage", str(error)
    try:
        module = rnnc.from_torch(model, (model.tensors, None))
        inputs = {f"tensors_{i}": as_real(x) for i, x in enumerate(model.tensors)}
        outputs = rnnc.interpret(module, inputs)
    except rnnc.CompileError as error:
        return "refused", str(error)
    except Exception as error:
        return "crashed", repr(error)
    try:
        for found, wanted in zip(outputs, [y for y in expected if y is not None], strict=True):
            wanted = as_real(torch.as_tensor(wanted, dtype=_NUMBERS.get(type(wanted))).detach())
            assert_close(found, wanted)
    except (AssertionError, ValueError) as error:
        return "wrong", str(error)
    return "right", ""


def verdicts(info, dtype, count):
    """With each sample that has one of its own."""
    torch.manual_seed(0)
    samples = list(info.sample_inputs("cpu", dtype))
    samples = list(islice(samples, 0, None, -(-len(samples) // count) or 1))
    if not samples:
        return []
    kind, reason = verdict(info.op, samples)
    is_lacking = reason.startswith("unsupported ops") and verdict(info.op, samples[:1])[1] == reason
    if kind == "right" or is_lacking:
        return [(kind, reason, None)] * len(samples)
    return [(*verdict(info.op, [sample]), sample) for sample in samples]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default=".*", help="the ops, as a regular expression")
    parser.add_argument("--samples", type=int, default=1000, help="the most for each op and type")
    parser.add_argument("--types", default="float32,int64,bool,complex64")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    total = Counter()
    for info in (info for info in op_db if re.fullmatch(args.pattern, info.full_name)):
        for dtype in (getattr(torch, name) for name in args.types.split(",")):
            is_known = any(re.fullmatch(case, f"{info.full_name} {dtype}") for case in DIFFERENCES)
            found = verdicts(info, dtype, args.samples) if info.supports_dtype(dtype, "cpu") else []
            found = [
                ("known" if is_known and k in ("wrong", "crashed") else k, *rest)
                for k, *rest in found
            ]
            counts = Counter(kind for kind, *_ in found)
            total += counts
            for kind, (reason, sample) in {k: rest for k, *rest in found if k != "right"}.items():
                shown = f" <- {sample.summary()}" if sample and kind != "refused" else ""
                line = f"{info.full_name} {dtype}: {counts[kind]} of {len(found)} {kind}"
                print(f"{line}: {' '.join(reason.split())[:200]}{shown[:300]}", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in total.most_common()))
    return total["wrong"] + total["crashed"] > 0


if __name__ == "__main__":
    sys.exit(main())
