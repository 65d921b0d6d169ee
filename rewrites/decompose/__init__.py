"""What each `rnn` and `nn` op computes, written in `prim`. Adding a module here adds its ops."""
