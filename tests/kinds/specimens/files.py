from tests.changes.test_git import git, start_repository

from . import Specimen


def _text(house, file):
    path = house.config_dir / file
    return path.read_text() if path.exists() else None


SPECIMENS = [
    Specimen(
        kind="file",
        label="yaml",
        id="packages/party.yaml",
        create={"text": "# For the weekend\ninput_boolean:\n  party:\n"},
        update={"text": "# For the weekend\ninput_boolean:\n  party: {name: Party}\n"},
        bad={"input_boolean": {"party": {"colour": "red"}}},
        cause="colour",
        outside=_text,
    ),
    Specimen(
        kind="file",
        label="text",
        id="www/notes.txt",
        create={"text": "Bins on Monday"},
        update={"text": "Bins on Tuesday\n"},
        bad={"lines": 2},
        cause="as text",
        outside=_text,
    ),
    Specimen(
        kind="commit",
        id="HEAD",
        prepare=start_repository,
        outside=lambda house, name: git(house, "rev-parse", name),
        deletes=False,
    ),
]
