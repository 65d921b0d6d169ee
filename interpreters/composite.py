"""A composite means what its decomposition computes."""

from rnnc.dialects import composite
from rnnc.interpreters.control_flow import call_function
from rnnc.interpreters.interpreter import Interpreter, Results, meaning
from rnnc.support.errors import RunError


@meaning.register
def call(op: composite.CallOp, run: Interpreter) -> Results:
    try:
        return call_function(op, op.callee(), run)
    except RunError as error:
        # The decomposition is shared, so it is the call that is at fault.
        raise RunError(error.message, op.location) from None
