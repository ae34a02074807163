"""An audit looks only at shortlists, and must find what it would if it looked at everything."""

from collections import Counter
from random import Random
from unittest.mock import patch

import pytest

from custom_components.mcp_steward.insight.audit import FILERS
from custom_components.mcp_steward.insight.audit.filing import ALWAYS, Filing
from custom_components.mcp_steward.insight.audit.shortlists import Shortlists
from custom_components.mcp_steward.insight.audit.survey import Survey

from .churn import churning


async def _report(client):
    return await client.call("ha_audit", checks="all", unfold=True, limit=1000)


def _looking_at_everything():
    saved = Survey._saved

    def everything(survey, _keys):
        library = survey.services.library
        return saved(survey, [*library.entries, *library.outskirts])

    return patch.object(Survey, "_saved", everything)


async def _kept_and_fresh(app):
    fresh = Shortlists(app.box.wiring, app.box.library, FILERS)
    await fresh.refresh()
    return [
        {
            (keys_of.__qualname__, key, thing)
            for keys_of, filing in it.filings.items()
            for key in filing.used
            for thing in filing.under([key])
        }
        for it in (app.box.shortlists, fresh)
    ]


@pytest.mark.parametrize("seed", [122, 127])
async def test_no_change_of_the_home_hides_a_finding(tmp_path, seed):
    found = Counter()
    async with churning(tmp_path, Random(seed)) as churn:
        client = await churn.house.client("read")
        for step in range(70):
            change = await churn.change()
            report = await _report(client)
            kept, fresh = await churn.house.entry.runtime_data.thread.run(_kept_and_fresh)
            assert kept == fresh, (step, change)
            with _looking_at_everything():
                assert report == await _report(client), (step, change)
            assert "did not finish" not in str(report["incomplete"])
            found.update(it["check"] for it in report["findings"])
    assert found.keys() >= {"unknown_reference", "never_fires", "loop", "fight", "protected"}


def test_a_filing_holds_what_was_last_put():
    rng, filing, model = Random(1), Filing(), {}
    keys = [ALWAYS, *"abcde"]
    for _ in range(2000):
        thing = rng.choice("vwxyz")
        model[thing] = rng.choices(keys, k=rng.randrange(4))
        filing.put(thing, model[thing])
        counts = Counter(key for own in model.values() for key in {*own})
        assert filing.used == counts.keys()
        assert filing.shared == {key for key, count in counts.items() if count > 1}
        assert all(key in model[filing.first(key)] for key in counts)
        wanted = rng.sample(keys, 2)
        assert filing.under(wanted) == {
            it for it, own in model.items() if {ALWAYS, *wanted}.intersection(own)
        }
