import pytest

from rnnc.support import registry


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


@pytest.fixture(autouse=True)
def _plug_ins_last_one_test(monkeypatch):
    """The commands run in this process, where what `--load` registers would stay."""
    monkeypatch.setattr("rnnc.plugins.loading._files", {})
    before = {id(table): set(table._by_author["user"]) for table in registry._TABLES}
    yield
    for table in registry._TABLES:
        for key in set(table._by_author["user"]) - before.get(id(table), set()):
            table.remove(key)


@pytest.fixture
def _in_empty_folder(tmp_path, monkeypatch):
    """Relative paths, and the temporary files that the tools leave on purpose, go to `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
