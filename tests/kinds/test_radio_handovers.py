"""Radio operations that take or show a secret, and so are left to the user."""

import pytest

from .stand_ins import settle
from .stand_ins.radios import KEY, add_radios

HANDOVERS = [
    ("Plug", "share", "devices/device/{Plug}"),
    ("matter", "set_wifi_credentials", "matter/options"),
    ("matter", "set_thread_credentials", "matter/options"),
    ("thread", "import_dataset", "thread"),
]


@pytest.fixture(scope="module")
async def radios(shared_house):
    return await add_radios(shared_house)


@pytest.fixture(scope="module")
async def client(shared_house, radios):
    return await shared_house.client()


@pytest.mark.parametrize(("target", "operation", "page"), HANDOVERS)
async def test_the_user_gets_a_link_and_nothing_is_sent(client, radios, target, operation, page):
    reply = await client.call("ha_operate", kind="radio", id=target, operation=operation)
    assert (reply["status"], radios.sent) == ("unchanged", [])
    assert reply["needs_person"]
    assert reply["link"].endswith(f"/config/{page.format(**radios.ids)}")
    described = await client.call(
        "ha_describe", topic="radio:thread" if target == "thread" else "radio:matter"
    )
    assert operation in described["device" if target == "Plug" else "network"]["operations"]


async def test_a_link_is_given_only_for_what_offers_it_and_is_visible(shared_house, client):
    share = {"kind": "radio", "operation": "share"}
    assert "no share" in str(await client.fail("ha_operate", id="Bulb", **share))
    error = await client.fail("ha_operate", id="matter", **share)
    assert "set_wifi_credentials" in error["operations"]
    blind = await shared_house.client(visibility={"hide": {"entities": ["switch.plug"]}})
    assert (await blind.fail("ha_operate", id="Plug", **share))["code"] == "not_found"


async def test_a_secret_that_is_sent_anyway_is_refused_and_kept_nowhere(
    shared_house, client, radios, caplog
):
    async def refusal(target, operation, data):
        error = await client.fail(
            "ha_operate", kind="radio", id=target, operation=operation, data=data
        )
        assert KEY not in str(error)
        return str(error)

    for target, operation, _ in HANDOVERS:
        for data in ({"password": KEY}, {"tlv": KEY}, {"value": [KEY]}, {KEY: 1}):
            assert "neither used nor stored" in await refusal(target, operation, data)
        assert "must be an object" in await refusal(target, operation, KEY)
    # A client may also guess at the operation, or at a field of another one.
    assert "import_dataset" in await refusal("thread", "add_dataset", {"tlv": KEY})
    assert "data.dataset" in await refusal("matter", "pair", {"code": "1", "dataset": KEY})
    compact = await shared_house.client(compact=True)
    arguments = {"kind": "radio", "id": "thread", "operation": "import_dataset"}
    for tool in ("ha_call_write_tool", "ha_call_read_tool"):
        await compact.fail(tool, name="ha_operate", arguments=arguments | {"data": {"tlv": KEY}})
    assert radios.sent == []

    activity = str(await shared_house.ws("mcp_steward/calls/list"))
    assert "ha_operate" in activity
    assert KEY not in activity + caplog.text
    files = [it for it in shared_house.config_dir.rglob("*") if it.is_file()]
    assert [it for it in files if KEY.encode() in it.read_bytes()] == []


async def test_a_setup_code_is_masked_under_each_of_its_names(shared_house, client, radios):
    radios.newcomer, code = "New plug", "MT:Y.K90AFN00S-.548G00"
    replies = await settle(
        shared_house, client, kind="radio", id="matter", operation="pair", data={"qr_code": code}
    )
    assert radios.sent.pop() == ("matter/commission", {"code": code})
    assert code not in str([replies, await shared_house.ws("mcp_steward/calls/list")])
