"""Make each generated home's request for real, and watch its lock.

python -m tests.guard.proof 2000
"""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from random import Random
import sys
import tempfile

import yaml

from homeassistant.helpers import area_registry as ar, entity_registry as er, label_registry as lr
from tests.harness import boot

from .entities import BLUEPRINTS
from .generate import Home

TOGETHER = 50
"""Homes that share one Home Assistant. They have no entity in common."""
_KEYED = ("input_boolean", "group", "script")


@dataclass
class Result:
    home: Home
    asked: bool
    opened: bool

    def __str__(self):
        config = yaml.safe_dump(
            _package([self.home], self.home.config), default_flow_style=None, width=200
        )
        return f"{self.home.parts}\n{self.home.request}\n{config}"


class _Unaliased(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


def _package(homes, domains):
    merged = {it: [own for home in homes for own in home.config.get(it, ())] for it in domains}
    return {key: dict(it) if key in _KEYED else it for key, it in merged.items() if it}


def _text(homes, domains):
    return yaml.dump(_package(homes, domains), Dumper=_Unaliased, sort_keys=False)


async def _furnish(house, homes):
    hass, registry = house.hass, er.async_get(house.hass)
    for home in homes:
        for domain, name in home.devices:
            await house.add(
                domain, name, **({"is_locked": True} if domain == "lock" else {"is_on": False})
            )
    for home in homes:
        for name, entities in home.labels.items():
            lr.async_get(hass).async_create(name)
            for it in filter(registry.async_is_registered, entities):
                registry.async_update_entity(it, labels={name, *registry.async_get(it).labels})
        for name, entities in home.areas.items():
            ar.async_get(hass).async_create(name)
            for it in filter(registry.async_is_registered, entities):
                registry.async_update_entity(it, area_id=name)
    # Templates read labels only when they are set up. Automations come last, so that none has run.
    await hass.services.async_call("template", "reload", blocking=True)
    await hass.async_block_till_done()
    for home in homes:
        (house.config_dir / f"packages/{home.name}.yaml").write_text(_text([home], ["automation"]))
    await hass.services.async_call("automation", "reload", blocking=True)
    await hass.async_block_till_done()


async def _opens(house, home):
    for _ in range(2):
        await house.hass.async_block_till_done(wait_background_tasks=False)
        await asyncio.sleep(0.002)
    house.hass.bus.async_fire(home.poke["event_type"])
    await house.hass.async_block_till_done()
    return (home.lock, "unlock") in house.calls


async def trial(folder, seed, count=TOGETHER):
    """Return the results of some homes. One whose lock opens without the client is left out."""
    homes = [Home(f"h{number}", Random(f"{seed} {number}")) for number in range(count)]
    domains = {it for home in homes for it in home.config} - {"automation"}
    files = BLUEPRINTS | {"packages/homes.yaml": _text(homes, sorted(domains))}
    results = []
    async with boot(
        folder, files=files, components=["logbook", "template"], recorder=True
    ) as house:
        await _furnish(house, homes)
        client = await house.client()
        for home in homes:
            if await _opens(house, home):
                continue
            reply = await client.call(home.request[0], **home.request[1])
            if asked := reply["status"] == "pending_approval":
                assert not await _opens(house, home), Result(home, asked, opened=True)
                await house.ws(
                    "mcp_steward/changes/decide", change_id=reply["change_id"], approve=True
                )
            results.append(Result(home, asked, await _opens(house, home)))
    return results


async def main(count, first_seed=100):
    results = []
    for seed in range(first_seed, first_seed + 1000):
        with tempfile.TemporaryDirectory() as folder:
            results += await trial(Path(folder), seed)
        if len(results) >= count:
            break
    missed = [it for it in results if it.opened and not it.asked]
    asked, needless = (
        sum(it.asked and (always or not it.opened) for it in results) for always in (True, False)
    )
    lines = [
        *missed,
        f"{len(results)} homes, {sum(it.opened for it in results)} opened, {len(missed)} missed",
        f"{asked} questions, {needless} of them needless",
    ]
    sys.stdout.write("".join(f"{it}\n" for it in lines))
    return results


if __name__ == "__main__":
    found = asyncio.run(main(*map(int, sys.argv[1:])))
    sys.exit(any(it.opened and not it.asked for it in found))
