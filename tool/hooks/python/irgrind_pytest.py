"""The pytest plugin of `harness: pytest`: counts the calls of what each test gives to `benchmark`.

bench/harness/hooks.h says how it is driven.
"""

from __future__ import annotations

import collections
import contextlib
import ctypes
import functools
import gc
import itertools
import json
import os
import sys
import time
from typing import Any, Callable, Generator

import irgrind
import pytest

# CPython specialises a function over its first calls. For one that takes longer than these, under a
# clock that counts instructions, that no longer matters.
WARM_UPS = 20
SECONDS_THAT_END_WARM_UP = (1.0, 0.01)  # of the first call, and of the second

# The calls to count of a function that takes less than so many seconds. Work that it does only now
# and then, such as refilling a pool, would be missed by one.
CALLS_UNDER_SECONDS = ((1024, 2e-5), (32, 1e-3))

FOLDER = os.environ["IRGRIND_HOOK_FOLDER"]
IS_COUNTED = bool(irgrind._library.irgrind_is_running())

PYTHON_CALL = ctypes.cast(ctypes.pythonapi.PyObject_Call, ctypes.c_void_p)
call = irgrind._library.irgrind_call
call.argtypes = [ctypes.c_char_p, ctypes.c_void_p] + [ctypes.py_object] * 3
call.restype = ctypes.py_object

Function = Callable[..., Any]
counted: set[str] = set()

# A pytest that a test starts is none of ours.
os.environ["PYTEST_ADDOPTS"] = os.environ["PYTEST_ADDOPTS"].replace(f"-p {__name__}", "")

# As it loads, pytest-benchmark would run git and file(1) to name the results that it might save.
with contextlib.suppress(ImportError):
    import pytest_benchmark.utils

    pytest_benchmark.utils.get_tag = lambda project_name=None: "irgrind"
    pytest_benchmark.utils.get_machine_id = lambda: "irgrind"


def count_calls(name: str, function: Function, calls: int, warm_ups: int) -> Any:
    """When the collector runs depends on all that was allocated before, so it stays out."""
    fields = {"case": name, "iterations": calls, "warm_ups": warm_ups, "id": len(counted)}
    label = json.dumps(fields).encode()
    counted.add(name)
    results = itertools.starmap(function, itertools.repeat((), calls))  # a loop without a frame
    collects = gc.isenabled()
    gc.collect()
    gc.disable()
    try:
        return call(label, PYTHON_CALL, collections.deque, (results, 1), {})[0]
    finally:
        if collects:
            gc.enable()


@contextlib.contextmanager
def untraced() -> Generator[None, None, None]:
    """As pytest-benchmark does, so that measuring coverage is no part of a case."""
    tracer, profiler = sys.gettrace(), sys.getprofile()
    if tracer or profiler:
        sys.settrace(None)
        sys.setprofile(None)
    try:
        yield
    finally:
        if tracer or profiler:
            sys.settrace(tracer)
            sys.setprofile(profiler)


def warm_up(run_round: Callable[[int], Any], most: int) -> tuple[int, float]:
    """Returns the calls that it made, and the seconds that the quickest took."""
    times: list[float] = []
    while IS_COUNTED and len(times) < min(most, WARM_UPS):
        start = time.perf_counter()
        try:
            run_round(0)
        except Exception:  # which the test may expect, and the counted call raises again
            return most, 1.0
        times.append(time.perf_counter() - start)
        if len(times) <= 2 and times[-1] > SECONDS_THAT_END_WARM_UP[len(times) - 1]:
            break
    return len(times), min(times, default=1.0)


def measure(fixture: Any, run_round: Callable[[int], Any], most: int, may_repeat: bool) -> Any:
    """`run_round` is told how many calls to count, or 0. The fixture gets statistics, since tests
    read them."""
    made, seconds = warm_up(run_round, most - 1)
    calls = next((n for n, limit in CALLS_UNDER_SECONDS if may_repeat and seconds < limit), 1)
    start = time.perf_counter()
    result = run_round(max(min(calls, most - made), 1))
    fixture._add_stats = lambda stats: None  # and the session none, lest it save or compare them
    fixture._make_stats(1).update(time.perf_counter() - start)
    return result


