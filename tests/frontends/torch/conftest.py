def pytest_ignore_collect(collection_path, config):
    """Every test here is `full`, and importing one needs PyTorch, which `make test` lacks."""
    return config.option.markexpr == "not full" or None
