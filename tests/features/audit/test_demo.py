"""The demo house, with and without its planted faults."""

import json

from tests.harness import boot


async def test_one_call_finds_every_planted_fault(shared_house):
    reply = await (await shared_house.client("read")).call("ha_audit")
    assert [(it["severity"], it["check"], it["id"]) for it in reply["findings"]] == [
        ("error", "unknown_reference", "pantry_light"),
        ("error", "failing", "dinner_bell"),
        ("warning", "unknown_reference", "family-home"),
        ("warning", "unavailable", "sensor.shed_humidity"),
        ("warning", "low_battery", "sensor.workshop_smoke_battery"),
        ("warning", "stale", "sensor.freezer_temperature"),
    ]
    assert len(json.dumps(reply)) < 2500
    typo, _, card = reply["findings"][:3]
    lines = (shared_house.config_dir / typo["file"]).read_text().splitlines()
    assert "light.pantry_celing" in lines[typo["line"] - 1]
    assert typo["path"] == "/actions/0/target/entity_id"
    assert "switch.christmas_tree" in card["message"]
    assert card.keys().isdisjoint({"fix", "did_you_mean"})


async def test_a_clean_house_has_no_finding(tmp_path):
    async with boot(tmp_path, faults=False, entities=400, automations=60) as house:
        client = await house.client("read")
        reply = await client.call("ha_audit")
        assert reply["findings"] == []
        assert list(reply["incomplete"]) == ["stale"]
        tidy = await client.call("ha_audit", checks="all")
        assert list(tidy["counts"]) == ["info"]
        assert list(tidy["incomplete"]) == ["stale"]
