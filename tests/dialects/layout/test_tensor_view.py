import random

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from rnnc.dialects.layout import Layout, LayoutError, TensorView
from tests.dialects.layout.random_layouts import arbitrary, injective, mode_sizes, offsets


def _matrix():
    array = np.arange(35).reshape(5, 7)
    return array, TensorView(array, Layout.row_major(array.shape))


def test_a_view_reads_its_offsets_and_fits_no_smaller_array():
    rng = random.Random(0)
    for _ in range(200):
        layout = arbitrary(rng)
        low, high = min(offsets(layout)), max(offsets(layout))
        array = np.arange(low, high + 1)
        values = TensorView(array, layout, -low).read()
        assert list(values.shape) == mode_sizes(layout)
        assert list(values.ravel("F")) == offsets(layout)
        for smaller, offset in [(array[:-1], -low), (array[1:], -low - 1)]:
            with pytest.raises(LayoutError, match="outside an array"):
                TensorView(smaller, layout, offset)


def test_a_copy_touches_only_its_own_offsets():
    rng = random.Random(1)
    for _ in range(100):
        layout = injective(rng)
        array, source = np.zeros(layout.cosize), np.arange(1, layout.size + 1)
        TensorView(array, layout).copy_from(TensorView(source, Layout(layout.size)))
        assert np.array_equal(array[offsets(layout)], source)
        assert np.count_nonzero(array) == layout.size


def test_slices_tiles_and_partitions_share_memory():
    array, view = _matrix()
    assert view[2, 3] == array[2, 3]
    assert np.array_equal(view[1:4, ::-2].read(), array[1:4, ::-2])
    assert np.array_equal(view.tile((2, 4), (2, 1)).read(), array[4:, 4:])
    assert np.array_equal(view.partition((2, 1), 1).read(), array[3:])
    expected = array.copy()
    for target in (view, expected):
        target[0, 0] = -1
        target[:, 2] = 9
        target[3:, :2] = [5, 6]
    view.tile((2, 4), (0, 1))[1, 1] = expected[1, 5] = 77
    assert np.array_equal(array, expected)


def test_windows_scalars_and_empty_views():
    array = np.arange(6)
    assert np.array_equal(
        TensorView(array, Layout((4, 3), (1, 1))).read(), sliding_window_view(array, 3)
    )
    assert TensorView(array, Layout(()), 4).read() == 4
    assert TensorView(array, Layout((0, 9)), 50).read().shape == (0, 9)


def test_an_overlapping_copy_reads_before_it_writes():
    array = np.arange(6)
    TensorView(array, Layout(6)).copy_from(TensorView(array, Layout(6, -1), 5))
    assert list(array) == [5, 4, 3, 2, 1, 0]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda array, view: view[0, 7], "outside"),
        (lambda array, view: view.tile((2, 4), (3, 0)), "outside the grid"),
        (lambda array, view: view.tile((2,), (0,)), "does not match"),
        (lambda array, view: view.write([1, 2]), "values of shape"),
        (lambda array, view: view.copy_from(view[0, :]), "sizes differ"),
        (lambda array, view: TensorView(array.T, view.layout), "C-contiguous"),
        (lambda array, view: TensorView(array, Layout.parse("T")), "constant extents"),
        (lambda array, view: TensorView(array, Layout(2, 0)).write([1, 2]), "share offsets"),
    ],
)
def test_refusals(action, message):
    with pytest.raises(LayoutError, match=message):
        action(*_matrix())
