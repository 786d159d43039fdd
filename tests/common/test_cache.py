import asyncio
import os
import stat

import pytest

from lsp_search.common.cache import Cache


async def test_windows_share_what_is_stored(tmp_path):
    await Cache(tmp_path).put("page", {"url": "a"}, [1, 2])
    stored = await Cache(tmp_path).get("page", {"url": "a"}, list[int])
    assert stored.value == [1, 2]
    assert 0 <= stored.age < 600


async def test_an_entry_of_another_shape_is_a_miss(cache):
    await cache.put("page", "a", "text")
    assert await cache.get("page", "a", list[int]) is None


async def test_updates_from_several_windows_are_all_counted(tmp_path):
    windows = [Cache(tmp_path) for _ in range(4)]
    await asyncio.gather(*(w.update("n", None, int, lambda n: (n or 0) + 1) for w in windows * 10))
    assert (await windows[0].get("n", None, int)).value == 40


async def test_the_oldest_entries_make_way_but_counters_stay(tmp_path):
    cache = Cache(tmp_path, max_bytes=400_000)
    await cache.update("n", None, int, lambda _: 7)
    for number in range(100):
        await cache.put("page", number, os.urandom(20_000))
    assert await cache.get("page", 0, bytes) is None
    assert await cache.get("page", 99, bytes)
    assert (await cache.get("n", None, int)).value == 7
    cache.close()
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) < 500_000


async def test_clearing_leaves_no_trace(tmp_path):
    cache = Cache(tmp_path)
    await cache.put("page", "a", "an embarrassing question")
    await cache.clear()
    assert not any(b"embarrassing" in path.read_bytes() for path in tmp_path.iterdir())


async def test_a_damaged_file_is_replaced(tmp_path):
    (tmp_path / "cache.sqlite").write_bytes(b"garbage" * 1000)
    await Cache(tmp_path).put("page", "a", 1)
    assert (await Cache(tmp_path).get("page", "a", int)).value == 1


async def test_without_a_writable_folder_it_lives_in_memory(tmp_path):
    (tmp_path / "file").touch()
    cache = Cache(tmp_path / "file" / "cache")
    await cache.put("page", "a", 1)
    assert (await cache.get("page", "a", int)).value == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a user's folders private by itself")
async def test_it_is_private_to_the_user(tmp_path):
    cache = Cache(tmp_path / "new" / "cache")
    await cache.put("page", "a", 1)
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in tmp_path.rglob("*")} == {0}
