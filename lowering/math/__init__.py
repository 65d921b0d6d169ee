"""Elementary functions as vector arithmetic. `docs/internals/maths.md` states their error bounds.

`expand` is the pass. Each other module holds formulas: functions from values to a value.
"""
