"""Replies must not confirm a guess at a secret or a hidden entity."""

from tests.small_homes import do, home, settings, text

SECRETS = 'alarm_code: "73914862"\nwifi_password: quartz-heron-lantern-58\n'


async def test_echoed_attribute_names_do_not_give_a_pin_away(tmp_path):
    files = {"secrets.yaml": SECRETS + "door_pin: 4711\n"}
    async with home(tmp_path, files=files, profile="read") as (_, client):
        guesses = [str(it) for it in range(4650, 4750)]
        reply = await text(client, "ha_get_state", entity_ids="sun.sun", attributes=guesses)
        assert [it for it in guesses if f'"{it}"' not in reply] != ["4711"]


async def test_errors_do_not_give_a_pin_away(tmp_path):
    files = {"secrets.yaml": SECRETS + "door_pin: 4711\n"}
    async with home(tmp_path, files=files, profile="read") as (_, client):
        reply = await text(client, "ha_describe", topic="4710 4711 4712")
        assert ("4710" in reply) == ("4711" in reply), reply


async def test_echoed_attribute_names_do_not_give_a_hidden_entity_away(tmp_path):
    async with home(tmp_path) as (house, client):
        await settings(house, visibility={"hide": {"entities": ["person.alex"]}})
        reply = await text(
            client, "ha_get_state", entity_ids="sun.sun", attributes=["person.alex", "person.zed"]
        )
        assert ("person.alex" in reply) == ("person.zed" in reply), reply


async def test_password_helper_in_the_journal(tmp_path):
    package = "input_text: {door_code: {mode: password}}"
    async with home(tmp_path, package) as (house, client):
        await do(client, "input_text.set_value", "input_text.door_code", {"value": "918273"})
        assert house.hass.states.get("input_text.door_code").state == "918273"
        reader = await house.client("read")
        seen = await text(reader, "ha_get_changes")
        logged = str(await house.ws("mcp_steward/calls/list"))
        assert ("door_code" in seen, "door_code" in logged) == (True, True)
        assert ("918273" in seen, "918273" in logged) == (False, False), seen


async def test_a_user_name_in_secrets_does_not_garble_templates(tmp_path):
    files = {"secrets.yaml": SECRETS + "nas_user: alex\n"}
    async with home(tmp_path, files=files) as (house, client):
        await house.add("switch", "Alex Heater")
        await do(client, "switch.turn_on", "switch.alex_heater")
        changes = await text(await house.client("read"), "ha_get_changes")
        assert "switch.alex_heater" in changes


async def test_hidden_script_in_data_reads_like_a_missing_one(tmp_path):
    async with home(tmp_path) as (house, client):
        await settings(house, visibility={"hide": {"entities": ["script.good_night"]}})
        hidden = await do(client, "script.movie_time", data={"x": "script.good_night"})
        missing = await do(client, "script.movie_time", data={"x": "script.good_nacht"})
        assert hidden.get("code") == missing.get("code")


async def test_hidden_entity_as_a_scripts_variable(tmp_path):
    package = """
script:
  report:
    sequence:
      - variables: {out: {state: "{{ states('person.' ~ who) }}"}}
      - {stop: done, response_variable: out}
"""
    async with home(tmp_path, package) as (house, client):
        await settings(house, visibility={"hide": {"entities": ["person.alex"]}})
        assert "home" not in str(
            (await do(client, "script.report", data={"who": "alex"})).get("response")
        )


async def test_long_odd_text_is_answered(tmp_path):
    """These once took a time that grew with the square of their length."""
    async with home(tmp_path, profile="build") as (house, client):
        await settings(house, visibility={"hide": {"entities": ["person.alex"]}})
        for filler in ("eyJ-", "a", "a.", "://a:"):
            reply = await text(client, "ha_get_state", entity_ids=filler * 200)
            assert "not_found" in reply
            config = {"description": filler * 50_000}
            edit = {"kind": "automation", "id": "hallway_motion_light", "config": config}
            assert "dry_run" in await text(client, "ha_set", **edit, dry_run=True)
        data = {"options": ["a"] * 6000}
        assert (await do(client, "input_select.set_options", "input_select.house_mode", data))[
            "code"
        ] == "limit"
