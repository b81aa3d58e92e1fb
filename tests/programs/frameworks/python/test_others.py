import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from work import checksum, rows


@pytest.fixture
def broken():
    raise OSError("no such table")


def test_raises(benchmark):
    benchmark(int, "seven")


def test_wrong_result(benchmark):
    assert benchmark(checksum) == 7


def test_fixture(benchmark, broken):
    benchmark(checksum)


def test_pool(benchmark):
    with ThreadPoolExecutor(1) as pool:
        benchmark(lambda: pool.submit(rows, 2000).result())


def test_child(benchmark):
    benchmark.pedantic(subprocess.check_call, (["./subject", "spin", "5000000"],))
