import pytest


@pytest.fixture(autouse=True, scope="session")
def _private_cache(tmp_path_factory):
    """Keep compiled models out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RNNC_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def _only_full_tests_have_published_models(request, monkeypatch):
    """`make test` must pass on a fresh clone, with no shared folder and nothing downloaded."""
    if request.node.get_closest_marker("full") is None:
        monkeypatch.delattr("tests.helpers.models.SHARED")


@pytest.fixture
def _in_empty_folder(tmp_path, monkeypatch):
    """Relative paths, and the temporary files that the tools leave on purpose, go to `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
