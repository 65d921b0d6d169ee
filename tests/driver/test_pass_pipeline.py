import numpy as np
import pytest
from xdsl.passes import ModulePass
from xdsl.transforms.dead_code_elimination import DeadCodeElimination

import rnnc
from rnnc import CompileError, Pipeline
from rnnc.dialects import prim
from rnnc.pipeline.default import STAGES
from rnnc.pipeline.pipeline import LEVELS
from rnnc.rewrites.patterns import apply_patterns, rule
from tests.helpers.small_models import parse

PIPELINE = Pipeline.parse("cse,canonicalize,cse")


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        (PIPELINE.insert_after("cse", DeadCodeElimination()), "cse,dce,canonicalize,cse,dce"),
        (PIPELINE.insert_before("cse#2", "dce,dce"), "cse,canonicalize,dce,dce,cse"),
        (PIPELINE.replace("canonicalize", Pipeline.parse("dce")), "cse,dce,cse"),
        (PIPELINE.remove("cse#1"), "canonicalize,cse"),
    ],
)
def test_an_edit_returns_a_new_pipeline(edited, expected):
    assert str(edited) == expected
    assert str(PIPELINE) == "cse,canonicalize,cse"


@pytest.mark.parametrize("name", ["dce", "cse#3", "cse#0"])
def test_an_edit_that_finds_no_place_is_refused(name):
    with pytest.raises(CompileError, match=f"no pass '{name}'"):
        PIPELINE.remove(name)


def test_arguments_of_the_wrong_kind_are_refused():
    with pytest.raises(CompileError, match="no pass 3"):
        PIPELINE.remove(3)
    with pytest.raises(CompileError, match="expected a ModuleOp"):
        PIPELINE.run("model.onnx")


def test_a_class_is_not_taken_for_a_pass():
    with pytest.raises(CompileError, match="expected a pass object"):
        PIPELINE.insert_after("cse", DeadCodeElimination)


def test_the_default_is_every_stage_and_prints_as_it_is_read():
    assert tuple(STAGES) == LEVELS
    assert Pipeline.default() == Pipeline.parse(
        ",".join(["set-target", *filter(None, STAGES.values())])
    )
    assert Pipeline.parse(str(Pipeline.default())) == Pipeline.default()


def test_a_named_pipeline_hands_its_options_to_set_target():
    assert str(Pipeline.parse("to-prim{cpu=haswell}")).startswith('set-target{cpu="haswell"},')


@rule
def read_from_the_third(op: prim.NegOp, b):
    return b.tensor(op.input).narrow(0, 2, 2) if isinstance(op.input.owner, prim.ConcatOp) else None


class AssumeFourElements(ModulePass):
    name = "assume-four-elements"

    def apply(self, ctx, op):
        apply_patterns(op, [read_from_the_third])


def test_what_a_pass_assumes_after_the_last_checks_is_checked_too():
    source = parse("g (float[n] x) => (float[] y) { c = Concat<axis = 0>(x, x) y = Neg(c) }")
    pipeline = Pipeline.default().insert_before("fuse-kernels", AssumeFourElements())
    model = rnnc.compile(source, pipeline=pipeline)
    np.testing.assert_equal(model([1, 2]), [[1, 2]])
    with pytest.raises(rnnc.RunError, match="leaves a tensor of 2"):
        model([1])


@pytest.mark.parametrize("pipeline", [Pipeline.default(), Pipeline.needed(), PIPELINE])
def test_no_checks_are_added_where_none_can_be_missing(pipeline):
    assert pipeline.checked() == pipeline


@pytest.mark.parametrize(
    ("passes", "words"),
    [
        ("form-composites{names=lstn}", "unknown composite 'lstn'; did you mean 'lstm'"),
        ("inline-composites{names=lstn}", "unknown composite 'lstn'"),
        ("inline-composites{keep=lstn}", "unknown composite 'lstn'"),
        ("claim-composites{skip=convv}", "unknown claim 'convv'; did you mean 'conv'"),
    ],
)
def test_a_misspelt_name_in_an_option_is_refused(passes, words):
    with pytest.raises(CompileError, match=words):
        Pipeline.parse(passes).run(rnnc.load(parse("g (float x) => (float y) { y = Neg(x) }")))
