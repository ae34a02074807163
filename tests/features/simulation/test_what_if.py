"""A backtest says what it read, and counts as run only what would have run."""

import pytest

from tests.harness import boot

LAMP = {"action": "light.turn_on", "target": {"entity_id": "light.kitchen_lamp"}}
THRICE = [{"trigger": "time", "at": ["08:00", "08:10", "09:00"]}]
LEAVES = [
    {"entity_id": "person.alex", "state": "home"},
    {"entity_id": "person.alex", "state": "not_home", "at": "08:00"},
]


@pytest.fixture(scope="module")
async def backtest(tmp_path_factory):
    async with boot(tmp_path_factory.mktemp("house")) as house:
        client = await house.client("read")

        async def run(states=(), **config):
            reply = await client.call(
                "ha_backtest", config=config, start="2040-01-01", states=states
            )
            assert not house.calls
            return reply

        run.house = house
        yield run


async def test_a_person_is_followed_into_zones_and_an_unread_state_is_named(backtest):
    at_home = backtest.house.hass.states.get("zone.home").attributes["persons"]
    others = len({*at_home} - {"person.alex"})
    person = {"entity_id": "person.alex", "zone": "zone.home"}
    reply = await backtest(
        [*LEAVES, {"entity_id": "sensor.made_up", "state": "on"}],
        triggers=[
            {"trigger": "state", "entity_id": "zone.home", "to": str(others), "id": "count"},
            {"trigger": "zone", **person, "event": "leave", "id": "leave"},
            {"trigger": "zone", **person, "event": "enter", "id": "enter"},
        ],
    )
    assert reply["by_trigger"] == {"count": 1, "leave": 1}
    assert set(reply["runs"]) == {"2040-01-01T08:00:00+01:00"}
    assert "Nothing read what was invented for sensor.made_up." in " ".join(reply["notes"])


async def test_a_person_counts_as_read_through_a_zone(backtest):
    reply = await backtest(LEAVES, triggers=[{"trigger": "state", "entity_id": "zone.home"}])
    assert reply["triggered"] == 1
    assert "Nothing read" not in str(reply)


async def test_a_run_that_would_raise_has_not_run(backtest):
    divides = LAMP | {"data": {"brightness": "{{ 100 / now().minute }}"}}
    late = {"if": "{{ now().hour == 9 }}", "then": [{"action": "notify.nobody"}]}
    reply = await backtest(triggers=THRICE, actions=[{"delay": 5}, late, divides])
    assert (reply["triggered"], reply["ran"], reply["failed"]) == (3, 1, 2)
    assert reply["runs"] == ["2040-01-01T08:10:00+01:00"]
    errors = {it["by"]: it["error"] for it in reply["errors"]}
    assert "division by zero" in errors["/actions/2"]
    assert errors["/actions/1/then/0"] == "No service 'notify.nobody'."


async def test_a_run_that_the_mode_drops_has_not_run(backtest):
    reply = await backtest(triggers=THRICE, actions=[LAMP, {"delay": "00:30:00"}])
    assert (reply["triggered"], reply["ran"]) == (3, 2)
    assert [(it["by"], it["times"]) for it in reply["stopped"]] == [("/mode", 1)]
