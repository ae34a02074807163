"""A database that is gone, or a template that is too deep, is named as the cause."""

import threading
from unittest.mock import patch

import pytest
from sqlalchemy.exc import OperationalError

from homeassistant.components.recorder import get_instance
from tests.harness import boot

from .test_no_recorder import NEEDING, WORKING

TOO_DEEP = {
    "sum": "{{ " + "+".join("1" * 3000) + " }}",
    "brackets": "{{ " + "(" * 3000 + "1" + ")" * 3000 + " }}",
    "filters": "{{ 1" + "|int" * 3000 + " }}",
    "branches": "{% if true %}" * 500 + "{% endif %}" * 500,
    "loops": "{% for i in [1] %}" * 30 + "{% endfor %}" * 30,
}


@pytest.mark.parametrize("template", TOO_DEEP.values(), ids=TOO_DEEP)
async def test_a_template_that_is_too_deep(shared_house, template):
    client = await shared_house.client()
    config = {"triggers": [{"trigger": "template", "value_template": template}], "actions": []}
    for tool, arguments in [
        ("ha_eval_template", {"template": template}),
        ("ha_eval_template", {"condition": template}),
        ("ha_set", {"kind": "automation", "config": config}),
        ("ha_backtest", {"config": config}),
        ("ha_audit", {"kind": "automation", "config": config}),
        (
            "ha_set",
            {
                "kind": "helper",
                "config": {
                    "type": "template",
                    "name": "A",
                    "template_type": "sensor",
                    "state": template,
                },
            },
        ),
    ]:
        error = await client.fail(tool, **arguments)
        assert (error["code"], "too deeply" in error["error"]) == ("invalid", True), (tool, error)


async def test_a_long_text_is_not_taken_for_a_lack_of_memory(shared_house):
    client = await shared_house.client()
    for word in ("word", "not", "-"):
        template = f"{{% for i in range(7000) %}}{word} {{% endfor %}}"
        reply = await client.call("ha_eval_template", template=template)
        assert reply["result"].split()[:2000] == [word] * 2000
    error = await client.fail("ha_eval_template", template="{{ 'word' * 10 ** 9 }}")
    assert error["code"] == "limit"


async def test_a_database_that_fails_and_then_stops(tmp_path):
    async with boot(tmp_path, recorder=True) as house:
        client, recorder = await house.client(), get_instance(house.hass)
        house.expect_error("gone away")
        reading = [it for it in NEEDING if it[0] != "ha_operate"]
        gone = OperationalError("SELECT", {}, Exception("The server has gone away"))
        await recorder.async_block_till_done()
        session = recorder.get_session

        def failing():
            if threading.current_thread() is not recorder:
                raise gone
            return session()

        with patch.object(recorder, "get_session", failing):
            for tool, arguments in reading:
                error = await client.fail(tool, **arguments)
                assert (error["code"], "database" in error["error"]) == ("unavailable", True), error

        await recorder._async_shutdown(None)
        for tool, arguments in reading:
            error = await client.fail(tool, **arguments)
            assert (error["code"], "recorder" in str(error)) == ("unavailable", True), error
        for tool in ("ha_audit", "ha_backtest", "ha_get_overview", "ha_refactor"):
            await client.call(tool, **WORKING[tool])
