#!/usr/bin/env bats
# pytest-benchmark.

load ../common
load frameworks

setup() {
    "$NEWEST_PYTHON" -c 'import pytest_benchmark' 2>/dev/null || skip "scripts/test --all-platforms installs pytest-benchmark"
    PATH=${NEWEST_PYTHON%/*}:$PATH
    mkdir "$BATS_TEST_TMPDIR/project"
    cd "$BATS_TEST_TMPDIR/project" || return
    cp "$FRAMEWORKS"/python/*.py .
}

@test "each test counts per call, whichever ran before, and fails alone, by its function" {
    suite pytest 'python -m pytest test_work.py'
    irgrind bench -o ../base
    local b=b/test_work.py::test
    assert_equal "$(names ../base)" "${b}_sum ${b}_rows[few] ${b}_rows[more] ${b}_empty ${b}_pedantic"
    assert_count ../base ${b}_empty 1 1000
    assert_count ../base ${b}_pedantic 1 1000
    assert_near "$(field ../base "${b}_rows[more]" instructions)" $((2 * $(field ../base "${b}_rows[few]" instructions))) 10

    sed -i s/10000/11000/ work.py
    irgrind bench -o ../candidate
    assert_script_regression ../base ../candidate ${b}_sum checksum

    # With what a project may set for its everyday tests.
    printf '%s\n' '[pytest]' 'addopts = -x --benchmark-skip' >pytest.ini
    gcc -static -o subject "$PROGRAMS/subject.c"
    suite pytest pytest
    run -2 irgrind bench -o ../out --filter='*others*' --filter='*more*'
    local more
    more=$(field ../base "${b}_rows[more]" instructions)
    assert_near "$(field ../out "${b}_rows[more]" instructions)" "$more" 2
    b=b/test_others.py::test
    assert_contains "$(field ../out ${b}_raises error)" "failed: ValueError: invalid literal"
    assert_contains "$(field ../out ${b}_wrong_result error)" "failed: assert 0 == 7"
    assert_contains "$(field ../out ${b}_fixture error)" "setup: OSError: no such table"
    assert_near "$(field ../out ${b}_pool instructions)" "$more" 10
    assert_count ../out ${b}_child 10000001 2000000
}

@test "work that is done now and then counts, as do calls that a test expects to fail" {
    cat >test_rare.py <<'END'
import itertools, pytest
turns = itertools.count()
def refill(): return next(turns) % 128 or sum(range(12800))
def test_refill(benchmark): benchmark(refill)
def test_once(benchmark): benchmark(sum, range(100))
@pytest.mark.xfail
def test_xfail(benchmark): assert benchmark(sum, range(100)) == 0
def test_raises(benchmark):
    with pytest.raises(ValueError): benchmark(int, "x")
END
    suite pytest 'pytest test_rare.py'
    irgrind bench -o ../out
    local b=b/test_rare.py::test once
    assert_equal "$(names ../out)" "${b}_refill ${b}_once ${b}_xfail ${b}_raises"
    once=$(field ../out ${b}_once instructions)
    (($(field ../out ${b}_refill instructions) > once / 2))
    assert_near "$(field ../out ${b}_xfail instructions)" "$once" 2
}

@test "no case, a module that does not load and a missing plugin are errors" {
    suite pytest 'pytest -k nothing'
    run -2 irgrind bench -o ../out
    assert_contains "$output" "has no case"
    suite pytest 'pytest -p no:benchmark'
    run -2 irgrind bench -o ../out
    assert_contains "$output" "needs pytest-benchmark"
    echo 'import absent' >test_broken.py
    suite pytest pytest
    run -2 irgrind bench -o ../out
    assert_contains "$output" "No module named 'absent'"
}

@test "a slower case whose fewer iterations do less work is no improvement, and a skipped module is named" {
    cat >test_uneven.py <<'END'
import itertools
FACTOR = 1
def cycle(*sizes):
    left = itertools.cycle(sizes)
    return lambda: sum(range(FACTOR * next(left)))
def test_calls(benchmark): benchmark(cycle(4_000, 40_000))
def test_warm_ups(benchmark): benchmark(cycle(*[40_000] * 20, 400_000))
END
    printf '%s\n' 'import pytest' 'pytest.importorskip("absent")' | tee test_plain.py >test_optional.py
    echo 'def test_it(benchmark): pass' >>test_optional.py
    suite pytest 'python -m pytest test_uneven.py test_plain.py test_optional.py'
    irgrind bench -o ../base
    assert_equal "$(jq -c .run.self_skipped ../base/results.json)" '["b/test_optional.py"]'
    sed -i 's/FACTOR = 1/FACTOR = 4 /' test_uneven.py
    irgrind bench -o ../slower
    run -2 irgrind gate ../base ../slower
    assert_contains "$output" 'Iterations: 32 in the base and 1 in the candidate. Slower code gets fewer'
    assert_contains "$output" 'Iterations to warm up: 20 in the base and 2 in the candidate. Slower'
    run -0 irgrind gate ../base ../slower --accept=b
    run -1 irgrind gate ../slower ../base
    assert_contains "$output" 'Iterations: 1 in the base and 32 in the candidate. If they do not all'
}
