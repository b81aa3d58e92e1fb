"""The measuring half of scripts/bench."""

import argparse
import os
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean
from typing import Callable

from measuring import Command, Cost, Run, in_turn, together

SOURCES = Path(__file__).resolve().parent.parent / "tests/programs/workloads"


def callgrind(*options: str) -> Command:
    return ["valgrind", "-q", "--tool=callgrind", "--callgrind-out-file=out.%p", *options]


def irgrind(*options: str) -> Command:
    return ["valgrind", "-q", "--tool=irgrind", "--callgrind-out-file=out.%p", *options]


CACHES = ["--cache-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"]
TOOLS: dict[str, Command] = {
    "native": [],
    "none": ["valgrind", "-q", "--tool=none"],
    "callgrind": callgrind(),
    "flat": irgrind("--record=flat"),
    "graph": irgrind("--record=graph"),
    "stacks": irgrind("--record=stacks"),
    "pinned": irgrind("--record=stacks", "--deterministic=yes"),
    "bench": irgrind("--record=stacks", "--deterministic=yes", "--steady=yes", "--allocations=yes", "--syscalls=yes"),
    "callgrind caches": callgrind(*CACHES),
    "caches": irgrind(*CACHES),
    "off": irgrind("--instr-atstart=no"),
    "vex flat": irgrind("--engine=vex", "--record=flat"),
    "vex pinned": irgrind("--engine=vex", "--record=stacks", "--deterministic=yes"),
}


def race(commands: dict[str, Command], options: argparse.Namespace) -> dict[str, Cost]:
    """Each command's best run. They go round by round, so that a busy spell slows them all."""
    rounds = [(together if options.together else in_turn)(commands) for _ in range(options.repeat)]
    return {name: min((costs[name] for costs in rounds), key=lambda cost: cost.seconds) for name in commands}


def print_table(title: str, rows: dict[str, dict[str, float]], with_mean: bool = True) -> None:
    columns = list(next(iter(rows.values())))
    if with_mean:
        rows = {**rows, "geometric mean": {c: geometric_mean(row[c] for row in rows.values()) for c in columns}}
    print(f"\n{title}\n\n| {'':14} |" + "".join(f" {column:>10} |" for column in columns))
    print(f"|{'-' * 16}|" + f"{'-' * 11}:|" * len(columns))
    for name, row in rows.items():
        print(f"| {name:14} |" + "".join(f" {row[column]:10.{2 if row[column] >= 0.1 else 3}f} |" for column in columns), flush=True)


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def compiler_command() -> Command:
    output_of("g++", "-E", str(SOURCES / "containers.cpp"), "-o", "containers.ii")
    cc1plus = output_of("g++", "-print-prog-name=cc1plus")
    return [cc1plus, "-quiet", "-O2", "-fpreprocessed", "containers.ii", "-o", "/dev/null"]


def prepare_workloads() -> dict[str, Command]:
    generator = random.Random(1)
    words = ["".join(generator.choices("etaoinshrdlu", k=generator.randint(2, 9))) for _ in range(5000)]
    Path("text").write_text(" ".join(generator.choices(words, k=460_000)))
    output_of("gcc", "-O1", "-g", str(SOURCES / "fib.c"), "-o", "fib")
    output_of("g++", "-O2", "-g", str(SOURCES / "containers.cpp"), "-o", "containers")
    workloads = {
        "sqlite3": ["sqlite3", ":memory:", f".read '{SOURCES / 'inserts.sql'}'"],
        "python3": ["/usr/bin/python3", str(SOURCES / "mixed.py")],
        "xz": ["xz", "-3", "-T1", "-c", "text"],
        "fib": ["./fib", "36"],
        "cc1plus": compiler_command(),
        "C++": ["./containers", "1200000"],
    }
    if shutil.which("rustc"):
        output_of("rustc", "-O", "-g", str(SOURCES / "words.rs"))
        workloads["Rust"] = ["./words"]
    return workloads


def workloads(options: argparse.Namespace) -> None:
    tools = {name: TOOLS[name] for name in options.tools.split(",")}
    costs = {
        name: race({tool: prefix + command for tool, prefix in tools.items()}, options)
        for name, command in prepare_workloads().items()
        if re.search(options.only, name)
    }

    def table(title: str, base: str, value: Callable[[Cost, Cost], float]) -> None:
        if base in tools:
            print_table(title, {w: {t: value(c[t], c[base]) for t in tools} for w, c in costs.items()})

    table("CPU seconds", next(iter(tools)), lambda cost, _: cost.seconds)
    table("CPU time over native", "native", lambda cost, base: cost.seconds / base.seconds)
    table("Times as fast as callgrind", "callgrind", lambda cost, base: base.seconds / cost.seconds)
    table("CPU time over that of stacks", "stacks", lambda cost, base: cost.seconds / base.seconds)
    table("Times as fast as callgrind with caches", "callgrind caches", lambda cost, base: base.seconds / cost.seconds)
    table("Peak memory over callgrind's", "callgrind", lambda cost, base: cost.megabytes / base.megabytes)


