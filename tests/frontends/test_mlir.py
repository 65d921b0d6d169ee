import subprocess
import sys
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from xdsl.context import Context
from xdsl.dialects import test
from xdsl.dialects.builtin import ModuleOp, StringAttr, f32
from xdsl.parser import Parser

import rnnc
from rnnc.dialects.elements import tensor_type, to_array, to_attribute
from rnnc.dialects.module.convention import State
from rnnc.frontends.main import Main
from rnnc.frontends.mlir import format_mlir, parse_mlir, read_mlir, side_files, write_mlir
from rnnc.plugins.tables import new_context
from rnnc.support.errors import CompileError
from rnnc.support.files import decode
from rnnc.support.locations import describe, named
from tests.helpers.arrays import normal
from tests.helpers.commands import printed

FLOATS = [np.float16, ml_dtypes.bfloat16, np.float32, np.float64]


def holding(*arrays):
    return ModuleOp([test.TestOp(attributes={"value": to_attribute(x)}) for x in arrays])


def constants(module):
    return [op.attributes["value"] for op in module.ops]


def awkward_arrays():
    random = np.random.default_rng(0)
    for dtype in FLOATS:
        for values in ([0.0, -0.0], [-np.inf] * 3, [1, np.inf, np.nan], [2.0**15, 0.1], []):
            yield np.array(values, dtype)
        yield np.array(-0.0, dtype)
        yield np.full(500, -np.inf, dtype)
        # Any bits at all: NaNs with payloads, denormals, and large whole numbers.
        for count in (1, 100, 101):
            yield np.frombuffer(random.bytes(count * np.dtype(dtype).itemsize), dtype)
    yield np.array([123456792.0, 1.0], np.float32)
    for dtype in (np.int8, np.uint8, np.int64, np.uint64):
        for count in (7, 700):
            yield np.frombuffer(random.bytes(count * np.dtype(dtype).itemsize), dtype)
    yield from (random.random(shape) < 0.5 for shape in [(2, 3), (20, 30)])


def test_constants_keep_their_bits_in_text_and_in_a_side_file(tmp_path):
    module = holding(*awkward_arrays())
    assert constants(parse_mlir(new_context(), format_mlir(module), "text")) == constants(module)
    path = tmp_path / 'a "mödel".mlir'
    write_mlir(module, path)
    assert constants(read_mlir(new_context(), path)) == constants(module)
    assert side_files(path) == [tmp_path / 'a "mödel".weights.npz']


def test_the_stock_parser_reads_the_same_bits(tmp_path):
    module, path = holding(*awkward_arrays()), tmp_path / 'a "mödel".mlir'
    write_mlir(module, path)
    parsed = Parser(new_context(), path.read_text("utf-8"), str(path)).parse_module()
    assert constants(parsed) == constants(module)


@pytest.mark.parametrize("level", ["graph", "loops"])
@pytest.mark.full
def test_a_model_goes_through_stock_xdsl_opt(level, tmp_path):
    weights, start = normal(2, 40, 40)
    mask = np.array([-np.inf, 123456792.0] * 20, np.float32)
    main = Main(["é", "x"], [tensor_type(f32, (40, 40))] * 2)
    b, (h, x) = main.builder, main.arguments
    b.location = named("/énc/LSTM:0")
    total = h + b.contract("mk,kn->mn", x, b.constant(weights))
    results = [total, b.maximum(total, b.constant(mask))]
    write_mlir(
        main.finish(["next", "y"], results, [State("é", "next", start)]), tmp_path / "m.mlir"
    )

    printed("compile", tmp_path / "m.mlir", "--emit", level, "-o", saved := tmp_path / "saved.mlir")
    (again := tmp_path / "elsewhere").mkdir()
    xdsl_opt = Path(sys.executable).with_name("xdsl-opt")
    subprocess.run([xdsl_opt, saved, "-p", "cse", "-o", "again.mlir"], cwd=again, check=True)
    (y,) = rnnc.compile(again / "again.mlir").stream()(weights)
    np.testing.assert_allclose(y, np.maximum(start + weights @ weights, mask), 1e-4, 1e-4)


def test_xdsl_still_needs_help_with_constants_and_strings():
    assert not isinstance(Parser(Context(), str(StringAttr("é"))).parse_attribute(), StringAttr)
    assert str(to_attribute(np.array([0.0, -0.0], np.float32))).startswith("dense<0.0")
    text = str(to_attribute(np.array([np.inf], np.float32)))
    assert to_array(Parser(Context(), text).parse_attribute())[0] != np.inf


