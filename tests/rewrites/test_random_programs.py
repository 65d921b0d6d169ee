"""The analysis, its passes and compiled code, held to the interpreter on random programs."""

from contextlib import suppress

import pytest
from xdsl.dialects import func
from xdsl.rewriter import InsertPoint, Rewriter

import rnnc
from rnnc import RunError
from rnnc.dialects import prim
from rnnc.dialects.builder import Builder
from rnnc.dialects.elements import declared_shape, element_of, tensor_type
from rnnc.dialects.module.entry import entry_function
from rnnc.dialects.module.verification import verify_module
from rnnc.dialects.shape_analysis import ShapeAnalysis
from rnnc.dialects.symbolic import substitute, symbols_in
from rnnc.frontends.mlir import format_mlir, parse_mlir
from rnnc.interpreters import Interpreter, run_module
from rnnc.plugins.tables import new_context
from rnnc.tools.fuzz import random_program
from tests.helpers.rounding import assert_same
from tests.rewrites.optimised import optimised

SEEDS = [*range(12), *(pytest.param(seed, marks=pytest.mark.full) for seed in range(12, 150))]
pytestmark = pytest.mark.parametrize("seed", SEEDS)


def outcome(module, inputs):
    try:
        return run_module(module, inputs)
    except RunError as error:
        return error


class Witness(Interpreter):
    """Compares each array that it computes with what the analysis says of it."""

    def __init__(self):
        super().__init__()
        self.analysis = ShapeAnalysis()

    def value_of(self, size):
        def read(origin):
            known = self.items(origin.value) if origin.is_element else self.shape(origin.value)
            return known[origin.position]

        return substitute(size, {n: read(self.analysis.origins[n]) for n in symbols_in(size)})

    def op(self, op):
        arrays = super().op(op)
        for result, array in zip(op.results, arrays, strict=True):
            fact = self.analysis.fact(result)
            assert tuple(map(self.value_of, fact.shape)) == array.shape, op
            if fact.elements is not None:
                for size, element in zip(fact.elements.flat, array.flat, strict=True):
                    assert size is None or self.value_of(size) == element, op
        return arrays


class Culprit(Interpreter):
    """Notes which ops fail, the innermost first."""

    def __init__(self):
        super().__init__()
        self.failed = []

    def op(self, op):
        try:
            return super().op(op)
        except RunError as error:
            self.failed.append((op, error))
            raise


def test_inferred_shapes_and_elements_are_those_that_come_out(seed):
    program = random_program(seed)
    for case in range(3):
        Witness().block(entry_function(program.module).body.block, program.inputs(case))


def test_program_survives_printing(seed):
    module = random_program(seed).module
    text = format_mlir(module)
    parsed = parse_mlir(new_context(), text, "program")
    verify_module(parsed)
    assert format_mlir(parsed) == text


def test_passes_keep_results_and_refusals(seed):
    program = random_program(seed)
    rewritten = [optimised(program.module, p) for p in ("infer-shapes", "simplify")]
    rewritten.append(optimised(rewritten[0], "simplify,infer-shapes,insert-checks"))
    for case, mistakes in enumerate([0, 0, 0, 0.3, 0.3]):
        inputs = program.inputs(case, mistakes)
        expected = outcome(program.module, inputs)
        assert mistakes or not isinstance(expected, RunError), expected
        for actual in (outcome(module, inputs) for module in rewritten):
            if isinstance(expected, RunError):
                assert isinstance(actual, RunError), expected
            else:
                assert not isinstance(actual, RunError), actual
                assert_same(actual, expected)


@pytest.mark.full
def test_compiled_code_gives_the_same_results_and_refusals(seed):
    program = random_program(seed)
    model = rnnc.compile(program.module, cache=False)
    for case, mistakes in enumerate([0, 0, 0, 0, 0.4, 0.4]):
        inputs = program.inputs(case, mistakes)
        expected = outcome(program.module, inputs)
        if isinstance(expected, RunError):
            with pytest.raises(RunError):
                model(*inputs)
        else:
            assert_same(model(*inputs), expected)


def test_a_check_fails_before_any_op_can(seed):
    program = random_program(seed)
    checked = optimised(program.module, "insert-checks")
    assert format_mlir(optimised(checked, "insert-checks")) == format_mlir(checked)

    for case in range(5):
        inputs, run = program.inputs(case, mistakes=0.5), Culprit()
        with suppress(RunError):
            run.block(entry_function(checked).body.block, inputs)
        assert bool(run.failed) == isinstance(outcome(program.module, inputs), RunError)
        for op, error in run.failed[:1]:
            assert isinstance(op, prim.CheckOp) or "is out of range" in error.message, error


def test_static_arguments_make_static_results(seed):
    program = random_program(seed)
    inputs, module = program.inputs(0), program.module.clone()
    function = entry_function(module)
    b = Builder(InsertPoint.at_start(function.body.block))
    for argument, array in zip(function.args, inputs, strict=True):
        old = argument.type
        static = tensor_type(element_of(array.dtype), array.shape)
        argument = Rewriter.replace_value_with_new_type(argument, static)
        cast = b.cast(b.tensor(argument), old).value
        argument.replace_uses_with_if(cast, lambda use, cast=cast: use.operation is not cast.owner)
    function.update_function_type()
    module = optimised(module, "infer-shapes,simplify")
    assert_same(run_module(module, inputs), run_module(program.module, inputs))
    if not any(isinstance(op, prim.WhileOp | prim.ItemOp) for op in program.module.walk()):
        (end,) = (op for op in module.walk() if isinstance(op, func.ReturnOp))
        assert all(None not in declared_shape(value) for value in end.operands)
