import pytest
from xdsl.transforms.dead_code_elimination import DeadCodeElimination

from rnnc import CompileError, Pipeline
from rnnc.pass_pipeline import LEVELS
from rnnc.pipelines import STAGES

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
