"""The entries of StableHLO's ops. Its specification says what each means."""
