"""What random graphs do not show of a derived stream: its delays, its inputs, and its failures."""

from pathlib import Path

import numpy as np
import pytest
from xdsl.dialects.builtin import f32, i32, i64

import rnnc
from rnnc.dialects import nn, prim, rnn
from rnnc.dialects.module.convention import State
from rnnc.dialects.module.timing import timing_of
from rnnc.dialects.symbolic import minimum
from rnnc.extend import load_plugin
from rnnc.frontends.operations.arithmetic import floor_remainder
from rnnc.interpreters import run_module
from rnnc.plugins.tables import new_context
from rnnc.rewrites.streaming.declare_state import declare_state
from tests.helpers.arrays import normal
from tests.helpers.functions import by_position, function_of
from tests.helpers.small_models import parse
from tests.rewrites.optimised import ops_of
from tests.rewrites.streaming.streams import derived, fed, interpreted_stream, joined

SIGNAL, TIME = (f32, [1, 2, None]), {"input0": 2}


def conv(x, size, before=0, after=0, stride=1, kind=nn.ConvOp):
    b, window = x.builder, {"strides": [stride], "dilations": [1], "pads": [before, after]}
    return b.op(kind, x, b.constant(normal(2, 2, size)), bias=b.constant(normal(2)), **window)


def pad(x, before, after, mode="constant"):
    b = x.builder
    return b.op(nn.PadOp, x, pads=b.sizes([0, 0, before, 0, 0, after]), mode=mode)


def gru(x, h=None, lengths=None):
    b = x.builder
    weights = [b.constant(normal(*shape)) for shape in ((6, 2), (6, 2), (6,), (6,))]
    h = h or b.full([1, 2], 0, f32)
    y, last = b.ops(rnn.GruOp, x.transpose(2, 0, 1), h, *weights, lengths=lengths)
    return y.transpose(1, 2, 0), last


def denoised(x):
    b, window = x.builder, x.builder.constant(np.hanning(18)[1:-1], f32)
    fields = {"window": window, "stride": 4, "onesided": True}
    real, imaginary = b.ops(nn.STFTOp, real=pad(x, 8, 8, "reflect"), **fields)
    y = b.op(nn.InverseSTFTOp, real=real * b.sigmoid(real), imaginary=imaginary, **fields)
    return y[:, :, 8:-8]


def up_to_a_multiple(x):
    b = x.builder
    (extra,) = floor_remainder(b.sizes([-x.shape[2]]), b.constant([4])).items()
    return conv(pad(x, 0, extra, "reflect"), 4, stride=4)


