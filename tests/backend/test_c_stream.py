"""The state struct of a C header, against ONNX Runtime on the whole sequence or against NumPy."""

import numpy as np
import onnxruntime
import pytest

from rnnc.dialects.elements import element_of, tensor_type
from rnnc.dialects.module.convention import State
from rnnc.frontends.main import Main
from tests.backend.c_programs import built, linked, output_of, program
from tests.helpers.arrays import normal, ramp
from tests.helpers.small_models import look_ahead, parse

WORKSPACE = """
  static _Alignas(64) char memory[1 << 16];
  net_workspace *workspace = (net_workspace *)memory;
  net_state state;
  workspace->capacity = sizeof memory;
  net_reset(&state);
"""
CHECKED = ("cc", "-pedantic", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


def floats(folder, net, x, body, compiler=CHECKED):
    binary = linked(folder, {"net": net}, program(["net"], x, WORKSPACE + body), compiler)
    return np.frombuffer(bytes.fromhex(output_of(binary)), np.float32)


def test_a_failed_call_and_a_chunk_of_no_steps_leave_the_state(tmp_path):
    """The state's batch is open, but follows from the chunk's."""
    graph = """
        g (float[?, 2, 3] x, float[?] hints, float[1, ?, 4] h) => (float[] y, float[] hn) {
            states, hn = GRU<hidden_size = 4>(x, W, R, "", "", h)
            bias = ReduceSum<keepdims = 0>(hints)
            y = Add(states, bias)
        }"""
    model, x = parse(graph, W=normal(1, 12, 3), R=normal(1, 12, 4)), normal(7, 2, 3)
    body = """
  static const int cuts[] = {0, 0, 3, 3, 4, 7};
  for (int i = 0; i < 5; i++) {
    workspace->in_hints_size0 = 0;
    workspace->in_x_size0 = -1;
    if (!net_step(&state, x, x, workspace)) return 1;
    workspace->in_x_size0 = cuts[i + 1] - cuts[i];
    if (net_step(&state, x + 6 * cuts[i], x, workspace)) return 2;
    print(memory + workspace->out_y_offset, 8 * workspace->out_y_size0);
  }"""
    feed = {"x": x, "hints": np.zeros(0, np.float32), "h": np.zeros((1, 2, 4), np.float32)}
    (expected,) = onnxruntime.InferenceSession(model.SerializeToString()).run(["y"], feed)
    found = floats(tmp_path, built(model, state={"hn": "h"}), x, body)
    np.testing.assert_allclose(found, expected.ravel(), atol=1e-5)


def test_initial_values_and_an_output_that_feeds_two_inputs(tmp_path):
    type = tensor_type(element_of(np.float32), (2, 30))
    main = Main(["x", "a", "b"], [type] * 3)
    x, a, b = main.arguments
    row, half = ramp(1, 30), np.float32(0.5).reshape(())
    states = [State("a", "next", row), State("b", "next", half)]
    net = built(main.finish(["y", "next"], [a * b, a + b + x], states))
    body = """
  float y[NET_OUT_Y_ELEMENTS];
  for (int i = 0; i < 3; i++) {
    if (i == 2) net_reset(&state);
    if (net_step(&state, x, y, workspace)) return 1;
    print(y, NET_OUT_Y_ELEMENTS);
  }"""
    x = normal(2, 30)
    first = np.broadcast_to(row * half, x.shape)
    expected = np.ravel([first, (row + half + x) ** 2, first])
    np.testing.assert_allclose(floats(tmp_path, net, x, body), expected, 1e-6)


def test_a_state_that_grows_is_refused_and_one_of_open_size_has_no_struct(tmp_path):
    model = parse("g (float[?] x, float[?] h) => (float[] next) { next = Concat<axis = 0>(h, x) }")
    assert "net_state" not in built(model, state={"next": "h"}).header
    body = """
  workspace->in_x_size0 = 1;
  if (net_step(&state, x, workspace) != NET_WRONG_SIZE) return 1;
  print(state.in_h[state.steps % 2], 2);"""
    net = built(model, shapes={"h": [2]}, state={"next": "h"})
    assert floats(tmp_path, net, ramp(1), body).tolist() == [0, 0]


@pytest.mark.parametrize("chunk", [2, 6])
@pytest.mark.full
def test_a_derived_stream_takes_any_pieces_of_sequences_of_any_length(chunk, tmp_path):
    """Time is the last axis of the input and of one output, so that pieces are not contiguous."""
    x, lengths = normal(2, 3, 14), [14, 1, 2, 7]
    net = built(look_ahead(), shapes={"x": (2, 3, None)}, time_axes={"x": 2}, chunk=chunk)
    body = f"""
  static const int lengths[] = {{{", ".join(map(str, lengths))}}};
  const float gain = 1.5f;
  for (int sequence = 0; sequence < {len(lengths)}; sequence++) {{
    float piece[NET_IN_X_ELEMENTS], y[NET_OUT_Y_ELEMENTS], ahead[NET_OUT_AHEAD_ELEMENTS];
    float all_y[7][8], all_ahead[6][14];
    int64_t ys = 0, aheads = 0, new_ys, new_aheads;
    int status = NET_MORE;
    for (int at = 0, call = 0; status == NET_MORE; call++) {{
      int left = lengths[sequence] - at, count = call * 5 % (NET_IN_X_FRAMES + 1);
      if (count > left) count = left;
      for (int i = 0; i < 6 * count; i++) piece[i] = x[i / count * 14 + at + i % count];
      if (left && net_step(&state, piece, NET_IN_X_FRAMES + 1, &gain, y, &new_ys, ahead,
                           &new_aheads, workspace) != NET_WRONG_SIZE) return 1;
      if (!left) status = net_flush(&state, &gain, y, &new_ys, ahead, &new_aheads, workspace);
      else if (net_step(&state, piece, count, &gain, y, &new_ys, ahead, &new_aheads, workspace))
        return 2;
      for (int i = 0; i < 8 * new_ys; i++) all_y[ys + i / 8][i % 8] = y[i];
      for (int i = 0; i < 6 * new_aheads; i++)
        all_ahead[i / new_aheads][aheads + i % new_aheads] = ahead[i];
      at += count, ys += new_ys, aheads += new_aheads;
    }}
    if (status != NET_SUCCESS) return 3;
    print(all_y, 8 * ys);
    for (int row = 0; row < 6; row++) print(all_ahead[row], aheads);
  }}"""
    session = onnxruntime.InferenceSession(look_ahead().SerializeToString())
    runs = (session.run(None, {"x": x[..., :n], "gain": np.float32([1.5])}) for n in lengths)
    expected = np.concatenate([output.ravel() for outputs in runs for output in outputs])
    np.testing.assert_allclose(floats(tmp_path, net, x, body), expected, atol=1e-5)


def test_two_inputs_may_be_fed_apart_and_a_refused_flush_leaves_the_stream(tmp_path):
    model = parse("g (float[T] a, float[T] b) => (float[] y) { y = Sub(a, b) }")
    net = built(model, time_axes={"a": 0, "b": 0})
    body = """
  float y;
  int64_t frames;
  if (net_step(&state, x, 1, 0, 0, &y, &frames, workspace) || frames) return 1;
  if (net_step(&state, x + 1, 1, 0, 0, &y, &frames, workspace) || frames) return 2;
  if (net_step(&state, x, 1, 0, 0, &y, &frames, workspace) != NET_WRONG_SIZE) return 3;
  if (net_flush(&state, &y, &frames, workspace) <= NET_SUCCESS) return 4;
  for (int i = 2; i < 4; i++) {
    if (net_step(&state, 0, 0, x + i, 1, &y, &frames, workspace)) return 5;
    print(&y, frames);
  }
  if (net_flush(&state, &y, &frames, workspace) || frames) return 6;
"""
    x = np.float32([1, 2, 10, 30])
    assert floats(tmp_path, net, x, body).tolist() == [-9, -28]
    (tmp_path / "main.cpp").write_text('#include "net.h"\n')
    output_of("cc", "-x", "c++", "-fsyntax-only", "-Wall", "-Werror", "main.cpp", folder=tmp_path)
