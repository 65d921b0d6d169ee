"""The subcommands of `rnnc`. Each is a module with `add_arguments` and `run`."""
