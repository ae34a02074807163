"""The cache, the commit, and the limits on paths."""

import os
from types import SimpleNamespace

import pytest

from custom_components.mcp_steward.config_files import FileChange, disk
from custom_components.mcp_steward.model.errors import Code, StewardError


def test_a_committed_document_is_not_parsed_again(folder):
    draft = folder.fill({"a.yaml": "a: 1\n"})
    assert folder.sources.draft().document("a.yaml") is draft.document("a.yaml")
    edited = draft.document("a.yaml").set(("a",), 2)
    draft.write("a.yaml", edited)
    folder.commit(draft)
    assert folder.sources.draft().document("a.yaml") is edited


def test_a_save_within_the_same_tick_is_seen(folder, monkeypatch):
    folder.fill({"a.yaml": "a: 1\n"})
    status = (folder.root / "a.yaml").stat()
    monkeypatch.setattr(disk, "os", SimpleNamespace(stat=lambda _: status))
    assert folder.sources.draft().read("a.yaml") == "a: 1\n"
    assert folder.fill({"a.yaml": "a: 2\n"}).read("a.yaml") == "a: 2\n"


def test_a_settled_file_is_checked_by_its_status(folder, monkeypatch):
    monkeypatch.setattr(disk, "_COARSEST_TICK_NS", -(10**12))
    first = folder.fill({"a.yaml": "a: 1\n"}).document("a.yaml")
    assert folder.sources.draft().document("a.yaml") is first
    assert folder.fill({"a.yaml": "a: 22\n"}).document("a.yaml").data == {"a": 22}
    (folder.root / "a.yaml").unlink()
    assert folder.sources.draft().read("a.yaml") is None


@pytest.mark.parametrize(("before", "after"), [("old", "new"), (None, "new"), ("old", None)])
def test_someone_elses_save_is_not_overwritten(folder, before, after):
    folder.fill({"a.yaml": "theirs"})
    with pytest.raises(StewardError) as caught:
        folder.sources.commit(FileChange("a.yaml", before, after))
    assert caught.value.code is Code.CONFLICT
    assert folder.texts() == {"a.yaml": "theirs"}


def test_a_commit_keeps_bytes_mode_owner_and_link(folder):
    folder.fill({"real/a.yaml": "\ufeffa: 1\r\n"})
    real, link = folder.root / "real/a.yaml", folder.root / "a.yaml"
    link.symlink_to(real)
    real.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(real, 1234, 1234)
    before = real.stat()
    draft = folder.sources.draft()
    draft.write("a.yaml", draft.document("a.yaml").set(("b",), 2))
    folder.commit(draft)
    after = real.stat()
    assert link.is_symlink()
    assert real.read_bytes() == b"\xef\xbb\xbfa: 1\r\nb: 2\r\n"
    assert (after.st_mode, after.st_uid, after.st_gid) == (0o100640, before.st_uid, before.st_gid)


def test_a_write_in_progress_is_never_loaded_and_a_failed_one_leaves_nothing(folder, monkeypatch):
    files = {"configuration.yaml": "scene: !include_dir_merge_list s", "s/a.yaml": "- id: a\n"}
    draft = folder.fill(files)
    draft.add("scene", "b", {}, "s/a.yaml")
    seen = []

    def disk_full(_):
        seen.append((len(folder.texts()), len(folder.sources.draft().objects("scene"))))
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(StewardError, match="No space left"):
        folder.commit(draft)
    assert seen == [(3, 1)]
    assert folder.texts() == files


def test_a_file_in_another_encoding_is_named(folder):
    (folder.root / "a.yaml").write_bytes("a: 1\nb: Büro\n".encode("latin-1"))
    with pytest.raises(StewardError, match=r"a\.yaml is not UTF-8 at line 2"):
        folder.sources.draft().read("a.yaml")


@pytest.mark.parametrize(
    "file",
    [
        *["../outside.yaml", "a/../../outside.yaml", "{root}/../outside.yaml", "."],
        *[".storage/auth", "a/../.storage/auth", "a/.git/config", ".env"],
        *["secrets.yaml", "a/Secrets.YAML", "keys.yaml"],
        *["up/outside.yaml", "up/new.yaml", "store/auth", "nested.yaml", "dangling.yaml"],
    ],
)
def test_forbidden_paths(folder, file):
    root = folder.root
    folder.fill(
        dict.fromkeys(["../outside.yaml", ".storage/auth", "keys.yaml", "a/secrets.yaml"], "x")
    )
    links = {"up": "..", "store": ".storage", "secrets.yaml": "keys.yaml"}
    links |= {"nested.yaml": "a/secrets.yaml", "dangling.yaml": "../new.yaml"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    file = file.format(root=root)
    draft = folder.sources.draft()
    for attempt in (
        lambda: draft.read(file),
        lambda: draft.document(file),
        lambda: draft.write(file, "a: 1"),
        lambda: draft.write(file, None),
        lambda: draft.add("script", "a", {}, file),
        lambda: folder.sources.commit(FileChange(file, "x", "y")),
    ):
        with pytest.raises(StewardError) as caught:
            attempt()
        assert caught.value.code is Code.DENIED
