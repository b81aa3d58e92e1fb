#!/usr/bin/env bats
# What `irgrind init` makes of a project.

load ../common

# put PATH LINE...
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# Prints the build line, then a line for each benchmark, as another parser of YAML reads them.
proposed() {
    irgrind init --force 2>said
    /usr/bin/python3 -c '
import yaml
suite = yaml.safe_load(open("irgrind.yml"))
print(suite.get("build"))
for b in suite["benchmarks"]:
    print(b["name"], b.get("harness"), b["command"], *filter(None, map(b.get, ["cwd", "env"])), sep=" | ")'
}

@test "each language's frameworks are found, but not those of other people's code" {
    put go.mod 'module a'
    put codec/a_test.go '' 'func BenchmarkA(b *testing.B) {}'
    put tools/go.mod 'module b'
    put tools/b_test.go '' 'func BenchmarkB(b *testing.B) {}'
    put Cargo.toml '[package]'
    put benches/a.rs 'criterion_main!(all);'
    put src/lib.rs '#[bench]'
    put 'perf/bench "a".py' 'def test_a(benchmark): benchmark(len, "")'
    put tests/test_b.py 'def test_b(): pass'
    put package.json '{}'
    put package-lock.json '{}'
    put src/a.bench.ts 'import { bench } from "vitest";'
    put bench/sort.mjs 'import { Bench } from "tinybench"; new Bench();'
    put node_modules/x/bench.js 'require("tinybench"); new Bench();'
    put env/pyvenv.cfg ''
    put env/lib/test_c.py 'def test_c(benchmark): benchmark(len, "")'
    assert_equal "$(proposed)" "npm ci
go | go | go test -bench=. ./...
tools | go | go test -bench=. ./... | tools
criterion | criterion | cargo bench | {'RUSTC_BOOTSTRAP': 1}
libtest | libtest | cargo bench | {'RUSTC_BOOTSTRAP': 1}
pytest | pytest | ['python3', '-m', 'pytest', 'perf/bench \"a\".py']
vitest | vitest | npx vitest bench
sort | tinybench | node bench/sort.mjs"
}

@test "a suite that uses CodSpeed's plugin gets that harness, and a virtual environment's Python" {
    put pyproject.toml 'dev = ["pytest-codspeed"]'
    put tests/test_a.py '@pytest.mark.benchmark' 'def test_a(): pass'
    put .venv/bin/python3 ''
    assert_equal "$(proposed)" "None
pytest | codspeed | .venv/bin/python3 -m pytest --codspeed tests/test_a.py"
}

@test "C++ programs are looked up in the files of CMake, Meson and make" {
    put bench/a.cpp 'void f(benchmark::State &); BENCHMARK(f);'
    put bench/b.cpp 'void g(benchmark::State &); BENCHMARK(g);'
    put bench/c.cpp '#include <catch2/catch_all.hpp>' 'BENCHMARK("c") {};'
    put test/t.cc '#include <gtest/gtest.h>' 'TEST(A, B) {}'

    put Makefile 'a.o: bench/a.cpp' 'speed: a.o bench/b.cpp' 'caught: bench/c.cpp'
    assert_equal "$(proposed)" "make -s speed caught
speed | google-benchmark | ./speed
caught | catch2 | ./caught"

    put bench/d.cpp '#include "cases.h"' 'BENCHMARK_MAIN();'
    put bench/e.cpp 'TEST_CASE("e", "[!benchmark]") {}'
    put Makefile 'speed: bench/a.cpp bench/b.cpp' 'other: bench/d.cpp' 'caught: bench/c.cpp'
    assert_contains "$(proposed)" "other | google-benchmark | ./other
caught | catch2 | ['./caught', '[!benchmark],~[.]']"
    rm bench/{d,e}.cpp

    put meson.build "executable('caught', 'bench/c.cpp')" "subdir('bench')"
    put meson_options.txt "option('benchmarks', type: 'boolean', value: false)"
    put bench/meson.build "executable('speed', ['a.cpp', 'b.cpp'])" "executable('other', 'o.cpp')"
    assert_equal "$(proposed)" "meson setup build --buildtype=debugoptimized -Dbenchmarks=true && meson compile -C build speed caught
speed | google-benchmark | build/bench/speed
caught | catch2 | build/caught"

    # shellcheck disable=SC2016
    put CMakeLists.txt 'set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)' 'option(WITH_TESTS "" OFF)'
    put test/CMakeLists.txt "add_executable(checks \${SOURCES})"
    rm bench/[bc].cpp
    assert_contains "$(proposed)" 'a | google-benchmark | build/bin/a'
    assert_contains "$(<said)" 'do not say which program is a'
    rm bench/a.cpp
    assert_equal "$(proposed)" "cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo -DWITH_TESTS=ON && cmake --build build --target checks
checks | gtest | build/bin/checks"
}

@test "the suite that it writes builds and lists the cases of real frameworks" {
    needs cmake
    [[ -f $ROOT/build/node-frameworks/installed && -f /usr/include/benchmark/benchmark.h ]] ||
        skip "scripts/test --all-platforms installs the frameworks"
    PATH=${NEWEST_PYTHON%/*}:$ROOT/build/node/bin:$PATH
    cp "$PROGRAMS"/frameworks/{python/*work.py,node/work*.js,node/package.json} .
    put timed.js 'import { Bench } from "tinybench";' 'await new Bench().add("one", () => {}).run();'
    ln -s "$ROOT/build/node-frameworks/node_modules" .
    put CMakeLists.txt 'cmake_minimum_required(VERSION 3.13)' 'project(p CXX)' 'option(P_BENCHMARKS "" OFF)' \
        'if(P_BENCHMARKS)' 'add_subdirectory(perf)' 'endif()'
    put perf/CMakeLists.txt 'add_executable(speed a.cpp)' 'target_link_libraries(speed benchmark)'
    put perf/a.cpp '#include <benchmark/benchmark.h>' 'void f(benchmark::State &s) { for (auto _ : s); }' \
        'BENCHMARK(f); BENCHMARK_MAIN();'
    irgrind init
    sh -ec "$(sed -n 's/^build: npm install && //p' irgrind.yml)"
    run -0 irgrind bench --list
    for name in pytest/test_work.py::test_sum vitest/work.bench.js/sum timed/one speed/f; do
        grep -qxF $name <<<"$output"
    done
}
