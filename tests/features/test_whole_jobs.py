"""The twelve whole jobs, within their budget of calls and bytes."""

from benchmarks.whole_jobs import run_jobs, total
from tests.harness import boot


async def test_every_job_is_done_within_the_budget(tmp_path):
    async with boot(tmp_path, history=True, faults=True, components=["history"]) as house:
        client = await house.client()
        scores = await run_jobs(client.url, house.ws, house.config_dir)
    assert not (failure := total(scores).failure), failure
