"""Outputs appear whole or not at all, with the permissions that users expect."""

import os
import stat

import pytest

from skfairsum._core.files import atomic, check_destination

pytestmark = pytest.mark.skipif(os.name != "posix", reason="about POSIX permissions")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_new_file_is_like_any_other_and_a_private_one_stays_private(tmp_path):
    (usual := tmp_path / "usual").touch()
    (private := tmp_path / "private").touch(0o600)
    for name, expected in (("new", mode(usual)), ("private", 0o600)):
        with atomic(tmp_path / name) as scratch:
            assert (scratch.parent, mode(scratch)) == (tmp_path, expected)
            scratch.write_text("text")
        assert mode(tmp_path / name) == expected
    assert private.read_text() == "text"


def test_a_folder_is_as_open_as_its_parent_and_holds_no_leftovers(tmp_path):
    tmp_path.chmod(0o777)
    with atomic(tmp_path / "out", folder=True) as scratch:
        assert mode(scratch) == 0o777
        (scratch / "part").touch()
        (scratch / scratch.name).touch()
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "part"]


@pytest.mark.parametrize(
    ("name", "folder", "message"),
    [
        ("locked", False, "locked is read-only"),
        ("absent/out", False, "absent does not exist"),
        (".", False, "is a folder"),
        (".", True, "already exists"),
        ("x" * 300, False, "Could not write .*xxx: File name too long"),
    ],
    ids=range(5),
)
def test_a_destination_is_checked_and_left_alone(tmp_path, name, folder, message):
    (tmp_path / "locked").touch(0o444)
    with pytest.raises(OSError, match=message):
        check_destination(tmp_path / name, folder)
    check_destination(tmp_path / "fine")
    assert [path.name for path in tmp_path.iterdir()] == ["locked"]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs to choose a group")
def test_a_replaced_file_keeps_its_group(tmp_path):
    (path := tmp_path / "key.csv").touch(0o640)
    os.chown(path, -1, 4242)
    with atomic(path) as scratch:
        scratch.write_text("new")
    assert (path.stat().st_gid, path.stat().st_mode & 0o777) == (4242, 0o640)