def padded_as_same(x):
    """The pads come to 2 or 3 by the length, but the first is always 1."""
    both = 2 + x.shape[2] % 2
    return conv(x, 4, both // 2, both - both // 2, stride=2)


def gathered_frames(x):
    b = x.builder
    (count,) = (b.sizes([x.shape[2] - 2]) / 3).items()
    return x.take(b.constant([[1], [4], [3]]) + b.iota(count) * 3, 2)


def counted_in_floats(x):
    b = x.builder
    (count,) = b.op(prim.CeilOp, b.sizes([x.shape[2]]).astype(f32) / 2).astype(i64).items()
    return x[:, :, ::2] * b.iota(count).astype(f32)


def check(module, time_axes, inputs, chunk=None, expected=None):
    step = derived(module, time_axes, chunk)
    calls = fed(interpreted_stream(step), by_position(*inputs), time_axes, np.random.default_rng(1))
    actual = joined(calls, [timed.axis for timed in timing_of(step).outputs])
    for y, whole in zip(actual, expected or run_module(module, inputs), strict=True):
        np.testing.assert_allclose(y, whole, rtol=1e-4, atol=1e-4, strict=True)
    return timing_of(step)


@pytest.mark.parametrize(
    ("model", "chunk", "frames", "delay"),
    [
        (lambda x: conv(conv(x, 3, 2), 5, 4), 1, 1, 0),
        (lambda x: conv(x, 3, 2, 2)[:, :, :-2], 1, 1, 0),
        (lambda x: x + conv(conv(x, 3, 1, 1), 5, 2, 2), 1, 1, 3),
        (lambda x: conv(abs(pad(x, 2, 0) - 1), 3), 1, 1, 0),
        (lambda x: conv(pad(x, 2, 2, "reflect"), 5), 1, 1, 2),
        (lambda x: conv(pad(x, 4, 0, "edge"), 5), 1, 1, 0),
        (lambda x: pad(x[:, :, :-1], 1, 0), 1, 1, 0),
        (lambda x: x[:, :, 1:] - x[:, :, :-1], 1, 1, 1),
        (lambda x: conv(conv(x, 8, stride=4), 4, stride=2), 8, 1, 2),
        (lambda x: conv(x, 8, 0, 4, stride=4, kind=nn.ConvTransposeOp), 1, 4, 0),
        (lambda x: x - x[:, :, 2:3], 1, 1, 2),
        (lambda x: gru(x, lengths=x.builder.sizes(x.shape[2:]))[0], 1, 1, 0),
        (gathered_frames, 3, 1, 1),
        (padded_as_same, 2, 1, 1),
        (denoised, 4, 4, 16),
        (up_to_a_multiple, 4, 1, 0),
        (counted_in_floats, 2, 1, 0),
    ],
)
def test_a_step_is_as_short_and_as_prompt_as_the_model_allows(model, chunk, frames, delay):
    timing = check(function_of(lambda b, x: [model(x)], SIGNAL), TIME, [normal(1, 2, 37)])
    ((given,), (taken,)) = timing.inputs, timing.outputs
    assert (given.frames, taken.frames, taken.delay) == (chunk, frames, delay)


def test_a_recurrent_layer_adds_no_delay_to_a_long_chunk():
    module = function_of(lambda b, x: [gru(conv(x, 3, 1, 1))[0]], SIGNAL)
    assert check(module, TIME, [normal(1, 2, 11)], chunk=4).outputs[0].delay == 1


@pytest.mark.parametrize("length", [0, 1, 4])
def test_a_sequence_that_is_too_short_for_the_model_gives_no_frames(length):
    module = function_of(lambda b, x: [pad(conv(x, 5), 0, 6)], SIGNAL)
    check(module, TIME, [normal(1, 2, length)], expected=[np.zeros((1, 2, 0), np.float32)])


def two_rates(b, samples, frames):
    return [b.op(prim.AddOp, *b.align(conv(samples, 4, stride=4), frames, at_run_time=True))]


def test_inputs_get_the_rates_at_which_they_meet():
    module, inputs = function_of(two_rates, SIGNAL, SIGNAL), [normal(1, 2, 22), normal(1, 2, 5)]
    timing = check(module, {"input1": 2, "input0": -1}, inputs, chunk=2)
    assert [(x.name, x.frames) for x in timing.inputs] == [("input1", 2), ("input0", 8)]


@pytest.mark.parametrize("lengths", [(20, 3), (12, 5), (20, 1)])
def test_lengths_that_disagree_fail_at_the_end(lengths):
    step = derived(function_of(two_rates, SIGNAL, SIGNAL), {"input0": 2, "input1": 2})
    stream = interpreted_stream(step)
    stream(*(normal(1, 2, length) for length in lengths))
    with pytest.raises(rnnc.RunError, match=r"do not (agree|broadcast)"):
        stream.flush()


@pytest.mark.parametrize("node", ["Sub(r, b)", "Concat <axis = 0> (r, b)"])
def test_lengths_that_disagree_name_their_node(node):
    body = f"r = Relu(a) [mix] s = {node} y = Tanh(s)"
    module = rnnc.load(parse(f"g (float[1, S] a, float[1, T] b) => (float[] y) {{ {body} }}"))
    stream = interpreted_stream(derived(module, {"a": 1, "b": 1}))
    stream(normal(1, 3), normal(1, 2))
    with pytest.raises(rnnc.RunError, match=r"^node 'mix': "):
        stream.flush()


def test_a_last_frame_that_is_not_full_fails_as_the_whole_does():
    module = function_of(lambda b, x: [x.reshape(1, 2, x.shape[2] // 3, 3)], SIGNAL)
    stream = interpreted_stream(derived(module, TIME))
    assert stream(normal(1, 2, 7))[0].shape == (1, 2, 2, 3)
    with pytest.raises(rnnc.RunError, match="cannot reshape 14 elements to 12"):
        stream.flush()


def test_a_table_of_positions_lasts_as_long_as_it_does_for_the_whole():
    def build(b, x):
        rows = b.constant(normal(1, 2, 9)).narrow(2, 0, minimum(x.shape[2], 9))
        return [b.op(prim.AddOp, *b.align(x, rows, at_run_time=True))]

    module = function_of(build, SIGNAL)
    check(module, TIME, [normal(1, 2, 9)], chunk=2)
    stream = interpreted_stream(derived(module, TIME))
    stream(normal(1, 2, 9))
    with pytest.raises(rnnc.RunError, match="10"):
        stream(normal(1, 2, 1))


def test_an_index_that_lies_outside_the_sequence_is_not_looked_up():
    module = function_of(lambda b, x: [b.constant(normal(3)).take(x - 100)], (i64, [None]))
    check(module, {"input0": 0}, [np.array([100, 102, 101])], chunk=2)


def test_an_input_without_time_may_start_a_layer():
    module = function_of(lambda b, x, h: [gru(x, h)[0]], SIGNAL, (f32, [1, 2]))
    check(module, TIME, [normal(1, 2, 6), normal(1, 2)])


def test_a_users_op_is_streamed_by_its_axis_map():
    load_plugin(Path(__file__).parents[2] / "filecheck/rewrites/views/Inputs/lab.py")
    distance = new_context().get_op("lab.distance")
    module = function_of(
        lambda b, x: [b.op(distance, x, b.constant(normal(3, 2)))], (f32, [None, 2])
    )
    check(module, {"input0": 0}, [normal(5, 2)], chunk=2)
    assert ops_of(derived(module, {"input0": 0}), distance)


def test_time_is_followed_into_a_batch_that_is_counted_in_int32():
    def build(b, x):
        (rows,) = b.sizes(x.shape[:2]).astype(i32).reduce("product").astype(i64).items()
        return [(x.reshape(rows, 2) @ b.constant(normal(2, 3))).reshape(*x.shape[:2], 3)]

    check(function_of(build, (f32, [None, None, 2])), {"input0": 1}, [normal(3, 5, 2)], chunk=2)


def test_a_scan_that_counts_its_way_through_the_frames_is_streamed():
    def build(b, x):
        def step(states, _):
            i, total = states
            return [i + 1, total := total + x.take(i)], [total]

        return b.scan(step, [b.constant(0), b.full([2], 0, f32)], steps=x.shape[0])[1]

    check(function_of(build, (f32, [None, 2])), {"input0": 0}, [normal(5, 2)])


def test_an_output_that_is_a_last_state_is_left_out():
    def build(b, x):
        y, last = gru(x)
        return [b.where(b.sizes(x.shape[2:]) > 0, last[None], 0), y]

    module, x = function_of(build, SIGNAL), normal(1, 2, 6)
    timing = check(module, TIME, [x], expected=run_module(module, [x])[1:])
    assert [output.name for output in timing.outputs] == ["output1"]
    with pytest.raises(rnnc.CompileError, match="its last state is used"):
        derived(function_of(lambda b, x: gru(x)[1:], SIGNAL), TIME)


def test_declared_state_starts_from_its_initial_value():
    module = function_of(lambda b, x, h: [*gru(x, h)], SIGNAL, (f32, [1, 2]))
    x, start = normal(1, 2, 6), np.full((1, 2), 0.5, np.float32)
    whole, _ = run_module(module, [x, start])
    declare_state(module, [State("input1", "output1", np.float32(0.5)[...])])
    check(module, TIME, [x], expected=[whole])


@pytest.mark.parametrize(
    ("time_axes", "chunk", "message"),
    [
        (TIME, 6, "multiple of 4, such as 4 or 8"),
        (TIME, 3, "multiple of 4, such as 4$"),
        (TIME, 0, "the chunk must be from 1 to"),
        ({}, None, "name the time axis"),
        ({"input": 2}, None, "unknown input 'input'; did you mean 'input0'"),
        ({"input0": 3}, None, "has rank 3, and so no axis 3"),
        ({"input0": 1}, None, "has the fixed size 2"),
    ],
)
def test_bad_arguments_are_refused(time_axes, chunk, message):
    module = function_of(lambda b, x: [conv(x, 4, stride=4)], SIGNAL)
    with pytest.raises(rnnc.CompileError, match=message):
        derived(module, time_axes, chunk)


def test_a_step_is_not_derived_again():
    with pytest.raises(rnnc.CompileError, match="one step of a stream already"):
        derived(derived(function_of(lambda b, x: [x], SIGNAL), TIME), TIME)
