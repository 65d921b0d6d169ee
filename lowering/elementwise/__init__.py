"""The elementwise ops of `prim` and of plug-ins, on scalars and vectors."""
