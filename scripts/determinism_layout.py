"""Two tables of scripts/determinism: what unrelated edits do to a count, and how near the prices are."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "tests/programs"
MOST_PERCENT = 0.01
HASHES_ADDRESSES = {"lua"}
Json = dict[str, Any]

# By driver: its input, and its static library with what that needs.
LIBRARIES = {
    "jansson": ("json", "-l:libjansson.a"),
    "yaml": ("json", "-l:libyaml.a"),
    "expat": ("xml", "-l:libexpat.a"),
    "xml2": ("xml", "-l:libxml2.a -licuuc -lz -llzma -lm"),
    "cmark": ("markdown", "-l:libcmark.a"),
    "sqlite3": ("sql", "-l:libsqlite3.a -lm"),
    "pcre2": ("markdown", "-l:libpcre2-8.a"),
    "z": ("json", "-l:libz.a"),
    "zstd": ("json", "-l:libzstd.a"),
    "lzma": ("xml", "-l:liblzma.a"),
    "bz2": ("markdown", "-l:libbz2.a"),
    "c": ("markdown", ""),
    "lua": ("lua", "-l:liblua5.4.a -lm"),
}
LENGTHS = [(1, 16), (17, 64), (65, 256), (257, 1024), (1025, 2048)]
ALLOCATORS = ["malloc", "free", "calloc", "realloc"]


def write_inputs(folder: Path) -> None:
    generator = random.Random(1)

    def word() -> str:
        return "".join(generator.choices("abcdefgh", k=generator.randint(2, 14)))

    def lines(line: Callable[[], str]) -> str:
        return "\n".join(line() for _ in range(3000))

    texts = {
        "json": json.dumps([{word(): [word(), generator.randrange(999)] for _ in range(5)} for _ in range(900)]),
        "xml": "<all>" + lines(lambda: f'<item {word()}="{word()}">{word()} {word()}</item>') + "</all>",
        "markdown": lines(lambda: f"- {word()} *{word()}* [{word()}]({word()}) `{word()}`"),
        "sql": "create table t(a, b); create index i on t(a);"
        + lines(lambda: f"insert into t values('{word()}', '{word()}');")
        + "select count(*) from t x join t y on x.a = y.b;",
        "lua": "local t = {}\n" + lines(lambda: f"t.x{word()} = ('{word()}'):upper() .. #t"),
    }
    for name, text in texts.items():
        (folder / f"input.{name}").write_text(text)


def run(folder: Path, *command: str | Path) -> None:
    child = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if child.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{child.stdout}{child.stderr}")


def bench(folder: Path, benchmarks: list[Json]) -> Json:
    (folder / "irgrind.yml").write_text(json.dumps({"benchmarks": benchmarks}))
    run(folder, "irgrind", "bench", "-o", "results")
    results: Json = json.loads((folder / "results/results.json").read_text())
    return results


def measure_edit(folder: Path, names: list[str], number: int) -> Json:
    """Each edit pads the constants, the variables and the heap, renames a function, and picks an order."""
    generator = random.Random(number)
    sizes = [f"-D{what}={generator.randint(1, 4096)}" for what in ("CONSTANT", "VARIABLE", "HEAP")]
    name = f"-DNAME={'f' * generator.randint(1, 200)}"
    run(folder, "gcc", "-O2", "-c", name, *sizes, PROGRAMS / "layout/padding.c")
    for driver in names:
        objects = generator.sample(["padding.o", f"{driver}.o"], 2)
        run(folder, "gcc", "-o", driver, *objects, *LIBRARIES[driver][1].split())
    return bench(folder, [{"name": n, "command": f"./{n} input.{LIBRARIES[n][0]}"} for n in names])


def inclusive_costs(results: Json, holder: Json) -> dict[str, tuple[int, int, int]]:
    """By function: its self cost, inclusive cost and calls."""
    records = ([*map(int, record.split(":"))] for record in holder["costs"].split())
    return {results["functions"][number].split("\t")[0]: (own, whole, calls) for number, own, whole, calls in records}


def spread(counts: list[int]) -> float:
    return 100 * (max(counts) / min(counts) - 1)


def print_allocators(results: Json) -> None:
    print("\n| Allocator | Instructions | `steady` over them |\n|---|--:|--:|")
    for name in ALLOCATORS:
        ran = priced = 0
        for result in results["benchmarks"]:
            ran += inclusive_costs(results, result).get(name, (0, 0, 0))[1]
            priced += inclusive_costs(results, result["metric_details"]["steady"]).get(name, (0, 0, 0))[1]
        if ran:
            print(f"| {name} | {ran:,} | {priced / ran:.2f} |")


def print_layout(folder: Path, names: list[str], edits: int) -> bool:
    write_inputs(folder)
    includes = ["-I/usr/include/libxml2", "-I/usr/include/lua5.4"]
    for name in names:
        run(folder, "gcc", "-O2", "-c", *includes, f"-DLIBRARY_{name}", PROGRAMS / "layout/drivers.c", f"-o{name}.o")
    runs = [measure_edit(folder, names, number) for number in range(edits)]
    print("| Library | Instructions | Their spread | `steady` over them | Its spread |\n|---|--:|--:|--:|--:|")
    holds = True
    for place, name in enumerate(names):
        ran = [results["benchmarks"][place]["instructions"] for results in runs]
        steady = [results["benchmarks"][place]["metrics"]["steady"] for results in runs]
        print(f"| {name} | {ran[0]:,} | {spread(ran):.4f}% | {steady[0] / ran[0]:.3f} | {spread(steady):.4f}% |")
        holds &= spread(steady) <= MOST_PERCENT or name in HASHES_ADDRESSES
    print_allocators(runs[0])
    return holds


def print_prices(folder: Path) -> None:
    run(folder, "gcc", "-O1", "-fno-builtin", f"-I{ROOT}/include", PROGRAMS / "routines.c", "-o", "routines")
    commands = {f"{least}-{most}": f"./routines 1024 {least} {most}" for least, most in LENGTHS}
    results = bench(folder, [{"name": n, "command": c, "collect": "call_*"} for n, c in commands.items()])
    rows: dict[str, list[str]] = {}
    for result in (result for result in results["benchmarks"] if "parent" in result):
        name = result["name"].partition("/")[2]
        sides = (inclusive_costs(results, side)[f"call_{name}"] for side in (result["metric_details"]["steady"], result))
        rows.setdefault(name, []).append(" / ".join(f"{(whole - own) / calls:.1f}" for own, whole, calls in sides))
    print("| Price / instructions, by bytes |", " | ".join(commands), "|\n|---|" + "--:|" * len(commands))
    for name, cells in rows.items():
        print("|", " | ".join([name, *cells]), "|")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/determinism")
    parser.add_argument("table", choices=["layout", "prices"])
    parser.add_argument("--edits", type=int, default=20, help="builds of each program")
    parser.add_argument("--only", nargs="+", default=[*LIBRARIES], choices=LIBRARIES, help="the programs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.table == "layout":
            return 0 if print_layout(Path(scratch), options.only, options.edits) else 1
        print_prices(Path(scratch))
    return 0


sys.exit(main())