def run_plain(fixture: Any, function: Function, /, *args: Any, **kwargs: Any) -> Any:
    return run_pedantic(fixture, function, args, kwargs, rounds=sys.maxsize)


def run_pedantic(
    fixture: Any,
    target: Function,
    args: Any = (),
    kwargs: Any = None,
    setup: Function | None = None,
    teardown: Function | None = None,
    rounds: int = 1,
    warmup_rounds: int = 0,
    iterations: int = 1,
) -> Any:
    """The target may not bear more calls than the test asks for."""
    rounds_begun = itertools.count()

    def run_round(calls: int) -> Any:
        earlier = next(rounds_begun)
        made = setup() if setup else None
        if made and (args or kwargs):
            raise TypeError("`setup` returns arguments, but `args` or `kwargs` are given too")
        own_args, own_kwargs = made or (args, kwargs or {})
        function = functools.partial(target, *own_args, **own_kwargs)
        result = count_calls(fixture.fullname, function, calls, earlier) if calls else function()
        if teardown:
            teardown(*own_args, **own_kwargs)
        return result

    with untraced():
        most = (warmup_rounds + rounds) * iterations
        return measure(fixture, run_round, most, not setup and not teardown)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config.option, "benchmark_only"):
        raise pytest.UsageError("`harness: pytest` needs pytest-benchmark, which is not loaded")
    from pytest_benchmark.fixture import BenchmarkFixture

    BenchmarkFixture._raw = run_plain
    BenchmarkFixture._raw_pedantic = run_pedantic
    # What a project sets for its everyday tests, including pytest-xdist's workers.
    vars(config.option).update(
        benchmark_skip=False, benchmark_disable=False, maxfail=0, dist="no", tx=[]
    )
    if config.pluginmanager.has_plugin("timeout"):
        config.option.timeout = 0  # it goes by real time
    if IS_COUNTED and hasattr(sys, "activate_stack_trampoline"):
        with contextlib.suppress(ValueError):  # a build without them
            sys.activate_stack_trampoline("perf")


def add_to_list(entries: list[Any]) -> None:
    with open(FOLDER + "/listed", "a", encoding="ascii") as file:
        file.writelines(json.dumps(entry) + "\n" for entry in entries)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items[:] = [item for item in items if "benchmark" in getattr(item, "fixturenames", ())]
    if os.path.exists(FOLDER + "/selected"):
        with open(FOLDER + "/selected", encoding="utf-8") as file:
            selected = set(json.load(file))
        items[:] = [item for item in items if item.nodeid in selected]
        gc.collect()
        gc.freeze()  # which spares each case's collection all of pytest
    else:
        add_to_list([item.nodeid for item in items])
        items.clear()


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    """A module that skips itself has no tests, so only its text tells whether it has cases."""
    outcome = yield
    if outcome.get_result().skipped and not IS_COUNTED:
        if collector.path.is_dir() or b"benchmark" in collector.path.read_bytes():
            add_to_list([{"skipped": collector.nodeid}])


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        message = (crash.message if crash else report.longreprtext)[-300:]
        where = "" if report.when == "call" else f" in a fixture's {report.when}"
        irgrind.dump(json.dumps({"case": report.nodeid, "error": f"failed{where}: {message}"}))
    elif (report.skipped or report.when == "call") and report.nodeid not in counted:
        irgrind.dump(json.dumps({"case": report.nodeid, "skipped": True}))


@pytest.hookimpl(hookwrapper=True)
def pytest_sessionfinish(session: pytest.Session) -> Generator[None, None, None]:
    """A test that fails is an error by itself, and leaves the others their counts."""
    yield
    if session.exitstatus in (pytest.ExitCode.TESTS_FAILED, pytest.ExitCode.NO_TESTS_COLLECTED):
        session.exitstatus = pytest.ExitCode.OK


@pytest.hookimpl(hookwrapper=True)
def pytest_collectreport(report: pytest.CollectReport) -> Generator[None, None, None]:
    """An error of the run's is explained by its standard error."""
    yield
    if report.failed and sys.__stderr__:
        print(report.longreprtext, file=sys.__stderr__)
