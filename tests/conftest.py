"""Fixtures for every test. `tests.harness` describes their use."""

import pytest

# Home Assistant aliases some libraries when imported, which must precede their first use.
import homeassistant  # noqa: F401
from tests.harness import boot
from tests.harness.watchdog import watchdog


@pytest.fixture
async def house(tmp_path):
    async with boot(tmp_path) as running:
        yield running


@pytest.fixture(scope="module")
async def shared_house(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house")) as running:
        yield running


@pytest.fixture(autouse=True)
def _no_unexpected_errors():
    yield
    try:
        watchdog.check()
    finally:
        watchdog.expected.clear()
