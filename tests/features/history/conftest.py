"""The demo house with its two weeks of history, one for each module."""

import pytest

from tests.harness import boot


@pytest.fixture(scope="module")
async def demo(request, tmp_path_factory):
    files = getattr(request.module, "FILES", None)
    async with boot(tmp_path_factory.mktemp("past"), history=True, files=files) as house:
        yield house


@pytest.fixture(scope="module")
async def client(demo):
    return await demo.client(name="Claude")
