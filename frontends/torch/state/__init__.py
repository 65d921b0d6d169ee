"""Carries what a module keeps from one call to the next.

`rehearsal` calls it on fake tensors, while `effects` notes what the ops read and write. From those
calls `search` plans the states and their phases, and `phases` traces each.
"""
