"""Levels, contracts and the named places of a pipeline."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from onnx import helper, numpy_helper
from xdsl.passes import ModulePass

import rnnc
from rnnc import CompileError, Pipeline
from rnnc.dialects import prim
from rnnc.dialects.module.levels import Level, level_of
from rnnc.pipeline.pipeline import LEVELS
from rnnc.pipeline.placement import PLACES
from rnnc.plugins.own import own_passes
from rnnc.rewrites.contract import TENSORS, UNSTATED, Contract, Form, contract_of
from tests.helpers.small_models import parse

SOFTMAX = "g (float[n, 4] x) => (float[n, 4] y) { y = Softmax(x) }"


@dataclass(frozen=True)
class Look(ModulePass):
    name = "look"
    look: object = level_of
    seen: list = field(default_factory=list)

    def apply(self, ctx, op):
        self.seen.append(self.look(op))


def lowered(passes, text=SOFTMAX):
    module = rnnc.load(parse(text))
    Pipeline.of(passes).run(module)
    return module


@pytest.mark.parametrize("level", LEVELS)
def test_a_named_pipeline_leads_to_its_level_and_takes_any(level):
    module = lowered(f"to-{level}")
    assert str(level_of(module)) == level
    Pipeline.parse("to-graph,to-prim,to-llvm-dialect").run(module)
    assert level_of(module) is Level.LLVM_DIALECT


def test_each_place_is_at_its_level():
    looks, pipeline = {place: Look() for place in PLACES}, Pipeline.default()
    for place, look in looks.items():
        pipeline = pipeline.insert_at(place, look)
    lowered(pipeline)
    assert {place: [str(level) for level in look.seen] for place, look in looks.items()} == {
        "graph": ["graph"],
        "composites": ["composite"],
        "primitives": ["prim"],
        "constant-weights": ["prim"],
        "kernels": ["prim"],
        "before-scheduling": ["buffers"],
        "after-scheduling": ["buffers"],
        "loops": ["loops"],
        "llvm-dialect": ["llvm-dialect"],
    }


def test_passes_at_one_place_run_in_the_order_of_their_insertion():
    for place in PLACES:
        edited = Pipeline.default().insert_at(place, "cse").insert_at(place, "dce")
        assert "cse,dce" in str(edited)


def test_a_place_outlasts_the_removal_of_optimisations_and_can_be_the_end():
    assert ",cse,tile-kernels," in str(Pipeline.needed().insert_at("before-scheduling", "cse"))
    assert str(Pipeline.default("loops").insert_at("loops", "cse")).endswith(",cse")
    with pytest.raises(CompileError, match="does not reach the place 'loops'"):
        Pipeline.default("prim").insert_at("loops", "cse")
    with pytest.raises(CompileError, match="did you mean 'constant-weights'"):
        Pipeline.default().insert_at("constant-weight", "cse")


@pytest.mark.parametrize("op_type", ["LSTM", "GRU"])
@pytest.mark.parametrize("steps", [1, 5, "steps"])
def test_at_constant_weights_every_product_reads_a_constant(op_type, steps):
    gates, rng = {"LSTM": 4, "GRU": 3}[op_type], np.random.default_rng(0)
    shapes = {"w": (1, gates * 160, 120), "r": (1, gates * 160, 160), "head": (160, 130)}
    nodes = [
        helper.make_node(op_type, ["x", "w", "r", "", "", "h"], ["all"], hidden_size=160),
        helper.make_node("MatMul", ["all", "head"], ["y"]),
    ]
    inputs = {"x": [steps, 2, 120], "h": [1, 2, 160]}
    graph = helper.make_graph(
        nodes,
        "layer",
        [helper.make_tensor_value_info(name, 1, shape) for name, shape in inputs.items()],
        [helper.make_tensor_value_info("y", 1, None)],
        [numpy_helper.from_array(rng.random(s, np.float32), name) for name, s in shapes.items()],
    )

    def constants_of_products(module):
        products = [op for op in module.walk() if isinstance(op, prim.ContractOp)]
        return [sum(isinstance(x.owner, prim.ConstantOp) for x in op.operands) for op in products]

    look = Look(constants_of_products)
    Pipeline.default("prim").insert_at("constant-weights", look).run(
        rnnc.load(helper.make_model(graph))
    )
    (counts,) = look.seen
    assert len(counts) >= 3
    assert set(counts) == {1}


@pytest.mark.parametrize(
    ("after", "misplaced", "words"),
    [
        ("bufferize", "simplify", "works on tensors.*buffers level here.*before bufferize"),
        ("expand-math", "fuse-kernels", "works on tensors.*loops level here.*'constant-weights'"),
        ("form-composites", "tile-kernels", "composite level here.*after bufferize"),
        ("generate-loops", "merge-axes", "works on the buffers level.*before generate-loops"),
        ("bufferize", "pack-weights", "cannot apply yet: it belongs after apply-schedules"),
        ("tile-kernels", "convert-to-llvm", "buffers level here.*after generate-loops"),
        ("convert-to-llvm", "expand-math", "llvm-dialect level here.*before convert-to-llvm"),
    ],
)
def test_a_misplaced_pass_is_told_where_it_belongs(after, misplaced, words):
    with pytest.raises(CompileError, match=f"^{misplaced} .*{words}"):
        lowered(Pipeline.default().insert_after(after, misplaced))


def test_a_pass_alone_is_refused_on_ir_that_has_left_its_level():
    with pytest.raises(CompileError, match="simplify works on tensors"):
        Pipeline.parse("simplify").run(lowered("to-loops"))


class LookAtScans(Look):
    contract = Contract(TENSORS, acts_on=(prim.ScanOp,))


def test_a_users_contract_is_held_to_as_well():
    with pytest.raises(CompileError, match="look works on tensors"):
        lowered(Pipeline.default().insert_at("loops", LookAtScans()))
    look = LookAtScans()
    lowered(Pipeline.default("prim").insert_at("primitives", look))
    assert look.seen == []


def stating(*arguments, **named):
    return type("Stating", (Look,), {"contract": Contract(*arguments, **named)})()


@pytest.mark.parametrize(
    ("look", "wrong", "words", "right"),
    [
        (stating((Level.GRAPH,) * 2), "kernels", "prim level here.*before form-comp", "graph"),
        (stating((Level.GRAPH,) * 2), "composites", "the graph level.*'graph'", "graph"),
        (stating((Level.GRAPH, Level.COMPOSITE)), "loops", "before inline-comp", "composites"),
        (stating((Level.COMPOSITE,) * 2), "graph", "after form-composites", "composites"),
        (stating((Level.PRIM,) * 2), "composites", "after inline-comp.*'primitives'", "primitives"),
        (stating(TENSORS, needs=Form.FUSED), "primitives", "after fuse-kernels", "kernels"),
        (stating(needs=Form.DECOMPOSED), "graph", "after inline-composites", "primitives"),
        (stating(needs=Form.SCHEDULED), "before-scheduling", "after choose-", "after-scheduling"),
    ],
)
def test_each_level_and_form_of_a_contract_counts(look, wrong, words, right):
    with pytest.raises(CompileError, match=f"^look .*{words}"):
        lowered(Pipeline.default().insert_at(wrong, look))
    lowered(Pipeline.default("loops").insert_at(right, look))
    assert len(look.seen) == 1


def test_a_model_with_no_layers_takes_a_pass_for_the_graph_level():
    look = stating((Level.GRAPH,) * 2)
    lowered(Pipeline.default("prim").insert_at("graph", look), SOFTMAX.replace("Softmax", "Neg"))
    assert look.seen == [Level.PRIM]


def test_what_is_only_preferred_or_is_left_by_another_descent_refuses_nothing():
    early = Pipeline.default("loops").insert_at("graph", "inline-composites,fuse-kernels")
    assert level_of(lowered(early)) is Level.LOOPS
    Pipeline.parse("bufferize,to-loops").run(module := lowered("to-prim"))
    assert level_of(module) is Level.LOOPS


@pytest.mark.parametrize("levels", [Level.PRIM, ("graph", "prim"), (Level.LOOPS, Level.PRIM)])
def test_the_levels_of_a_contract_are_a_pair_in_order(levels):
    with pytest.raises(CompileError, match="its first and last Level"):
        Contract(levels)


def test_a_pass_with_no_contract_may_do_the_lowering():
    bufferize = own_passes()["bufferize"]()()
    disguised = Look(lambda module: bufferize.apply(None, module))
    module = lowered(Pipeline.default().replace("bufferize", disguised))
    assert level_of(module) is Level.LLVM_DIALECT


def test_each_of_our_passes_states_a_contract():
    assert [name for name, load in own_passes().items() if contract_of(load()()) is UNSTATED] == []


def test_the_needed_passes_are_the_default_ones_less_the_optimisations():
    names = [step.name for step in Pipeline.needed()]
    assert {"bufferize", "tile-kernels", "expand-math"} <= set(names)
    assert not {"simplify", "claim-composites", "pack-weights", "hoist-from-loops"} & set(names)
    y = rnnc.compile(parse(SOFTMAX), pipeline=Pipeline.needed())([[0, 0, 0, 0]])
    np.testing.assert_equal(y, [[[0.25] * 4]])
