"""Home Assistant's KNX integration, through a tunnel to knxd with an empty bus."""

from functools import partial

import pytest
from xknx import XKNX
from xknx.io import ConnectionConfig, ConnectionType

from homeassistant.components.knx.const import DOMAIN, KNX_MODULE_KEY
from scripts.house.folder import free_port
from tests.harness import boot
from tests.harness.waiting import until
from tests.kinds.stand_ins import settle

from .multicast import multicast_link
from .programs import serving

ADDRESS = "1/2/3"
SWITCH = {"entity": {"name": "Pump"}, "knx": {"ga_switch": {"write": ADDRESS}}}


@pytest.fixture(scope="module")
def link():
    """Let Home Assistant find knxd by multicast."""
    with multicast_link():
        yield


@pytest.fixture(scope="module")
async def house(tmp_path_factory, link):
    folder, port = tmp_path_factory.mktemp("knx"), free_port()
    knxd = ("knxd", "-e", "0.0.1", "-E", "0.0.2:8", f"--listen-tcp={port}", "-D", "-T", "-S")
    async with (
        serving(*knxd, "-b", "dummy:", port=port, log=folder / "knxd.log"),
        boot(folder, frontend=True) as house,
    ):
        flows = house.hass.config_entries.flow
        step = await flows.async_init(DOMAIN, context={"source": "user"})
        step = await flows.async_configure(step["flow_id"], {"connection_type": "automatic"})
        assert step["type"] == "create_entry", step
        await house.hass.async_block_till_done()
        await until(lambda: house.hass.data[KNX_MODULE_KEY].telegrams.store)
        yield house


@pytest.fixture(scope="module")
async def client(house):
    return await house.client()


@pytest.fixture
def waits(house, client):
    return partial(settle, house, client, kind="radio", id="knx")


async def read(client, path):
    return (await client.call("ha_get", kind="radio", id="knx", path=path))[path]


async def test_an_entity_is_added_heard_on_the_bus_and_removed(house, client, waits):
    assert (await read(client, "status"))["connected"]
    assert await read(client, "groups") == {}

    _, done = await waits(operation="add_entity", data={"platform": "switch", "config": SWITCH})
    assert (done["status"], done["entity_id"]) == ("applied", "switch.pump")
    assert await read(client, "entities") == {ADDRESS: ["switch.pump"]}

    heard = []
    tunnel = ConnectionConfig(
        connection_type=ConnectionType.TUNNELING, gateway_ip="127.0.0.1", route_back=True
    )
    async with XKNX(connection_config=tunnel, telegram_received_cb=heard.append):
        done = await client.call("ha_call_service", service="switch.turn_on", target="switch.pump")
        assert done["status"] == "applied"
        await until(lambda: heard)
    assert str(heard[0].destination_address) == ADDRESS
    telegram = (await read(client, "telegrams"))[0]
    assert (telegram["destination"], telegram["telegramtype"]) == (ADDRESS, "GroupValueWrite")
    assert telegram["payload"] == 1

    _, done = await waits(operation="remove_entity", data={"entity_id": "switch.pump"})
    assert (done["status"], house.hass.states.get("switch.pump")) == ("applied", None)


async def test_a_faulty_entity_fails_with_the_cause(waits):
    faulty = SWITCH | {"knx": {"ga_switch": {"write": "99/99/99"}}}
    _, done = await waits(operation="add_entity", data={"platform": "switch", "config": faulty})
    assert done["status"] == "failed"
    assert "ga_switch" in str(done)
