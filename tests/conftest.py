"""Fixtures for every test. `tests.harness` describes their use."""

import os
from pathlib import Path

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


@pytest.fixture(scope="session", autouse=True)
def _measure_children(pytestconfig):
    """Under --cov, reach the sandbox's children, which inherit almost no environment."""
    from custom_components.mcp_steward.sandbox import process  # noqa: PLC0415

    bare = process._environment

    def measured():
        environment = bare()
        hook = Path(__file__).parent / "harness/child_coverage"
        return environment | {
            "PYTHONPATH": f"{hook}{os.pathsep}{environment['PYTHONPATH']}",
            "CHILD_COVERAGE": str(pytestconfig.rootpath / ".coverage"),
        }

    with pytest.MonkeyPatch.context() as patch:
        if pytestconfig.getoption("cov_source"):
            patch.setattr(process, "_environment", measured)
        yield
