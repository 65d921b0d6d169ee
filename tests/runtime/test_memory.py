"""The memory limits of control groups, read from a tree of files like the kernel's."""

import pytest

from rnnc.runtime.memory import cgroup_limits

V1 = "memory/{}memory.limit_in_bytes"


@pytest.mark.parametrize(
    ("groups", "files", "least"),
    [
        ("0::/", {"memory.max": 5}, 5),
        ("0::/", {"memory.max": "max"}, None),
        ("0::/a/b", {"a/memory.max": 5, "a/b/memory.max": "max", "c/memory.max": 1}, 5),
        ("0::/a/b", {"a/memory.max": 9, "a/b/memory.max": 5}, 5),
        ("5:cpu:/c\n4:memory:/a", {V1.format("a/"): 5, V1.format("c/"): 1, V1.format(""): 9}, 5),
        # In a container, the tree starts at its own group.
        ("4:memory:/docker/1f\n0::/", {V1.format(""): 5}, 5),
        ("0::/docker/1f/job", {"memory.max": 9, "job/memory.max": 5}, 5),
        (None, {}, None),
    ],
)
def test_the_least_limit_of_the_groups_that_hold_the_process(groups, files, least, tmp_path):
    contents = {f"sys/fs/cgroup/{name}": limit for name, limit in files.items()}
    for name, content in (contents | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    assert min(cgroup_limits(tmp_path), default=None) == least