def test_large_constants_are_plain_arrays_stored_once(tmp_path):
    weights = np.arange(6000, dtype=np.float32).reshape(20, 300)
    write_mlir(holding(weights, weights), tmp_path / "m.mlir")
    assert (tmp_path / "m.mlir").stat().st_size < 400
    with np.load(tmp_path / "m.weights.npz") as archive:
        (stored,) = archive.values()
    np.testing.assert_array_equal(stored, weights, strict=True)


def test_source_names_survive_and_gain_a_position(tmp_path):
    module = holding(np.zeros(1))
    module.body.block.first_op.location = named('/énc/"LSTM":0\n')
    write_mlir(module, tmp_path / "m.mlir")
    (op,) = read_mlir(new_context(), tmp_path / "m.mlir").ops
    assert describe(op.location) == f"""{tmp_path}/m.mlir:2:3: node '/énc/"LSTM":0\\n'"""


@pytest.mark.parametrize(
    "content",
    [b"// a\rb\r", "// a\r\nb\r\n".encode("utf-16"), "\ufeff// a\nb\n".encode("utf-16-be")],
)
def test_other_line_ends_and_encodings_give_the_same_text(content):
    assert decode(content, "name") == "// a\nb\n"


def test_crlf_and_a_byte_order_mark_change_nothing(tmp_path):
    text = format_mlir(holding(np.arange(3)))
    (tmp_path / "m.mlir").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert format_mlir(read_mlir(new_context(), tmp_path / "m.mlir")) == text


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ('"gone.npz", "w"', "cannot read .*gone.npz"),
        ('"../w.npz", "w"', "must lie beside"),
        ('"w.npz", "other"', "has no array 'other'"),
        ('"w.npz", "short"', "has 4 bytes, but .* has 8"),
        ('"pickled.npz", "w"', "not an .npz file of plain arrays"),
        ('"m.mlir", "w"', "not an .npz file"),
    ],
)
@pytest.mark.parametrize("name", ["#prim.dense_file", "dense_file"])
def test_a_bad_side_file_is_refused_at_its_op(tmp_path, name, reference, message):
    np.savez(tmp_path / "w.npz", short=np.zeros(1, np.float32))
    np.savez(tmp_path / "pickled.npz", w=np.array([{}, {}]))
    path = tmp_path / "m.mlir"
    path.write_text(f'\n"test.op"() {{value = {name}<{reference}> : tensor<2xf32>}} : () -> ()')
    with pytest.raises(CompileError, match=f"m.mlir:2:1: .*{message}"):
        read_mlir(new_context(), path)


@pytest.mark.parametrize(
    "content",
    [
        b"\xff\xfe\x00",
        b"func.func @f(",
        b'"test.op"() ({' * 2000,
        b"%x = arith.constant 300 : i8",
        b'"' + b"a" * 200,
        b'"test.op"() {a = "' + b"a" * 200 + b'\\q"}',
        b"// nothing",
    ],
    ids=["binary", "cut off", "deep", "out of range", "open string", "bad escape", "empty"],
)
def test_bad_text_is_a_short_error(tmp_path, content):
    (tmp_path / "m.mlir").write_bytes(content)
    with pytest.raises(CompileError, match=r"m\.mlir") as error:
        read_mlir(new_context(), tmp_path / "m.mlir")
    assert len(str(error.value)) < 400


@pytest.mark.parametrize("name", ["padded_rnn", "gated_cell"])
@pytest.mark.full
def test_a_flipped_bit_or_a_cut_gives_a_module_or_a_short_error(name, tmp_path):
    example = Path(__file__).parents[2] / "examples" / f"{name}.mlir"
    content, random, errors = format_mlir(rnnc.load(example)).encode(), np.random.default_rng(0), []
    for attempt in range(150):
        damaged, position = bytearray(content), random.integers(len(content))
        damaged[position] ^= 1 << random.integers(8)
        (tmp_path / "m.mlir").write_bytes(damaged if attempt % 5 else content[:position])
        try:
            rnnc.load(tmp_path / "m.mlir")
        except CompileError as error:
            errors.append(str(error))
    assert len(errors) > 100
    assert max(map(len, errors)) < 600


LINALG = b"""func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %one = arith.constant 1.0 : f32
  %y = linalg.fill ins(%one : f32) outs(%x : tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}"""


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LINALG, "linalg.fill: rnnc writes linalg for other compilers"),
        (LINALG.replace(b"linalg", b"torch"), "uses the torch dialect, which rnnc does not import"),
        (b"ML\xefR\x0dMLIR22\0builtin\0linalg\0", "bytecode that is truncated or holds no Stable"),
    ],
    ids=["linalg", "torch", "bytecode"],
)
def test_the_mlir_of_other_compilers_is_named(tmp_path, content, cause):
    (tmp_path / "m.mlir").write_bytes(content)
    with pytest.raises(CompileError, match=cause):
        rnnc.compile(tmp_path / "m.mlir", cache=False)
