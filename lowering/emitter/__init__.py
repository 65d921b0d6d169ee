"""The builder of the loops level, with which a kernel reads like its loop nest.

```python
e = Emitter.function("axpy", {"n": INDEX, "x": buffer_type(f32), "y": buffer_type(f32)})
n, x, y = e.arguments
with e.each(n, step=8, name="i") as i:
    total = 2.0 * e.load(x, i, 8, count=n - i) + e.load(y, i, 8, count=n - i)
    e.store(total, y, i, count=n - i)
module.body.block.add_op(e.finish())
```

`sizes` computes symbolic sizes with an emitter, and `walking` puts one in front of given ops.
"""

from rnnc.dialects.buffer import buffer_type
from rnnc.lowering.emitter.statements import Emitter
from rnnc.lowering.emitter.value import INDEX, Operand, Value

__all__ = ["INDEX", "Emitter", "Operand", "Value", "buffer_type"]
