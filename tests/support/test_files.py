import numpy as np
import pytest

from rnnc.support.archives import read_arrays, write_arrays
from rnnc.support.errors import Error
from rnnc.support.files import read_bytes, replacing, write_atomically


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")

    def interrupted():
        with replacing(path) as draft:
            draft.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "out").touch(mode=0o600)
    write_atomically(tmp_path / "out", "new")
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600


def test_what_is_not_the_file_is_named(tmp_path):
    (tmp_path / "weights.npz").write_text("version https://git-lfs.github.com/spec/v1\n")
    with pytest.raises(Error, match=r"weights\.npz is a Git LFS pointer"):
        read_arrays(tmp_path / "weights.npz")
    with pytest.raises(Error, match="is no file name"):
        read_bytes(tmp_path / "a\0b")


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", "new")
    assert (tmp_path / "real").read_text() == "new"


@pytest.mark.parametrize("name", ["missing/out.txt", "."])
def test_a_path_that_cannot_be_written_is_named(tmp_path, name):
    with pytest.raises(Error, match=f"cannot write {tmp_path}"):
        write_atomically(tmp_path / name, "new")


def test_arrays_may_have_any_name_and_numpy_reads_them(tmp_path):
    arrays = {"file": np.arange(3), "/enc/y:0": np.float32(2).reshape(()), "é.npy": np.ones((0, 2))}
    write_arrays(tmp_path / "out", arrays)
    with np.load(tmp_path / "out") as theirs:
        np.testing.assert_equal(dict(theirs), arrays)
    np.testing.assert_equal(read_arrays(tmp_path / "out"), arrays)


class Touch:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_reading_arrays_unpickles_nothing(tmp_path):
    np.savez(tmp_path / "in.npz", x=np.array([Touch(tmp_path / "touched")]))
    with pytest.raises(Error, match=r"not an \.npz file of plain arrays"):
        read_arrays(tmp_path / "in.npz")
    assert not (tmp_path / "touched").exists()
    with np.load(tmp_path / "in.npz", allow_pickle=True) as trusting:
        trusting["x"]
    assert (tmp_path / "touched").exists()
