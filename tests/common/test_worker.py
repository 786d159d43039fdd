import asyncio
import json
import os
import time
from pathlib import Path

import psutil
import pytest

from lsp_search.common.failures import Failure
from lsp_search.common.worker import Worker


async def test_results_and_errors_come_back_from_one_other_process(worker):
    first = await worker.run(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        await worker.run(int, "x")
    assert await worker.run(os.getpid) == first != os.getpid()


async def test_a_runaway_job_is_killed_and_the_next_runs(worker):
    with pytest.raises(TimeoutError):
        await worker.run(time.sleep, 600, timeout=0.1)
    assert await worker.run(abs, -1) == 1


async def test_a_crash_is_a_failure_and_the_next_job_runs(worker):
    with pytest.raises(Failure, match="stopped unexpectedly"):
        await worker.run(os._exit, 1)
    assert await worker.run(abs, -1) == 1


async def test_a_cancelled_job_does_not_hand_its_result_to_the_next(worker):
    cancelled = asyncio.create_task(worker.run(time.sleep, 0.2))
    await asyncio.sleep(0.01)
    cancelled.cancel()
    assert await worker.run(abs, -2) == 2


async def test_a_print_does_not_corrupt_the_reply(worker):
    assert await worker.run(os.write, 1, b"noise\n") == 6


async def test_modules_of_the_current_folder_are_never_imported(worker, tmp_path, monkeypatch):
    (tmp_path / "json.py").write_text("raise SystemExit('workspace code ran')")
    monkeypatch.chdir(tmp_path)
    assert await worker.run(json.dumps, [1]) == "[1]"


async def test_descriptor_0_is_not_the_request_pipe(worker):
    assert os.path.samestat(await worker.run(os.fstat, 0), Path(os.devnull).stat())


async def test_an_idle_process_ends_and_the_next_job_starts_another():
    worker = Worker(idle_seconds=0.05)
    first = await worker.run(os.getpid)
    async with asyncio.timeout(20):
        while psutil.pid_exists(first):
            await asyncio.sleep(0.02)
    assert await worker.run(os.getpid) != first
    await worker.close()
