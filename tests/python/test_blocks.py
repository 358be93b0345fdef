"""`with` blocks that end out of order, or in another thread, task or context."""

import asyncio
import contextlib
import contextvars
import gc
import itertools
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from test_targets import in_a_thread

import jibe
from jibe import active_mode, current_target, default_target, switch_target


@jibe.jit
def trail():
    return 0


class Append(jibe.Mode):
    def __init__(self, digit):
        self.digit = digit

    def dispatch(self, op, args, kwargs):
        return 10 * op(*args, **kwargs) + self.digit


def suspended_in(block):
    def generator():
        with block:
            yield

    started = generator()
    next(started)
    return started


def thread_default(name):
    return default_target(name, thread_only=True)


TARGET_BLOCKS = [switch_target, default_target, thread_default]


@pytest.fixture(autouse=True)
def nothing_stays_open():
    yield
    assert (current_target(), active_mode(), trail()) == ("cpu", None, 0)


@pytest.mark.parametrize("block", TARGET_BLOCKS)
def test_the_newest_open_block_gives_the_target(block):
    names = ["fast", "checked", "fast", "checked"]
    for order in itertools.permutations(range(len(names))):
        still_open = {i: suspended_in(block(name)) for i, name in enumerate(names)}
        for ended in order:
            still_open.pop(ended).close()
            assert current_target() == (names[max(still_open)] if still_open else "cpu")


@pytest.mark.parametrize(("outer", "inner"), list(itertools.product(TARGET_BLOCKS, repeat=2)))
def test_a_generator_ends_inside_another_block(outer, inner):
    generator = suspended_in(outer("fast"))
    with inner("checked"):
        list(generator)
        assert current_target() == "checked"


def test_a_block_ends_around_a_generators():
    with switch_target("checked"):
        with switch_target("fast"):
            generators = [suspended_in(switch_target(name)) for name in ("checked", "fast")]
        assert current_target() == "fast"
        generators.clear()
        assert current_target() == "checked"


def test_the_open_modes_keep_their_order():
    for order in itertools.permutations((1, 2, 3)):
        still_open = {digit: suspended_in(Append(digit)) for digit in (1, 2, 3)}
        for ended in order:
            still_open.pop(ended).close()
            assert trail() == int("0" + "".join(map(str, still_open)))


@pytest.mark.parametrize(
    ("hiding", "hidden"),
    [(jibe.no_dispatch, 2), (lambda: jibe.enable_mode(Append(9), ignore_active=True), 92)],
)
def test_a_block_that_hides_modes_ends_first(hiding, hidden):
    with Append(1) as first:
        generator = suspended_in(hiding())
        with switch_target("fast"), Append(2) as second:
            assert trail() == hidden
            generator.close()
            assert (trail(), second.beneath, current_target()) == (12, first, "fast")


def test_an_enabled_mode_stays_the_only_one():
    with Append(1) as first:
        generator = suspended_in(jibe.no_dispatch())
        with jibe.enable_mode(Append(2)):
            generator.close()
            assert trail() == 2
        assert active_mode() is first


def test_a_mode_that_was_pushed_again_while_hidden_runs_once():
    mode = Append(1)
    pushed, hiding = suspended_in(mode), suspended_in(jibe.no_dispatch())
    with mode:
        hiding.close()
        assert trail() == 1
        pushed.close()
        assert trail() == 1


def test_a_reinstated_mode_outlasts_an_outer_block():
    class Again(jibe.Mode):
        def dispatch(self, op, args, kwargs):
            generator = suspended_in(switch_target("fast"))
            with self.reinstated():
                generator.close()
                inside = active_mode() is self, current_target()
            return inside, active_mode()

    with Again():
        assert trail() == ((True, "cpu"), None)


def in_a_task(function):
    async def task():
        function()

    asyncio.run(task())


def in_a_handler(function):
    kernel = jibe.jit(lambda: 0)
    with jibe.register(kernel, lambda: function() or 0):
        kernel()


ELSEWHERE = [in_a_thread, in_a_task, in_a_handler, lambda run: contextvars.Context().run(run)]


@pytest.mark.parametrize("elsewhere", ELSEWHERE)
@pytest.mark.parametrize("block", TARGET_BLOCKS)
def test_a_block_ends_elsewhere(block, elsewhere):
    generators = [suspended_in(block("fast")), suspended_in(Append(1))]
    with Append(2):
        elsewhere(generators.clear)
        assert (current_target(), trail()) == ("cpu", 2)


@pytest.mark.parametrize("block", [switch_target, thread_default])
def test_ending_another_threads_block_leaves_ones_own(block):
    of_an_ended_thread = in_a_thread(lambda: suspended_in(block("fast")))
    with ThreadPoolExecutor(1) as pool, block("fast"):
        of_a_live_thread = pool.submit(lambda: suspended_in(block("fast"))).result()
        of_an_ended_thread.close()
        assert pool.submit(current_target).result() == "fast"
        of_a_live_thread.close()
        assert (current_target(), pool.submit(current_target).result()) == ("fast", "cpu")


def test_an_abandoned_asynchronous_generator():
    async def numbers():
        with switch_target("fast"):
            yield 1

    async def consume():
        async for _ in numbers():
            break
        for _ in range(3):  # The event loop closes it, in a task of its own.
            await asyncio.sleep(0)
        return current_target()

    assert asyncio.run(consume()) == "cpu"


def test_an_exit_stack_is_closed_by_another_runner():
    for close in (lambda run: run(), in_a_thread, in_a_task):
        stack = contextlib.ExitStack()
        list(stack.enter_context(switch_target(name)) for name in ("fast", "checked"))
        assert current_target() == "checked"
        close(stack.close)
        assert current_target() == "cpu"


def test_the_collector_may_end_a_block_at_any_time():
    thresholds = gc.get_threshold()
    try:
        for threshold in range(1, 40):
            gc.collect(0)
            cycle = [suspended_in(switch_target("fast"))]
            cycle.append(cycle)
            del cycle
            gc.set_threshold(threshold)
            with Append(1), switch_target("checked"), Append(2):
                assert trail() == 12
            gc.set_threshold(*thresholds)
            gc.collect(1)
            assert current_target() == "cpu"
    finally:
        gc.set_threshold(*thresholds)


def test_a_mode_that_ended_early_is_let_go():
    generator = suspended_in(Append(1))
    mode = weakref.ref(active_mode())
    with switch_target("fast"):
        del generator
        assert mode() is None


def test_leaving_what_is_not_open_changes_nothing():
    with switch_target("checked"):
        with pytest.raises(RuntimeError, match="no open block"):
            switch_target("fast").__exit__(None, None, None)
        assert current_target() == "checked"
