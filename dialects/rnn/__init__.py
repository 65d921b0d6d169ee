"""The `rnn` dialect: whole recurrent layers, with the operands of their composites."""

from xdsl.ir import Dialect

from rnnc.dialects.rnn.activations import Activation
from rnnc.dialects.rnn.cells import GruOp, LstmOp, SimpleOp
from rnnc.dialects.rnn.layer import BAD_LENGTH, LayerOp, Sweep

__all__ = ["BAD_LENGTH", "Activation", "GruOp", "LayerOp", "LstmOp", "Rnn", "SimpleOp", "Sweep"]

Rnn = Dialect("rnn", [LstmOp, GruOp, SimpleOp])
