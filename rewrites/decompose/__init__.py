"""What each `rnn`, `nn` and `quant` op computes, in `prim`. A new module here adds its ops."""
