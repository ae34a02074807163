"""What someone saves while we write is not lost."""

import subprocess
import sys

import pytest

from custom_components.mcp_steward.config_files import FileChange, disk
from custom_components.mcp_steward.model.errors import Code, StewardError

OLD = "a: 1\nb: 2\nc: 3\nd: 4\ne: 5\nf: 6\n"
OURS = FileChange("a.yaml", OLD, OLD.replace("a: 1", "a: ours"))
APPENDER = """
import sys, time
for number in range(1500):
    with open(sys.argv[1], "a") as file:
        file.write(f"# by hand {number}\\n")
    time.sleep(0.0005)
"""


def append(path, text):
    with path.open("a") as file:
        file.write(text.removeprefix(OLD))


def save_by_renaming(path, text):
    (new := path.with_suffix(".new")).write_text(text)
    new.replace(path)


@pytest.fixture
def in_the_gap(folder, monkeypatch):
    """Arrange a save between our last look at the file and the rename."""
    real = disk._renameat2

    def arrange(save, text):
        def late(*arguments):
            monkeypatch.setattr(disk, "_renameat2", real)
            save(folder.root / "a.yaml", text)
            return real(*arguments)

        monkeypatch.setattr(disk, "_renameat2", late)

    return arrange


def overwrite(path, text):
    path.write_text(text)


@pytest.mark.parametrize(
    ("save", "theirs"),
    [
        (append, OLD + "g: theirs\n"),
        (overwrite, OLD.replace("e: 5", "e: theirs")),
        (save_by_renaming, OLD.replace("e: 5", "e: theirs")),
    ],
)
def test_a_save_in_the_same_instant_is_merged(folder, in_the_gap, save, theirs):
    folder.fill({"a.yaml": OLD})
    in_the_gap(save, theirs)
    folder.sources.commit(OURS)
    assert folder.texts() == {"a.yaml": theirs.replace("a: 1", "a: ours")}


@pytest.mark.parametrize("before", [OLD, None])
@pytest.mark.parametrize("save", [overwrite, save_by_renaming])
def test_a_save_of_the_same_line_wins(folder, in_the_gap, save, before):
    folder.fill({"a.yaml": before} if before else {})
    in_the_gap(save, theirs := OLD.replace("a: 1", "a: theirs"))
    with pytest.raises(StewardError) as caught:
        folder.sources.commit(FileChange("a.yaml", before, OURS.after))
    assert caught.value.code is Code.CONFLICT
    assert folder.texts() == {"a.yaml": theirs}


def test_a_program_that_had_the_file_open_loses_nothing(folder):
    folder.fill({"a.yaml": OLD})
    with (folder.root / "a.yaml").open("a") as slow:
        folder.sources.commit(OURS)
        slow.write("g: theirs\n")
    folder.sources.mend()
    assert folder.texts() == {"a.yaml": OURS.after + "g: theirs\n"}


@pytest.mark.parametrize("after", [OURS.after, None])
def test_a_late_save_that_does_not_fit_is_kept_beside_the_file(folder, after):
    folder.fill({"a.yaml": OLD})
    with (folder.root / "a.yaml").open("r+") as slow:
        folder.sources.commit(FileChange("a.yaml", OLD, after))
        slow.write("a: 9")
    folder.sources.mend()
    texts = folder.texts()
    assert texts.pop("a.yaml", None) == after
    assert list(texts.values()) == [OLD.replace("a: 1", "a: 9")]


def test_no_line_of_another_process_is_lost_in_a_stream_of_edits(folder):
    folder.fill({"a.yaml": "count: 0\n"})
    path, made = folder.root / "a.yaml", 0
    with subprocess.Popen([sys.executable, "-c", APPENDER, path]) as other:
        while other.poll() is None:
            text = path.read_text()
            try:
                edited = f"count: {made + 1}\n" + text.partition("\n")[2]
                folder.sources.commit(FileChange("a.yaml", text, edited))
                made += 1
            except StewardError:
                continue
    folder.sources.mend()
    first, *lines = path.read_text().splitlines()
    assert first == f"count: {made}"
    assert sorted(lines) == sorted(f"# by hand {number}" for number in range(1500))
