"""Which files are read, what is said of the others, and the list of a file's operators."""

import os
import struct
import sys
from pathlib import Path

import numpy as np
import pytest

import rnnc
from rnnc.allowlist.onert import registration
from rnnc.frontends.tflite.schemas import schema_of
from rnnc.frontends.tflite.table import ENTRIES
from tests.frontends.tflite.agreement import assert_close, interpreted, normal
from tests.frontends.tflite.keras_loops import keras_lstm
from tests.helpers.commands import printed
from tests.helpers.models import model_path
from tests.helpers.tflite import RELU, Graph

pytestmark = pytest.mark.usefixtures("_in_empty_folder")
HERE = Path()


def dense(identifier=b"TFL3", **options):
    g = Graph(identifier)
    operands = [g.input([(1,), 2], name="x"), np.float32([[1, 2], [3, -4]]), None]
    g.returning(g.op("FULLY_CONNECTED", operands, [1, 2], fusedActivationFunction=RELU, **options))
    return g


def load(content, name="model.tflite"):
    Path(name).write_bytes(content)
    return rnnc.load(name)


@pytest.mark.parametrize("name", ["a.tflite", "a.circle", "a.bin", "a.onnx"])
@pytest.mark.parametrize("identifier", [b"TFL3", b"CIR0"])
def test_the_identifier_tells_the_format(identifier, name):
    Path(name).write_bytes(dense(identifier).content())
    assert_close(interpreted(name)(np.ones((3, 2), np.float32)), [np.float32([[3, 0]] * 3)])


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.tflite", b"", "TFLite or Circle model: it is empty"),
        ("a.tflite", b"\n<!DOCTYPE html>", "a web page"),
        ("a.h5", b"\x89HDF\r\n\x1a\n", "an HDF5 file"),
        ("a.ort", b"\x14\0\0\0ORTM", "ONNX Runtime's own format"),
        ("a.pte", b"\x14\0\0\0ET12", "ExecuTorch"),
        ("a.keras", b"PK\3\4", "a Keras archive"),
        ("a.pth", b"PK\3\4", "a PyTorch checkpoint"),
        ("a.circle", b"PK\3\4", "a zip archive"),
    ],
)
def test_a_file_of_another_kind_is_named(name, content, words):
    with pytest.raises(rnnc.CompileError, match=words):
        load(content, name)


def test_a_missing_extra_is_named(monkeypatch):
    content = dense().content()
    schema_of.cache_clear()
    monkeypatch.setitem(sys.modules, "ai_edge_litert.schema_py_generated", None)
    with pytest.raises(rnnc.CompileError, match=r"pip install 'rnnc\[tflite\]'"):
        load(content)


def test_one_error_lists_all_that_is_missing():
    g = Graph()
    inner = g.subgraph()
    inner.returning(inner.op("CUSTOM:Own", [inner.input([2])], [2]))
    x = g.op("HASHTABLE_SIZE", [g.input([2], "string")], g.tensor([2]))
    x = g.op("STABLEHLO_COMPOSITE", [x], [2], decompositionSubgraphIndex=inner.index)
    g.returning(g.op("ATAN2", [x, g.input([2], "int8", scale=0.5)], [2]))
    with pytest.raises(rnnc.CompileError) as caught:
        load(g.content())
    assert str(caught.value) == (
        "unsupported TFLite: ATAN2 on quantized tensors, HASHTABLE_SIZE, "
        "tensors of type STRING, the custom op Own"
    )


def test_an_option_that_is_not_implemented_is_refused():
    with pytest.raises(rnnc.CompileError, match="FULLY_CONNECTED: option 'weights_format' is not"):
        load(dense(weightsFormat=1).content())


def test_four_bit_constants_are_unpacked():
    g = Graph()
    packed = g.constant(np.uint8([0x7F, 0x08]), shape=[3], dtype="int4")
    y = g.op("CAST", [packed], g.tensor([3]))
    assert_close(interpreted(g.write(HERE, y))(), [np.float32([-1, 7, -8])])


def test_an_empty_tensor_with_huge_sizes_is_refused():
    g = Graph()
    g.returning(g.op("ABS", [g.tensor([0, *[2**31 - 1] * 3])], [0]))
    with pytest.raises(rnnc.CompileError, match="too large"):
        load(g.content())


