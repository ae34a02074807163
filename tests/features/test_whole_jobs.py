"""The whole jobs, within their budget of calls and bytes."""

from benchmarks.energy import ENERGY_FILES
from benchmarks.whole_jobs import LARGE_HOME, LARGE_JOBS, run_jobs, total
from tests.harness import boot


async def test_every_job_is_done_within_the_budget(tmp_path):
    async with boot(tmp_path, history=True, faults=True, components=["history"]) as house:
        client = await house.client()
        scores = await run_jobs(client.url, house.ws, house.config_dir)
    assert not (failure := total(scores).failure), failure


async def test_the_jobs_of_a_large_home(tmp_path):
    options = {"files": ENERGY_FILES, "components": ["history", "energy"], **LARGE_HOME}
    async with boot(tmp_path, **options) as house:
        house.expect_error("Cannot rename statistic_id")
        client = await house.client()
        scores = await run_jobs(client.url, house.ws, house.config_dir, LARGE_JOBS)
    assert not (failures := [it.failure for it in scores if it.failure]), failures
