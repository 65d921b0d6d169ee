import pytest

from rnnc import CompileError
from rnnc.allowlist.names import all_names
from rnnc.allowlist.onert import ONERT_OPERATORS
from rnnc.allowlist.reader import AllowList


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "list").write_bytes(text.encode())
        return AllowList.read(tmp_path / "list")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "lstm\nsigmoid",
        "\ufeff  LSTM \t# the layer\r\n\r\nSigmoid\r\n#tanh\r\nreshape\r\n",
        "REGISTER_KERNEL(UNIDIRECTIONAL_SEQUENCE_LSTM, UnidirectionalSequenceLSTM)\nsigmoid",
        "lstm\n register_kernel ( logistic,Logistic ) \n#/*REGISTER_KERNEL(TANH, Tanh)*/",
        "lstm\n/*\nREGISTER_KERNEL(TANH, Tanh)\n*/\nsigmoid // and no more",
    ],
)
def test_spellings_of_one_list(read, text):
    allowed = read(text)
    assert (allowed.enabled, allowed.note) == ({"lstm", "sigmoid"}, None)


def test_an_operator_that_we_lack_is_passed_over_only_in_onerts_form(read):
    text = "REGISTER_KERNEL(ROPE, RoPE)\nREGISTER_KERNEL(SVDF, SVDF)\n#/*REGISTER_KERNEL(LSH, L)*/"
    assert read(text).note.endswith(": ROPE")
    with pytest.raises(CompileError, match=r"list:3:1: unknown op 'svdf'"):
        read("/*\n*/\nsvdf")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("LOGISTIC", "did you mean 'sigmoid'"),
        ("lstn", "did you mean 'lstm'"),
        ("REGISTER_KERNEL(SHAPE", r"expected REGISTER_KERNEL\(NAME, Name\)"),
    ],
)
def test_a_wrong_line_gets_advice(read, line, message):
    with pytest.raises(CompileError, match=message):
        read(line)


@pytest.mark.parametrize("text", ["", "#/*REGISTER_KERNEL(MIRROR_PAD, MirrorPad)*/"])
def test_the_line_to_add_switches_its_op_on(read, text):
    allowed = read(text)
    assert allowed.line_for("pad") == (text[3:-2] or "pad")
    for name in all_names():
        assert name in read(allowed.line_for(name)).enabled


def test_onerts_names_lead_to_ops_that_exist():
    assert {name for names in ONERT_OPERATORS.values() for name in names} <= all_names()
