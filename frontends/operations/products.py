"""Products, as contractions of tensors whose axes are named by letters."""

import re
from collections import Counter
from dataclasses import dataclass
from string import ascii_letters

from rnnc.dialects import symbolic
from rnnc.dialects.builder import Tensor
from rnnc.dialects.shape_rules import ShapeError
from rnnc.support.errors import CompileError

_TERM = r"[a-zA-Z]*(?:\.\.\.[a-zA-Z]*)?"
_BATCH_LETTERS = "".join(letter for letter in ascii_letters if letter not in "kmn")


@dataclass(frozen=True)
class _Term:
    tensor: Tensor
    letters: str

    def size(self, letter: str) -> symbolic.Size:
        return self.tensor.shape[self.letters.index(letter)]

    def arranged(self, letters: str) -> "_Term":
        """With the axes in another order. One that is left out must have size 1."""
        return _Term(self.tensor.transpose(*map(self.letters.index, letters)), letters)

    def stretched(self, letter: str, size: symbolic.Size) -> "_Term":
        """Ready to meet an axis of `size`. One of size 1 is dropped, and so is not repeated."""
        if self.size(letter) == 1 and size != 1:
            return self.arranged(self.letters.replace(letter, ""))
        shape = [size if other == letter else self.size(other) for other in self.letters]
        return _Term(self.tensor.broadcast_to(shape), self.letters)

    def summed(self, needed: str) -> "_Term":
        """Over the letters that are not needed."""
        axes = [axis for axis, letter in enumerate(self.letters) if letter not in needed]
        letters = "".join(letter for letter in self.letters if letter in needed)
        return _Term(self.tensor.reduce("sum", axes), letters)

    def diagonal(self) -> "_Term":
        """With each letter once."""
        repeated = next((c for c in self.letters if self.letters.count(c) > 1), None)
        if repeated is None:
            return self
        pair = self.letters.index(repeated), self.letters.rindex(repeated)
        others = [axis for axis in range(len(self.letters)) if axis not in pair]
        x = self.tensor.transpose(*others, *pair)
        *shape, m, n = x.shape
        x.builder.require_equal(m, n, "a diagonal has sizes {} and {}")
        letters = "".join(self.letters[axis] for axis in others) + repeated
        return _Term(x.reshape(*shape, m * n).narrow(-1, 0, n, n + 1), letters).diagonal()


def _multiply(lhs: _Term, rhs: _Term, result: str, broadcast: str) -> _Term:
    """The axes named in `broadcast` may have size 1 on one side."""
    for letter in broadcast:
        if letter in lhs.letters and letter in rhs.letters:
            size = symbolic.broadcast(lhs.size(letter), rhs.size(letter))
            lhs, rhs = lhs.stretched(letter, size), rhs.stretched(letter, size)
    lhs, rhs = lhs.summed(rhs.letters + result), rhs.summed(lhs.letters + result)
    equation = f"{lhs.letters},{rhs.letters}->{result}"
    return _Term(lhs.tensor.builder.contract(equation, lhs.tensor, rhs.tensor), result)


def batch_letters(rank: int) -> str:
    return _BATCH_LETTERS[: max(rank, 0)]


def matmul(lhs: Tensor, rhs: Tensor) -> Tensor:
    """As `numpy.matmul`."""
    if min(lhs.rank, rhs.rank) < 1:
        raise ShapeError("the operands must have at least one axis")
    batch = batch_letters(max(lhs.rank, rhs.rank) - 2)
    left = _Term(lhs, (batch + "mk")[-lhs.rank :])
    right = _Term(rhs, (batch + "kn")[-rhs.rank :] if rhs.rank > 1 else "k")
    result = batch + "m" * (lhs.rank > 1) + "n" * (rhs.rank > 1)
    return _multiply(left, right, result, broadcast=batch).tensor


def einsum(equation: str, tensors: list[Tensor]) -> Tensor:
    """As `numpy.einsum`."""
    (first, *others), result = _parse(equation, tensors)
    term = first.diagonal()
    for position, other in enumerate(others):
        later = "".join(t.letters for t in others[position + 1 :])
        present = term.letters + other.letters
        kept = "".join(dict.fromkeys(c for c in result + later if c in present))
        term = _multiply(term, other.diagonal(), kept, broadcast=term.letters)
    return term.summed(result).arranged(result).tensor


def _parse(equation: str, tensors: list[Tensor]) -> tuple[list[_Term], str]:
    """The terms and the result's letters, with letters for the axes that `...` stands for."""
    match = re.fullmatch(f"({_TERM}(?:,{_TERM})*)(?:->({_TERM}))?", equation.replace(" ", ""))
    if match is None or len(texts := match[1].split(",")) != len(tensors):
        raise CompileError(f"equation {equation!r} is not valid for {len(tensors)} inputs")
    extra = [x.rank - len(text.replace("...", "")) for x, text in zip(tensors, texts, strict=True)]
    spare = "".join(letter for letter in ascii_letters if letter not in equation)[: max(extra)]
    terms = [
        _Term(x, text.replace("...", spare[len(spare) - count :]))
        for x, text, count in zip(tensors, texts, extra, strict=True)
    ]
    counts = Counter(letter for letter in match[1] if letter in ascii_letters)
    once = "".join(sorted(letter for letter in counts if counts[letter] == 1))
    result = ("..." + once if match[2] is None else match[2]).replace("...", spare)
    if (
        any(len(term.letters) != term.tensor.rank for term in terms)
        or len(set(result)) < len(result)
        or not set(result) <= {*counts, *spare}
    ):
        ranks = [x.rank for x in tensors]
        raise ShapeError(f"equation {equation!r} does not fit inputs of ranks {ranks}")
    return terms, result
