import asyncio
import inspect
import threading

import pytest

from graphmem import AsyncMemory, InvalidInput, Memory, StaleBelief, StoreError
from tests.helpers import objects


def opened(place, **options):
    return AsyncMemory(place.address, namespace=place.namespace, auth=place.auth, **options)


def test_it_has_every_call_of_memory_with_the_same_arguments_and_words():
    public = {name for name in dir(Memory) if not name.startswith("_")}
    assert {name for name in dir(AsyncMemory) if not name.startswith("_")} == public
    assert inspect.signature(AsyncMemory) == inspect.signature(Memory)
    for name in public - {"namespace", "close"}:
        ours, theirs = getattr(AsyncMemory, name), getattr(Memory, name)
        assert (inspect.signature(ours), ours.__doc__) == (
            inspect.signature(theirs),
            theirs.__doc__,
        )
        assert inspect.iscoroutinefunction(ours) == (name != "guard")


def test_tasks_share_it_and_guards_and_branches_are_awaited_too(place):
    async def story():
        async with opened(place) as mem:
            await asyncio.gather(*(mem.add_fact("Pia", "owns", f"Boat {n}") for n in range(8)))
            summary = await mem.summary("Pia")
            async with mem.guard(summary, action="count the boats") as action:
                assert len((await mem.why(action.id)).facts) == 8
            async with await mem.branch("draft") as draft:
                await draft.add_fact("Pia", "lives_in", "Oslo")
                assert draft.namespace == mem.namespace == place.namespace
            assert await mem.facts("Pia", "lives_in") == []
            await mem.merge("draft")
            with pytest.raises(StaleBelief, match="Oslo"):
                async with mem.guard(summary, action="count the boats"):
                    pytest.fail("the body ran")
            with pytest.raises(KeyError):
                async with mem.guard(action="fail") as action:
                    raise KeyError
            assert (await mem.why(action.id)).error == "KeyError"

    asyncio.run(story())


def test_the_loop_runs_while_a_call_waits_and_a_cancelled_write_lands_whole(sqlite_place):
    started, go_on = threading.Event(), threading.Event()

    def records():
        started.set()
        assert go_on.wait(30)
        yield {"subject": "Pia", "predicate": "owns", "object": "Skiff"}

    async def story():
        mem = opened(sqlite_place)
        writing = asyncio.create_task(mem.add_many(records()))
        await asyncio.to_thread(started.wait)
        assert await mem.facts() == []
        writing.cancel()
        go_on.set()
        return mem

    mem = asyncio.run(story())
    assert objects(asyncio.run(mem.facts("Pia"))) == ["Skiff"]
    asyncio.run(mem.close())


def test_an_action_whose_task_is_cancelled_is_recorded_as_failed(sqlite_place):
    async def story():
        async with opened(sqlite_place) as mem:
            with pytest.raises(TimeoutError):
                async with asyncio.timeout(None) as limit, mem.guard(action="call") as action:
                    limit.reschedule(0)
                    await asyncio.Event().wait()
            return await mem.why(action.id)

    assert asyncio.run(story()).error == "CancelledError"


def test_another_namespace_can_share_its_connection(sqlite_place):
    async def story():
        async with opened(sqlite_place) as mem:
            async with AsyncMemory(mem, namespace="other") as other:
                await other.add_fact("Pia", "owns", "Skiff")
                assert objects(await other.facts()) == ["Skiff"]
            assert await mem.facts() == []

    asyncio.run(story())


def test_the_plain_memory_works_in_a_running_loop_and_in_a_worker_thread(mem):
    async def story():
        mem.add_fact("Pia", "owns", "Skiff")
        return await asyncio.to_thread(mem.facts, "Pia")

    assert objects(asyncio.run(story())) == ["Skiff"]


def test_mistakes_raise_the_same_errors(tmp_path):
    with pytest.raises(TypeError, match="name_space"):
        AsyncMemory(name_space="x")
    with pytest.raises(InvalidInput, match="timezone"):
        asyncio.run(AsyncMemory(tmp_path / "m.db", timezone="Mars").facts())
    asyncio.run((mem := AsyncMemory(tmp_path / "m.db")).close())
    with pytest.raises(StoreError, match="closed"):
        asyncio.run(mem.facts())
