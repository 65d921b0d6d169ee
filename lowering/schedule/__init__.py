"""How each kernel runs. `choose_schedules.py` decides it, and `apply_schedules.py` does it."""
