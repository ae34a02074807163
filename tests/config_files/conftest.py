import pytest

from custom_components.mcp_steward.config_files import Sources


class Folder:
    """A configuration folder with its Sources."""

    def __init__(self, root):
        self.root = root
        root.mkdir()
        self.sources = Sources(root)

    def fill(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())
        return self.sources.draft()

    def commit(self, draft):
        for change in draft.changes():
            self.sources.commit(change)

    def texts(self):
        files = (path for path in self.root.rglob("*") if path.is_file())
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes().decode() for path in files
        }


@pytest.fixture
def make_folder(tmp_path):
    return lambda name: Folder(tmp_path / name)


@pytest.fixture
def folder(make_folder):
    return make_folder("config")
