"""Shorthands for the tests of a radio. A module that uses them has a fixture `home`."""

from functools import partial

import pytest

from tests.kinds.stand_ins import settle


@pytest.fixture(scope="module")
async def client(home):
    return await home.client()


@pytest.fixture
def read(client):
    async def read(name, path):
        return (await client.call("ha_get", kind="radio", id=name, path=path))[path]

    return read


@pytest.fixture
def goes(client):
    return partial(client.call, "ha_operate", kind="radio")


@pytest.fixture
def waits(home, client):
    return partial(settle, home, client, kind="radio")
