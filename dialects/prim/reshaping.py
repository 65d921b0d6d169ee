"""Which axes a reshape turns into which."""

from rnnc.dialects.shape_rules import Shape
from rnnc.dialects.symbolic import Size, exact_quotient, product


def long_axes(shape: Shape) -> list[int]:
    """The axes that are not known to have size 1."""
    return [axis for axis, size in enumerate(shape) if size != 1]


def reshape_groups(source: Shape, target: Shape) -> list[tuple[list[int], list[int]]] | None:
    """The runs of axes of `source` and of `target` that a reshape turns into each other.

    (6, 1, T) and (2, 3, T) give [([0], [0, 1]), ([2], [2])]. Axes of size 1 are in no run.
    """
    if 0 in source:
        return None
    left, right = long_axes(source), long_axes(target)
    groups: list[tuple[list[int], list[int]]] = []
    while left and right:
        old, new = [left.pop(0)], [right.pop(0)]
        while (m := product(source[a] for a in old)) != (n := product(target[a] for a in new)):
            run, rest = (old, left) if _is_less(m, n) else (new, right)
            if not rest:
                return None
            run.append(rest.pop(0))
        groups.append((old, new))
    return None if left or right else groups


def _is_less(a: Size, b: Size) -> bool:
    return a < b if isinstance(a, int) and isinstance(b, int) else exact_quotient(b, a) is not None
