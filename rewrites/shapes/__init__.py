"""Shape inference, and the checks on what it cannot prove."""
