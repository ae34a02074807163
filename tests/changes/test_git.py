"""Commits, in a real repository."""

import shutil
import subprocess

import pytest

from tests.editing import automation, script
from tests.harness import boot
from tests.small_homes import settings


def git(house, *arguments):
    who = ("-c", "user.name=Owner", "-c", "user.email=owner@localhost")
    return subprocess.check_output(["git", *who, *arguments], cwd=house.config_dir, text=True)


async def start_repository(house, top="."):
    (house.config_dir / ".gitignore").write_text(".storage\nwww/private.txt\n")
    git(house, "init", "-q", top)
    git(house, "add", "*.yaml", ".gitignore")
    git(house, "commit", "-qm", "Start")
    await house.ws("mcp_steward/settings/update", settings={"git_commits": True})


def both():
    return [
        {"op": "set", "kind": "automation", "config": automation()},
        {"op": "set", "kind": "script", "config": script()},
    ]


def note(name="note", text="x"):
    return {"kind": "file", "id": f"www/{name}.txt", "create": True, "config": {"text": text}}


@pytest.mark.parametrize("top", [".", ".."])
async def test_one_commit_of_just_its_files(house, top):
    await start_repository(house, top)
    root = house.config_dir
    for hook in ("pre-commit", "post-commit", "reference-transaction", "post-index-change"):
        (path := root / top / ".git/hooks" / hook).parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\ntouch {root}/.storage/hook\n")
    (root / "staged.txt").write_text("staged")
    git(house, "add", "staged.txt")
    (root / "scenes.yaml").write_text((root / "scenes.yaml").read_text() + "# mine\n")
    status = git(house, "status", "--porcelain")
    for path in (root / top / ".git/hooks").iterdir():
        path.chmod(0o755)
    client = await house.client(name="Helper")

    reply = await client.call("ha_apply", changes=both(), reason="Asked for")
    assert not (root / ".storage/hook").exists()
    shown = git(house, "show", "--relative", "--name-only", "--format=%H %an%n%b")
    assert shown.startswith(reply["git"]["commit"])
    assert "Helper via MCP Steward\nAsked for" in shown
    assert shown.split()[-3:] == [reply["change_id"], "automations.yaml", "scripts.yaml"]
    assert git(house, "status", "--porcelain") == status

    await client.call("ha_undo")
    await client.call("ha_set", **note())
    await client.call("ha_delete", kind="file", id="www/note.txt")
    assert git(house, "diff", "HEAD~4", "HEAD") == ""
    assert git(house, "status", "--porcelain") == status
    assert (
        "+x"
        in (await client.call("ha_get", kind="commit", id="HEAD~1"))["config"]["diff"][
            "www/note.txt"
        ]
    )


async def test_what_is_left_out_and_what_fails_is_reported(house):
    client = await house.client()
    assert "git" not in await client.call("ha_set", **note("off"))
    await start_repository(house)
    shutil.rmtree(house.config_dir / ".git")
    assert "not a git" in (await client.call("ha_set", **note("no")))["git"]["not_committed"]
    await start_repository(house)
    path = house.config_dir / "scripts.yaml"
    path.write_text(path.read_text() + "# mine\n")
    reply = await client.call("ha_apply", changes=both())
    assert reply["git"]["left_out"] == {"scripts.yaml": "it has uncommitted edits"}
    assert git(house, "show", "--name-only", "--format=").split() == ["automations.yaml"]
    assert (await client.call("ha_set", **note("private")))["git"] == {
        "left_out": {"www/private.txt": "git ignores it"}
    }
    head = git(house, "rev-parse", "HEAD")
    (house.config_dir / ".git/index.lock").touch()
    reply = await client.call("ha_set", **note())
    assert reply["status"] == "applied"
    assert "index.lock" in reply["git"]["not_committed"]
    assert git(house, "rev-parse", "HEAD") == head


async def test_status_diff_and_history_without_commits_of_ours(house):
    await start_repository(house, "..")
    await settings(house, git_commits=False)
    client, root = await house.client(), house.config_dir
    assert (await client.fail("ha_get", kind="commit", id="uncommitted"))["code"] == "not_found"
    await settings(house, git_history=True)
    head = git(house, "rev-parse", "HEAD")
    await client.call("ha_set", kind="script", config=script())
    assert git(house, "rev-parse", "HEAD") == head
    (root / "scenes.yaml").unlink()
    (root / "new.yaml").write_text("password: said-word\n")
    (root / "secrets.yaml").write_text((root / "secrets.yaml").read_text() + "more: next-word\n")
    git(house, "add", "new.yaml")

    listed = (await client.call("ha_list", kind="commit"))["objects"]
    assert [it["id"] for it in listed] == ["uncommitted", head[:12]]
    shown = (await client.call("ha_get", kind="commit", id="uncommitted"))["config"]
    assert shown["branch"] == git(house, "branch", "--show-current").strip()
    assert shown["status"].items() >= {
        ("scripts.yaml", "modified"),
        ("scenes.yaml", "deleted"),
        ("new.yaml", "added, staged"),
    }
    assert f"+  alias: {script()['alias']}" in shown["diff"]["scripts.yaml"]
    assert "-word" not in str(shown)


@pytest.mark.parametrize(
    "hiding", [{"hide": {"entities": ["sensor.scale"]}}, {"allow": {"areas": ["kitchen"]}}]
)
async def test_a_client_from_which_anything_is_hidden_gets_no_git(house, hiding):
    await start_repository(house)
    house.hass.states.async_set("sensor.scale", "71", {"friendly_name": "Anna's weight"})
    git(house, "commit", "--allow-empty", "-qm", "Warn when she is over 70 kg")
    client = await house.client(visibility=hiding)
    assert (await client.call("ha_list", kind="commit"))["objects"] == []
    for name in ("HEAD", "uncommitted"):
        assert (await client.fail("ha_get", kind="commit", id=name))["code"] == "not_found"


async def test_the_history_is_redacted(tmp_path):
    files = {"packages/a.yaml": "# password: |\n#   one\n#   two\n#   three\n#   old-word\n{}\n"}
    async with boot(tmp_path, files=files) as house:
        await start_repository(house)
        text = files["packages/a.yaml"].replace("old-word", "new-word\n# seen")
        (house.config_dir / "packages/a.yaml").write_text(text)
        (house.config_dir / "secrets.yaml").write_text("other: next-word\n")
        git(house, "commit", "-qam", "Rotate; token: said-word")
        client = await house.client()
        listed = (await client.call("ha_list", kind="commit"))["objects"]
        replies = [await client.call("ha_get", kind="commit", id=it["id"]) for it in listed]
        assert "+# seen" in replies[0]["config"]["diff"]["packages/a.yaml"]
        assert replies[0]["config"]["files_not_shown"] == 1
        assert "-word" not in str([listed, replies])
        assert "quartz" not in str(replies)
        assert (await client.fail("ha_get", kind="commit", id="--all"))["code"] == "not_found"
