"""The measuring half of scripts/determinism."""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Iterator

import second_root

PROGRAMS = Path(__file__).resolve().parent.parent / "tests/programs"
Command = list[str]

# Without -S, Python runs the .pth files of whatever packages are installed.
WORKLOADS = {
    "C": "./subject layout processors",
    "C++": "./hashes",
    "Rust HashMap": "./rust hash_map",
    "Rust mpsc": "./rust channel",
    "Python": "/usr/bin/python3 -S unsteady/sets.py",
    "Python threads": "/usr/bin/python3 -S unsteady/workers.py",
    "Perl": "perl unsteady/hashes.pl",
    "Lua": "lua5.4 unsteady/tables.lua",
    "sqlite3": "sqlite3 -init unsteady/random.sql :memory: .quit",
    "node": "node unsteady/maps.js",
    "xz -T2": "xz -T2 -1 --block-size=64KiB -c text",
    "zstd -T2": "zstd -T2 -1 -B512KiB -c text text text",
    "condvar": "./subject condvar",
    "spin-wait": "./subject spin_wait",
    "pipe between threads": "./subject piped",
    "clock loop": "./subject clocks",
    "entropy loop": "./subject entropy",
    "fork with exec": "./subject children",
}

COMPILERS: dict[str, Command] = {
    "./subject": ["gcc", "-O1", "-pthread", str(PROGRAMS / "unsteady.c")],
    "./hashes": ["g++", "-O1", "-pthread", "unsteady/hashes.cpp"],
    "./rust": ["rustc", "-O", "unsteady/rust.rs"],
}


@dataclass
class Tally:
    counts: list[int] = field(default_factory=list)
    reasons: set[str] = field(default_factory=set)

    def is_steady(self) -> bool:
        return len(set(self.counts)) == 1

    def cells(self) -> list[str]:
        if not self.counts:
            return ["", ""]
        spread = 100 * (max(self.counts) / min(self.counts) - 1)
        return [str(len(set(self.counts))), "0" if self.is_steady() else f"{spread:.3f}%"]


@dataclass(frozen=True)
class Setting:
    folder: Path
    environment: dict[str, str] | None = None
    prefix: Command = field(default_factory=list)

    def run(self, *command: str) -> None:
        child = subprocess.run(
            [*self.prefix, *command], cwd=self.folder, env=self.environment, input=b"", capture_output=True
        )
        if child.returncode != 0:
            print(f"{' '.join(command)} failed:\n{child.stderr.decode(errors='replace')}", file=sys.stderr)
            sys.exit(2)


@cache
def small_pids() -> Command:
    """What to put before a command so that its pids start from 1. Nothing where that is not allowed."""
    prefix = ["unshare", "--pid", "--fork", "--mount-proc"]
    return prefix if subprocess.run([*prefix, "true"], capture_output=True).returncode == 0 else []


def prepare(project: Path, workloads: dict[str, Command]) -> None:
    shutil.copytree(PROGRAMS / "unsteady", project / "unsteady")
    for program in {command[0] for command in workloads.values()} & {*COMPILERS}:
        Setting(project).run(*COMPILERS[program], "-o", program)
    generator = random.Random(1)
    (project / "text").write_text(" ".join(f"{generator.randrange(500):x}" for _ in range(170_000)))
    benchmarks = [{"name": name, "command": command} for name, command in workloads.items()]
    (project / "irgrind.yml").write_text(json.dumps({"timeout": "10min", "benchmarks": benchmarks}))


@contextmanager
def surroundings(project: Path, number: int) -> Iterator[Setting]:
    """Moves the project, and varies the environment, the pids, the CPUs and the load."""
    generator = random.Random(number)
    folder = project.rename(project.with_name("p" * generator.randint(1, 60)))
    padding = {f"PADDING_{i}": "x" * generator.randrange(200) for i in range(generator.randrange(30))}
    environment = {**os.environ, **padding, "PWD": str(folder), "LANG": generator.choice(["C", "C.UTF-8"])}
    cpus = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {generator.choice([*cpus])} if number % 2 else cpus)
    load = subprocess.Popen(["sh", "-c", "while :; do :; done" if number % 3 == 1 else ":"])
    try:
        yield Setting(folder, environment, small_pids() if number % 4 >= 2 else [])
    finally:
        load.kill()
        load.wait()
        os.sched_setaffinity(0, cpus)
        folder.rename(project)


def run_suite(setting: Setting) -> list[dict[str, Any]]:
    setting.run("irgrind", "bench", "-o", "../results")
    return list(json.loads((setting.folder.parent / "results/results.json").read_text())["benchmarks"])


