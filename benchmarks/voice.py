"""Count model rounds and input bytes for spoken sentences, with our compact API and with Assist.

Run it as `python -m benchmarks.voice`. No model runs: a model wrote the calls in `sentences.py`, as
it would make them from each API's prompt and tools. Each is made for real, and its outcome checked.
"""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
import time

import probatio

# Imported here, as in the tests, so that the harness does not take it for a call off the loop.
import custom_components.mcp_steward.api.runtime  # noqa: F401
from homeassistant.components.homeassistant.exposed_entities import (
    async_expose_entity,
    async_should_expose,
)
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import llm
from homeassistant.helpers.json import json_bytes
from scripts.house.devices import Spec
from scripts.house.family import family_devices
from scripts.house.voice import Voice, add_voice
from tests.harness import boot

from .sentences import SENTENCES, Sentence

APIS = {"mcp_steward": "MCP Steward", "assist": "Assist"}
SIZES = (0, 300, 1000)
"""Exposed entities. With 0, the family home exposes what Home Assistant does by default."""


@dataclass(frozen=True)
class Result:
    """What one API needed in one home, on average for a sentence."""

    exposed: int
    failed: list[str]
    rounds: float
    input_bytes: float
    prompt_seconds: float


async def _offer(hass: HomeAssistant, voice: Voice, api: str) -> llm.APIInstance:
    device_id = voice.satellites["kitchen"]
    context = llm.LLMContext(
        "anthropic", Context(), "en", "conversation", device_id, agent_id="conversation.scripted"
    )
    return await llm.async_get_api(hass, api, context)


def _declared(offer: llm.APIInstance) -> bytes:
    return json_bytes(
        [
            {
                "name": it.name,
                "description": it.description,
                "parameters": probatio.to_openapi(
                    it.parameters, custom_serializer=offer.custom_serializer
                ),
            }
            for it in offer.tools
        ]
    )


async def _say(
    hass: HomeAssistant, voice: Voice, api: str, sentence: Sentence
) -> tuple[bool, list[int]]:
    """Return whether it worked, and the bytes that the model read in each round."""
    offer = await _offer(hass, voice, api)
    known = f"{llm.DEFAULT_INSTRUCTIONS_PROMPT}{offer.api_prompt}{sentence.text}"
    tools = len(_declared(offer))
    rounds = [len(known.encode()) + tools]
    if sentence.in_prompt and sentence.in_prompt in offer.api_prompt:
        return True, rounds
    calls = (sentence.assist, sentence.assist_then) if api == "assist" else (sentence.ours,)
    for name, arguments in filter(None, calls):
        reply = json_bytes((await offer.async_call_tool(llm.ToolInput(name, arguments))).data)
        await hass.async_block_till_done()
        rounds.append(rounds[-1] + len(name) + len(json_bytes(arguments)) + len(reply))
    return sentence.check(hass, voice, reply.decode()), rounds


def _expose(hass: HomeAssistant, plan: Spec, wanted: int) -> int:
    """Keep the family home's exposure, and expose as much of the estate as makes up the number."""
    family = {it["name"] for it in family_devices(faults=True)}
    estate = [
        entity["entity_id"]
        for device in plan["devices"]
        if device["name"] not in family
        for entity in device["entities"]
    ]
    others = set(hass.states.async_entity_ids()).difference(estate)
    count = sum(async_should_expose(hass, "conversation", it) for it in others)
    for index, entity_id in enumerate(estate):
        async_expose_entity(hass, "conversation", entity_id, should_expose=count + index < wanted)
    return max(count, wanted)


async def measure(api: str, size: int) -> Result:
    """Say every sentence once, in a new home."""
    with TemporaryDirectory() as folder:
        options = {
            "entities": size and size + 100,
            "automations": 0,
            "components": ["conversation"],
        }
        async with boot(Path(folder), **options) as house:
            hass, voice = house.hass, await add_voice(house.hass)
            exposed = _expose(hass, house.plan, size)
            said = {it.text: await _say(hass, voice, api, it) for it in SENTENCES}
            seconds = []
            for _ in range(30):
                started = time.perf_counter()
                await _offer(hass, voice, api)
                seconds.append(time.perf_counter() - started)
    return Result(
        exposed,
        [text for text, (worked, _) in said.items() if not worked],
        mean(len(rounds) for _, rounds in said.values()),
        mean(sum(rounds) for _, rounds in said.values()),
        median(seconds),
    )


async def main() -> None:
    """Print the table."""
    print("| Exposed | API | Worked | Rounds | Input bytes | Prompt and tools built in |")
    print("|---|---|---|---|---|---|")
    for size in SIZES:
        for api, name in APIS.items():
            it = await measure(api, size)
            worked = f"{len(SENTENCES) - len(it.failed)} of {len(SENTENCES)}"
            failed = "".join(f" Not: {text}" for text in it.failed)
            print(
                f"| {it.exposed:,} | {name} | {worked}{failed} | {it.rounds:.2f} "
                f"| {it.input_bytes:,.0f} | {it.prompt_seconds * 1000:.1f} ms |"
            )


if __name__ == "__main__":
    asyncio.run(main())
