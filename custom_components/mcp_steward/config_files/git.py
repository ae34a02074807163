"""The git repository that holds the configuration folder. Everything here blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
import os
from pathlib import Path
import subprocess
import tempfile

from ..const import DOMAIN, NAME
from ..model.errors import Code, StewardError
from . import FileChange

_SECONDS = 20
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")
_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
_PLAIN_FILE = "100644"
_STANDINGS = {"?": "untracked", "D": "deleted", "A": "added"}


@dataclass(frozen=True, slots=True)
class Commit:
    """One entry of the history."""

    id: str
    author: str
    at: datetime
    message: str


def _standing(code: str) -> str:
    """Word the two letters of `git status`, of which the first is for the index."""
    if "U" in code or code in ("AA", "DD"):
        return "in conflict"
    word = next((it for letter, it in _STANDINGS.items() if letter in code), "modified")
    return f"{word}, staged" if code[1] == " " else word


class Git:
    """Paths are relative to the configuration folder, which may lie below the repository's top."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def _run(self, *arguments: str, given: str = "", may_miss: bool = False, **env: str) -> str:
        """Return the output. With `may_miss`, the status that means "no such thing" is no failure."""
        inherited = {key: it for key, it in os.environ.items() if not key.startswith("GIT_")}
        try:
            done = subprocess.run(  # noqa: S603
                ["git", *_NO_HOOKS, *arguments],  # noqa: S607
                cwd=self._root,
                env=inherited | {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0"} | env,
                input=given.encode(),
                capture_output=True,
                timeout=_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as err:
            raise StewardError(Code.UNAVAILABLE, f"git did not run: {err}") from err
        if done.returncode > may_miss or done.returncode < 0:
            cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise StewardError(Code.FAILED, f"git {arguments[0]}: {cause}")
        return done.stdout.decode(errors="replace")

    def is_usable(self) -> bool:
        """Tell whether git runs, and takes the folder for part of a working tree."""
        try:
            return self._run("rev-parse", "--is-inside-work-tree").strip() == "true"
        except StewardError:
            return False

    def _id(self, name: str) -> str:
        return self._run("rev-parse", "-q", "--verify", name, may_miss=True).strip()

    def _blob(self, file: str, text: str | None, *options: str) -> str:
        # With the path, the repository's line ends and encryption apply as they do for `git add`.
        command = ("hash-object", *options, "--stdin", f"--path={file}")
        return "" if text is None else self._run(*command, given=text).strip()

    def _objection(self, change: FileChange) -> str | None:
        path = self._root / change.file
        if path.resolve() != path:
            return "it is a link"
        if self._run("check-ignore", "--", f"./{change.file}", may_miss=True):
            return "git ignores it"
        known = {self._id(f"{place}:./{change.file}") for place in ("HEAD", ":0")}
        clean = known == {self._blob(change.file, change.before)}
        return None if clean else "it has uncommitted edits"

    def commit(
        self, changes: Sequence[FileChange], message: str, author: str
    ) -> tuple[str | None, dict[str, str]]:
        """Commit just these changes. Returns the commit, and why any file was left out."""
        folder, prefix, *_ = self._run("rev-parse", "--absolute-git-dir", "--show-prefix").split(
            "\n"
        )
        if any(Path(folder, name).exists() for name in _UNFINISHED):
            raise StewardError(Code.CONFLICT, "A merge or a rebase is under way.")
        head = self._id("HEAD")
        left = {it.file: why for it in changes if (why := self._objection(it))}
        entries = [self._entry(prefix, it, head) for it in changes if it.file not in left]
        if not entries:
            return None, left
        new, old = ("".join(side) for side in zip(*entries, strict=True))
        with tempfile.TemporaryDirectory() as scratch:
            own = f"{scratch}/index"
            self._run("read-tree", head or "--empty", GIT_INDEX_FILE=own)
            self._run("update-index", "-z", "--index-info", given=new, GIT_INDEX_FILE=own)
            tree = self._run("write-tree", GIT_INDEX_FILE=own).strip()
        made = self._run(
            *("commit-tree", "--no-gpg-sign", tree, *(("-p", head) if head else ())),
            given=message,
            GIT_AUTHOR_NAME=f"{author} via {NAME}",
            GIT_AUTHOR_EMAIL=f"{DOMAIN}@localhost",
            GIT_COMMITTER_NAME=NAME,
            GIT_COMMITTER_EMAIL=f"{DOMAIN}@localhost",
        ).strip()
        # Unless the owner's index follows for these files, their next commit would take ours back.
        self._run("update-index", "-z", "--index-info", given=new)
        try:
            self._run("update-ref", "-m", NAME, "HEAD", made, head)
        except StewardError:
            self._run("update-index", "-z", "--index-info", given=old)
            raise
        return made[:12], left

    def _entry(self, prefix: str, change: FileChange, head: str) -> tuple[str, str]:
        """Return the file's line for the index, after the change and before it."""
        listed = self._run("ls-files", "-s", "--", f":(literal){change.file}").split()
        mode, old = listed[:2] or (_PLAIN_FILE, "")
        new = self._blob(change.file, change.after, "-w")
        nothing = "0" * len(head or new)
        after, before = (
            f"{mode if blob else 0} {blob or nothing}\t{prefix}{change.file}\0"
            for blob in (new, old)
        )
        return after, before

    def log(self, most: int, start: str = "HEAD") -> list[Commit]:
        """Return the newest commits that touch the folder."""
        if not (first := self._id(f"{start}^{{commit}}")):
            return []
        layout = "--format=%H%n%at%n%an%n%B"
        text = self._run("log", "-z", "--no-show-signature", f"-{most}", layout, first, "--", ".")
        rows = (it.split("\n", 3) for it in text.split("\0") if it)
        return [
            Commit(key[:12], author, datetime.fromtimestamp(int(at), UTC), message.strip())
            for key, at, author, message in rows
        ]

    def status(self) -> tuple[str, dict[str, str]]:
        """Return the branch as git words it, and how each file differs from the last commit."""
        prefix = self._run("rev-parse", "--show-prefix").rstrip("\n")
        options = ("--porcelain", "-z", "--branch", "--untracked-files=all", "--no-renames")
        branch, *rows = filter(None, self._run("status", *options, "--", ".").split("\0"))
        return branch[3:], {it[3:].removeprefix(prefix): _standing(it[:2]) for it in rows}

    def committed_blob(self, file: str) -> str:
        """Return a file's blob in the last commit, or nothing if it is not there."""
        return self._id(f"HEAD:./{file}")

    def files(self, commit: str) -> dict[str, tuple[str, str]]:
        """Return the plain files that a commit changed, each with its blob before and after."""
        options = ("-r", "-z", "--root", "--relative", "--no-commit-id", "--no-renames")
        parent = self._id(f"{commit}^")
        fields = self._run("diff-tree", *options, *filter(None, (parent, commit))).split("\0")
        found = {}
        for status, file in zip(fields[:-1:2], fields[1::2], strict=True):
            old_mode, mode, old, new, _ = status[1:].split()
            if all(it.startswith(("100", "000")) for it in (old_mode, mode)):
                found[file] = old, new
        return found

    def text(self, blob: str, most_bytes: int) -> str | None:
        """Return a blob's text, or None if it is too large or not text."""
        if not blob.strip("0"):
            return ""
        if int(self._run("cat-file", "-s", blob)) > most_bytes:
            return None
        text = self._run("cat-file", "blob", blob)
        return None if "\0" in text else text
