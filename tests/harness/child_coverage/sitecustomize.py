"""Measure a sandbox child. It is killed rather than stopped, so it saves before each message."""

import os

from coverage import Coverage

_coverage = Coverage(
    os.environ["CHILD_COVERAGE"], data_suffix=True, config_file=False, include="*/steward_child/*"
)
_coverage.start()

from steward_child.link import Link  # noqa: E402

_send = Link.send


def _save_and_send(self, message):
    _coverage.save()
    _send(self, message)


Link.send = _save_and_send
