"""Every text, list and body has a limit, which a refusal names."""

import json
from pathlib import Path

from mcp import types
from mcp.shared.exceptions import MCPError
import pytest

from benchmarks.arguments import subjects
from custom_components.mcp_steward.features.coercion import coerce
from custom_components.mcp_steward.model import limits
from custom_components.mcp_steward.model.arguments import Arg
from custom_components.mcp_steward.model.errors import StewardError

SUBJECTS = list(subjects())


@pytest.fixture(scope="module")
async def client(shared_house):
    return await shared_house.client(code=True)


async def test_each_argument_is_refused_just_past_its_limit(shared_house, client):
    compact = await shared_house.client(compact=True)
    await shared_house.ws("mcp_steward/clients/update", client_id=client.id, cameras=True)
    assert len(SUBJECTS) > 150
    for subject in SUBJECTS:
        caller = compact if subject.is_compact else client
        error = await caller.fail(subject.tool, **subject.filled(subject.arg.size_limit + 1))
        assert error["code"] == "limit", (subject.name, error)
        assert error["error"].startswith(
            f"{subject.path} takes at most {subject.arg.size_limit:,} "
        ), subject.name
    assert shared_house.calls == []


def test_each_argument_is_accepted_at_its_limit_which_fits_in_a_request():
    for subject in {(it.arg.type, it.arg.size_limit): it for it in SUBJECTS}.values():
        arguments = subject.filled(subject.arg.size_limit)
        assert len(json.dumps(arguments)) < limits.REQUEST_BYTES
        assert coerce(subject.arg, subject.value(subject.arg.size_limit))


@pytest.mark.parametrize(
    ("arg", "value"),
    [
        (Arg("string"), "x" * 1001),
        (Arg("integer"), "0" * 1001),
        (Arg("array", items=Arg("string")), ["x"] * 101),
        (Arg("array", items=Arg("string")), json.dumps(["x"] * 101)),
        (Arg("array", items=Arg("string")), ["x" * 1001]),
        (Arg("object"), {"a": "x" * limits.BODY_BYTES}),
        (Arg("object"), json.dumps({"a": "x" * limits.BODY_BYTES})),
        (Arg("object"), {"a": [0] * 40_000}),
        (Arg("object", shorthand="a"), "{{" + "x" * limits.BODY_BYTES),
    ],
    ids=lambda it: getattr(it, "type", ""),
)
def test_a_new_argument_has_a_limit_without_declaring_one(arg, value):
    with pytest.raises(StewardError, match=r"^new(\[0\])? takes at most"):
        coerce(Arg("object", fields={"new": arg}), {"new": value})


async def test_no_other_spelling_gets_past_a_limit(client):
    ids = [f"light.lamp_{number}" for number in range(5001)]
    light = {"service": "light.turn_on"}
    for tool, arguments, named in (
        ("ha_search", {"q": "lamp kitchn " * 8500}, "query"),
        ("ha_search", {"area": ["a"] * 100, "area_id": ["b"]}, "area"),
        ("ha_search", {f"key{number}": 1 for number in range(5000)}, "The call"),
        ("ha_get_history", {"entity_ids": ", ".join(ids[:51])}, "entity_ids"),
        ("ha_get_state", {"entity_ids": "a b," * 300}, "entity_ids[0]"),
        ("ha_call_service", {**light, "target": ",".join(ids)}, "target.entity_id"),
        ("ha_call_service", {**light, "data": {"entity_id": ",".join(ids)}}, "data.entity_id"),
        ("ha_call_service", {**light, "data": {"area_id": "a" * 1001}}, "data.area_id[0]"),
    ):
        error = await client.fail(tool, **arguments)
        assert (error["code"], error["error"][: len(named) + 1]) == ("limit", f"{named} ")


async def test_invented_attributes_do_not_pile_up(client):
    states = [
        {"entity_id": "sensor.a", "state": "1", "attributes": {f"key_{number}": 1}}
        for number in range(2000)
    ]
    error = await client.fail("ha_backtest", id="hallway_motion_light", states=states)
    assert error["error"].startswith("states takes at most 200,000 values")


async def test_a_saved_template_has_a_limit_of_its_own(client):
    config = {"alias": "Long", "variables": {"text": "{{ 1 }}," * 5001}, "sequence": []}
    error = await client.fail("ha_set", kind="script", config=config)
    assert error["error"].startswith("A saved template takes at most 25,000 characters.")


async def test_many_ids_in_one_text_count_singly(client):
    reply = await client.call("ha_get_state", entity_ids=", ".join(["light.kitchen_lamp"] * 300))
    assert len(reply["states"]) == 1


async def test_a_list_of_faulty_items_is_not_read_to_its_end(client):
    error = await client.fail("ha_apply", changes=[{"kind": "label", "nonsense": 1}] * 2000)
    assert error["error"].startswith("25 faults")


async def test_prompts_and_resources(client):
    session, long = client.session, "lamp kitchn " * 400
    with pytest.raises(MCPError, match="entity takes at most 4,000 characters"):
        await session.get_prompt("explain", {"entity": long})
    with pytest.raises(MCPError, match="at most 100 arguments"):
        await session.get_prompt("explain", {str(it): "x" for it in range(101)})
    with pytest.raises(MCPError, match="entity takes at most 4,000 characters"):
        await session.complete(
            types.PromptReference(name="explain"), {"name": "entity", "value": long}
        )
    with pytest.raises(MCPError, match="uri takes at most 1,000 characters"):
        await session.read_resource("steward://" + "a" * 1000)


def test_the_docs_state_the_usual_limits():
    page = (Path(__file__).parents[2] / "docs/safety.md").read_text("utf-8")
    table = page.partition("## Size limits")[2]
    for arg in (Arg("string"), Arg("array")):
        assert arg.limit_in_words() in table
    assert f"{limits.BODY_BYTES // 1024} KiB and {Arg('object').value_limit:,} values" in table
