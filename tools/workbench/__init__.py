"""Running, watching and checking passes, for the commands that test them."""
