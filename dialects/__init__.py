"""Ops, attributes, verifiers, shape rules and the layout algebra."""
