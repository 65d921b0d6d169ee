"""The groups of flags that several commands share, and what each group asks for."""
