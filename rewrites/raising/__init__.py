"""Finds the recurrent cells that an exporter wrote out as arithmetic.

`columns` reads values through splits and broadcasts, `gates` reads a gate as an activation of
products and biases, `cells` matches the state updates, and `loops` a scan round one cell.
"""
