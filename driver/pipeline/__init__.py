"""Lists of passes, and the default one."""
