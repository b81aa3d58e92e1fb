import pytest
from work import checksum, rows


@pytest.fixture
def table():
    return rows(3000)


def test_sum(benchmark):
    assert benchmark(checksum) == 0
    assert benchmark.stats.stats.mean > 0


@pytest.mark.parametrize("count", [1000, 2000], ids=["few", "more"])
def test_rows(benchmark, count):
    assert len(benchmark(rows, count=count)) == count


def test_empty(benchmark, table):
    benchmark(lambda: None)


def test_pedantic(benchmark):
    made = []
    benchmark.pedantic(made.append, setup=lambda: ([rows(1000)], {}), rounds=3)
    assert len(made) == 3


def test_skipped(benchmark):
    pytest.skip()


def test_no_benchmark():
    raise AssertionError