def count_with_irgrind(tallies: dict[str, Tally], setting: Setting) -> None:
    for benchmark in run_suite(setting):
        tallies[benchmark["name"]].counts.append(benchmark["instructions"])
        tallies[benchmark["name"]].reasons.update(benchmark.get("reasons", []))


def count_with_callgrind(command: Command, setting: Setting) -> int:
    with tempfile.TemporaryDirectory() as out:
        options = ["--trace-children=yes", "--fair-sched=yes", f"--callgrind-out-file={out}/%p"]
        setting.run("valgrind", "-q", "--tool=callgrind", *options, *command)
        profiles = b"".join(file.read_bytes() for file in Path(out).iterdir())
    return sum(int(total) for total in re.findall(rb"^totals: (\d+)", profiles, re.MULTILINE))


def print_rows(rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * widths[0], *(":".rjust(width, "-") for width in widths[1:])])
    for name, *cells in rows:
        print("|", " | ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]), "|")
    print()


def print_table(ours: dict[str, Tally], stock: dict[str, Tally]) -> None:
    rows = [["Workload", "Instructions", "irgrind: counts", "spread", "callgrind: counts", "spread"]]
    rows += [[name, f"{tally.counts[0]:,}", *tally.cells(), *stock[name].cells()] for name, tally in ours.items()]
    print_rows(rows)
    for name, tally in ours.items():
        for reason in sorted(tally.reasons):
            print(f"{name} is not pinned: {reason}")
    for tool, tallies in ("irgrind", ours), ("callgrind", stock):
        if runs := max(len(tally.counts) for tally in tallies.values()):
            steady = sum(tally.is_steady() for tally in tallies.values())
            print(f"{tool}: {steady} of {len(tallies)} workloads gave one count in {runs} runs")


def compare_roots(project: Path, base: Path, build: Path) -> bool:
    """Counts here and in a second root, which is in memory and so on another kind of file system."""
    second_root.bootstrap(base)
    here = run_suite(Setting(project))
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        root = Path(scratch, "root")
        tools = [str(build / "irgrind"), "/usr/bin/valgrind.bin", "/usr/bin/python3"]
        second_root.assemble(root, base, tools, {path for result in here for path in result["loaded"]})
        copy = shutil.copytree(project, root / "home/project", copy_function=shutil.copy)
        there = run_suite(Setting(copy, {"PATH": f"{build}:/usr/bin"}, second_root.entering(root)))

    rows = [["Workload", "Instructions", "In the second root"]]
    rows += [[a["name"], f"{a['instructions']:,}", f"{b['instructions'] - a['instructions']:+,}"] for a, b in zip(here, there)]
    print_rows(rows)
    for a, b in zip(here, there):
        if paths := sorted({path for path, _ in a["loaded"].items() ^ b["loaded"].items()}):
            print(f"{a['name']} loaded other files: {' '.join(paths)}")
    equal: int = sum(a["instructions"] == b["instructions"] for a, b in zip(here, there))
    print(f"irgrind: {equal} of {len(here)} workloads gave one count in both roots")
    return equal == len(here)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/determinism")
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--runs", type=int, default=20, help="runs of each workload")
    parser.add_argument("--only", default="", metavar="REGEX", help="the workloads to run")
    parser.add_argument("--no-callgrind", action="store_true", help="leave out the slower half")
    parser.add_argument(
        "--second-root", type=Path, metavar="DIR", help="compare with a minimal Debian instead, which DIR keeps"
    )
    options = parser.parse_args()
    workloads = {name: command.split() for name, command in WORKLOADS.items() if re.search(options.only, name)}
    if options.runs < 2 or not workloads:
        parser.error(f"it takes two runs or more, of some of: {', '.join(WORKLOADS)}")

    os.environ["PATH"] = f"{options.build.resolve()}:{os.environ['PATH']}"
    ours = {name: Tally() for name in workloads}
    stock = {name: Tally() for name in workloads}
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        prepare(project, workloads)
        if options.second_root:
            return 0 if compare_roots(project, options.second_root.resolve(), options.build.resolve()) else 1
        for number in range(options.runs):
            print(f"Run {number + 1} of {options.runs}", file=sys.stderr)
            with surroundings(project, number) as setting:
                count_with_irgrind(ours, setting)
                if not options.no_callgrind:
                    for name, command in workloads.items():
                        stock[name].counts.append(count_with_callgrind(command, setting))
    print_table(ours, stock)
    return 0 if all(tally.is_steady() for tally in ours.values()) else 1


sys.exit(main())
