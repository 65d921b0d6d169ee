"""Random layouts, and an oracle for their offsets that shares no code with the algebra."""

import itertools
import math

from rnnc.dialects.layout import Layout
from rnnc.dialects.symbolic import substitute


def flatten(nested):
    return [x for entry in nested for x in flatten(entry)] if type(nested) is tuple else [nested]


def offsets(layout):
    """Every offset, in the order of the flat index."""
    extents, strides = flatten(layout.shape)[::-1], flatten(layout.stride)[::-1]
    return [
        sum(digit * stride for digit, stride in zip(digits, strides, strict=True))
        for digits in itertools.product(*map(range, extents))
    ]


def extended(layout, index):
    """The offset of a flat index, where the last leaf has no end."""
    *leaves, (_, last) = zip(flatten(layout.shape), flatten(layout.stride), strict=True)
    offset = 0
    for extent, stride in leaves:
        index, digit = divmod(index, extent)
        offset += digit * stride
    return offset + index * last


def is_layout(values):
    """Whether any layout has exactly these offsets."""
    count = len(values)
    return values[0] == 0 and (
        count == 1
        or any(
            count % run == 0
            and all(values[i] == values[i - i % run] + i % run * values[1] for i in range(count))
            and is_layout(values[::run])
            for run in range(2, count + 1)
        )
    )


def nest(rng, leaves):
    """A layout with these leaves, grouped at random."""
    if len(leaves) == 1 and rng.random() < 0.8:
        return Layout(*leaves[0])
    cuts = [cut for cut in range(1, len(leaves)) if rng.random() < 0.7]
    ends = itertools.pairwise([0, *cuts, len(leaves)])
    return Layout.of_modes(nest(rng, leaves[start:stop]) for start, stop in ends)


def arbitrary(rng, strides=(-6, -4, -2, -1, 0, 1, 1, 2, 3, 4, 6, 8, 12), most=4):
    count = rng.randint(1, most)
    return nest(rng, [(rng.choice([1, 2, 2, 3, 4]), rng.choice(strides)) for _ in range(count)])


def injective(rng, gaps=(1, 1, 2, 3), extents=(1, 2, 2, 3, 4), most=4):
    """Shuffled leaves, each of which steps over all those with smaller strides."""
    leaves, span = [], 1
    for _ in range(rng.randint(1, most)):
        extent, stride = rng.choice(extents), span * rng.choice(gaps)
        leaves.append((extent, stride))
        span = extent * stride
    rng.shuffle(leaves)
    return nest(rng, leaves)


def mode_sizes(layout):
    return [math.prod(flatten(mode.shape)) for mode in layout.modes]


def bind(layout, values):
    return layout.map_sizes(lambda size: substitute(size, values))