def test_a_subgraph_that_calls_itself_is_refused():
    g = Graph()
    g.returning(g.op("STABLEHLO_COMPOSITE", [g.input([2])], [2], decompositionSubgraphIndex=0))
    with pytest.raises(rnnc.CompileError, match="calls itself"):
        load(g.content())


def test_a_file_whose_lists_all_point_at_one_thing_is_refused():
    g = dense()
    g.model.subgraphs += [g.subgraph().graph for _ in range(200)]
    g.graph.tensors += g.graph.tensors * 50
    content = bytearray(g.content())
    root = g.schema["Model"].GetRootAs(content, 0)
    start, first = root._tab.Vector(root._tab.Offset(8)), root.Subgraphs(0)._tab.Pos
    for place in range(start, start + 4 * root.SubgraphsLength(), 4):
        struct.pack_into("<I", content, place, first - place)
    with pytest.raises(rnnc.CompileError, match="its lists are longer than the file"):
        load(bytes(content))


def damaged(content, random):
    """Cut short, or with a few bytes or words changed. The identifier stays."""
    copy, kind = bytearray(content), random.integers(8)
    if kind == 0:
        return content[: random.integers(8, len(content))]
    # Most of a real file is weights, and its tables have small numbers.
    words = np.frombuffer(content, "<i4", len(content) // 4)
    places = 4 * np.flatnonzero(abs(words.astype(int)) < 1 << 21)
    for place in random.choice(places, random.integers(1, 4)):
        if kind < 4:
            copy[place + random.integers(4)] = random.integers(256)
        else:
            word = random.choice([-(2**31), -2, -1, 0, 1, 2, 3, 5, 40, 2**20, 2**31 - 1])
            struct.pack_into("<i", copy, place, word)
    return bytes(copy)


def refusals(content, seeds):
    """Any exception but a `CompileError` fails the test."""
    count = 0
    for seed in seeds:
        try:
            load(damaged(content, np.random.default_rng(seed)))
        except rnnc.CompileError:
            count += 1
        except Exception as error:
            raise AssertionError(f"seed {seed}") from error
    return count


def keras_content():
    g, outputs = keras_lstm("slices", (1,))
    g.returning(*outputs)
    return g.content()


def test_a_damaged_file_is_read_or_refused():
    assert 10 < refusals(keras_content(), range(25)) < 25


@pytest.mark.full
@pytest.mark.parametrize(
    "name", ["keras", "tflm_lstm", "circle_while", "tfl_dtln_1", "tflm_keyword", "mww_okay_nabu_v2"]
)
def test_damaged_published_files_are_read_or_refused(name):
    content = keras_content() if name == "keras" else model_path(name).read_bytes()
    seeds = range(*map(int, os.environ.get("RNNC_DAMAGE_SEEDS", "0,100").split(",")))
    assert 0 < refusals(content, seeds) < len(seeds)


@pytest.mark.full
@pytest.mark.filterwarnings("error:.*passed over")
def test_the_kernel_list_of_a_file_builds_it():
    g = dense()
    y = g.op(
        "SVDF", [g.input([1, 2]), normal(2, 2), normal(2, 3), None, g.variable([1, 6])], [], rank=1
    )
    path = g.write(HERE, y, *g.graph.outputs)
    text = printed("kernels", path, "--onert")
    assert text == "REGISTER_KERNEL(FULLY_CONNECTED, FullyConnected)\nREGISTER_KERNEL(SVDF, SVDF)\n"
    Path("list").write_text(text)
    rnnc.compile(path, allow_list="list", cache=False)
    Path("list").write_text(text.splitlines()[0])
    with pytest.raises(rnnc.CompileError, match=r"add REGISTER_KERNEL\(SVDF, SVDF\)"):
        rnnc.compile(path, allow_list="list")


def test_kernels_are_spelled_as_in_onert_micro():
    spelled = "AddN Conv2D GatherND L2Pool2D PadV2 SplitV UnidirectionalSequenceLSTM"
    names = "ADD_N CONV_2D GATHER_ND L2_POOL_2D PADV2 SPLIT_V UNIDIRECTIONAL_SEQUENCE_LSTM"
    for name, kernel in zip(names.split(), spelled.split(), strict=True):
        assert registration(name) == f"REGISTER_KERNEL({name}, {kernel})"


def test_the_guide_lists_every_op():
    guide = (Path(__file__).parents[3] / "docs" / "guide" / "tflite.md").read_text("utf-8")
    assert [op for op in ENTRIES if f"`{op.removeprefix('CUSTOM:')}`" not in guide] == []
