"""Arrays in `.npy` and `.npz` files. Nothing is ever unpickled."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from numpy.lib import format as npy

from rnnc.support.arrays import Array
from rnnc.support.errors import Error
from rnnc.support.files import read_bytes, replacing

_SUFFIX = ".npy"


def read_array(path: Path) -> Array:
    content = io.BytesIO(read_bytes(path))
    try:
        return npy.read_array(content, allow_pickle=False)
    # NumPy's header parser lets out many kinds of exception.
    except Exception as error:
        raise Error(f"{path} is not an .npy file of a plain array: {error}") from None


def read_arrays(path: Path) -> dict[str, Array]:
    content = io.BytesIO(read_bytes(path))
    arrays: dict[str, Array] = {}
    try:
        with zipfile.ZipFile(content) as archive:
            for name in archive.namelist():
                with archive.open(name) as member:
                    arrays[name.removesuffix(_SUFFIX)] = npy.read_array(member, allow_pickle=False)
    # Damage comes out of zipfile, zlib and NumPy's header parser as a dozen kinds of exception.
    except Exception as error:
        raise Error(f"{path} is not an .npz file of plain arrays: {error}") from None
    return arrays


def write_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    """Unlike `numpy.savez`, this takes any name, keeps the path, and writes no time stamps."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(name + _SUFFIX), "w", force_zip64=True) as member:
                npy.write_array(member, array, allow_pickle=False)
