"""The entries of the table. Adding a module here adds its ops."""
