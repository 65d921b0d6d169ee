"""Traces a Python `for` loop once for all its lengths.

`capture` lends the user's code a `range` that `iteration` drives. It runs the body for the first
step, and then for a step whose number is a symbol, with a mark in the trace on either side.
`scene` proves that Python is then as it was, so that every later step would do the same. `folding`
makes a scan of what lies between the marks.
"""
