"""Keeps quantized numbers narrow up to the products that read them."""