def print_duel(title: str, costs: dict[str, Cost]) -> None:
    base = next(iter(costs.values()))
    print_table(
        title,
        {
            name: {"seconds": cost.seconds, "MB": cost.megabytes, "speed-up": base.seconds / cost.seconds}
            for name, cost in costs.items()
        },
        with_mean=False,
    )


def race_engines(title: str, command: Command, options: argparse.Namespace) -> None:
    for mode in "flat", "pinned":
        rivals = {tool: TOOLS[tool] + command for tool in (f"vex {mode}", mode, "native")}
        print_duel(f"{title}, {mode}", race(rivals, options))


def node(options: argparse.Namespace) -> None:
    race_engines("node", ["node", str(SOURCES / "rows.js"), "100"], options)


def x87(options: argparse.Namespace) -> None:
    output_of("gcc", "-O1", str(SOURCES / "x87.c"), "-o", "x87")
    race_engines("A loop of x87 code and calls", ["./x87", "50000000"], options)


def short(options: argparse.Namespace) -> None:
    output_of("gcc", "-O1", "-g", str(SOURCES / "fib.c"), "-o", "fib")
    commands = [f"./fib {n}" for n in range(1, 21)]
    suite = "".join(f"  - {{name: b{n}, command: {command}}}\n" for n, command in enumerate(commands))
    Path("irgrind.yml").write_text(f"benchmarks:\n{suite}")
    runs = " && ".join(f"{' '.join(callgrind())} {command}" for command in commands)
    rivals = {"callgrind": ["sh", "-c", runs], "irgrind bench": ["irgrind", "bench", "--jobs=1", "-o", "results"]}
    print_duel("20 short benchmarks", race(rivals, options))


def annotate(options: argparse.Namespace) -> None:
    compiler = compiler_command()
    for dump_instr in "no", "yes":
        Run(irgrind(f"--dump-instr={dump_instr}", "--callgrind-out-file=out") + compiler).cost()
        rivals = {"the script": ["callgrind_annotate", "out"], "irgrind": ["irgrind", "annotate", "out"]}
        size = Path("out").stat().st_size / 1e6
        print_duel(f"Annotating cc1plus, --dump-instr={dump_instr} ({size:.1f} MB)", race(rivals, options))


def requests(options: argparse.Namespace) -> None:
    output_of("gcc", "-O2", str(SOURCES / "often.c"), "-o", "often")
    runs = {
        "no request": ["./often", "toggle", "0"],
        "1M toggles": ["./often", "toggle", "1000000"],
        "1,000 dumps": ["--combine-dumps=yes", "./often", "dump", "1000"],
        "10,000 dumps": ["--combine-dumps=yes", "./often", "dump", "10000"],
    }
    tools = {tool: TOOLS[tool] for tool in ("flat", "graph", "stacks")}
    rows = {
        name: {tool: cost.seconds for tool, cost in race({t: p + run for t, p in tools.items()}, options).items()}
        for name, run in runs.items()
    }
    print_table("CPU seconds in a process that has run 50,000 blocks", rows, with_mean=False)


def main() -> None:
    sections = {section.__name__: section for section in (workloads, node, x87, short, annotate, requests)}
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(sections))
    parser.add_argument("--repeat", type=int, default=3, help="runs of each command; the best counts")
    parser.add_argument("--together", action="store_true", help="run rivals at once, on one CPU")
    parser.add_argument("--only", default="", metavar="REGEX", help="the workloads to run")
    parser.add_argument("--tools", default=",".join(TOOLS), help="the columns of the workloads' tables")
    options = parser.parse_intermixed_args()
    if unknown := {*options.sections} - {*sections} or {*options.tools.split(",")} - {*TOOLS}:
        parser.error(f"no such section or tool: {', '.join(unknown)}")

    os.environ["VALGRIND_LIB"] = str(options.build / "tool/plugin/lib")
    os.environ["PATH"] = f"{options.build}:{os.environ['PATH']}"
    print(f"{output_of('valgrind', '--version')}, best of {options.repeat}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.sections or sections:
            sections[name](options)


main()
