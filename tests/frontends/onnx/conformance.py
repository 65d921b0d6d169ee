"""Runs the cases of ONNX's backend node suite that rnnc must pass: `make conformance`.

A case qualifies if it uses only ops of the table, on tensors of supported types, and ONNX Runtime
passes it. So do the recurrent cases with the batch first, which ONNX Runtime refuses.
"""

import argparse
import re
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context

import numpy as np
import onnx
from onnx.backend.test.loader import load_model_tests
from onnx.backend.test.runner import Runner

import rnnc
from rnnc import onnx_backend
from rnnc.frontends.onnx.ordering import initializers, subgraphs
from rnnc.frontends.onnx.table import ENTRIES
from tests.frontends.onnx.graphs import run_in_onnxruntime

_INTEGERS = [f"{sign}INT{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64)]
_NAMES = ["FLOAT", "DOUBLE", "FLOAT16", "BFLOAT16", "BOOL", *_INTEGERS]
TYPES = set(map(onnx.TensorProto.DataType.Value, _NAMES))


def _is_in_scope(graph):
    ports = (*graph.input, *graph.output)
    return all(
        port.type.WhichOneof("value") is None or port.type.tensor_type.elem_type in TYPES
        for port in ports
    ) and all(
        (node.domain, node.op_type) in ENTRIES and all(map(_is_in_scope, subgraphs(node)))
        for node in graph.node
    )


@cache
def cases_in_scope():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        cases = load_model_tests(kind="node")
    return [case for case in cases if _is_in_scope(case.model.graph)]


def _array(value):
    is_proto = isinstance(value, onnx.TensorProto)
    return onnx.numpy_helper.to_array(value) if is_proto else np.asarray(value)


def _check(case, run):
    graph = case.model.graph
    names = [value.name for value in graph.input if value.name not in initializers(graph)]
    for inputs, expected in case.data_sets:
        outputs = run(case.model, dict(zip(names, map(_array, inputs), strict=True)))
        Runner.assert_similar_outputs(list(map(_array, expected)), outputs, case.rtol, case.atol)


def run_compiled(model, inputs):
    return list(onnx_backend.run_model(model, inputs))


def failure(case, run):
    """What goes wrong, or `None`."""
    try:
        _check(case, run)
    except rnnc.Error as error:
        return f"refused: {error}"
    except Exception as error:
        return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
    return None


def qualifies(case):
    return case.name.endswith("_batchwise") or failure(case, run_in_onnxruntime) is None


@cache
def qualifying_cases():
    return list(filter(qualifies, cases_in_scope()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only cases whose name matches")
    parser.add_argument("--interpret", action="store_true", help="use the interpreter")
    parser.add_argument("--all", action="store_true", help="also cases that ONNX Runtime fails")
    parser.add_argument("--jobs", type=int, help="processes; one for each core by default")
    arguments = parser.parse_args()
    cases = [case for case in cases_in_scope() if re.search(arguments.pattern, case.name)]
    cases = [case for case in cases if arguments.all or qualifies(case)]
    check = partial(failure, run=rnnc.interpret if arguments.interpret else run_compiled)
    failed = 0
    with ProcessPoolExecutor(arguments.jobs, get_context("spawn")) as pool:
        for case, problem in zip(cases, pool.map(check, cases, chunksize=8), strict=True):
            if problem is not None:
                failed += 1
                print(f"{case.name}: {problem}", flush=True)
    print(f"{len(cases) - failed} of {len(cases)} cases pass")
    return int(failed > 0 or not cases)


if __name__ == "__main__":
    sys.exit(main())
