"""The measuring half of scripts/bench-growth."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import astuple, dataclass
from pathlib import Path

import made_up
from measuring import Cost, Run

ROOT = Path(__file__).resolve().parent.parent
IRGRIND = str(ROOT / "build/default/irgrind")


@dataclass
class Case:
    unit: str
    size: int
    prepare: Callable[[int], None]
    commands: list[str]


def write_suites(source: str, arguments: list[str]) -> None:
    """Each side builds the program in its own way, so that every count differs."""
    for side, level in [("base", "-O2"), ("candidate", "-O0")]:
        compiler = ["cc", level, "-g", "-static", "-o", f"{side}.exe"]
        subprocess.run([*compiler, ROOT / "tests/programs" / source], check=True)
        items = [f"- {{name: b{n}, command: ./{side}.exe {a}}}\n" for n, a in enumerate(arguments)]
        Path(f"{side}.yml").write_text("benchmarks:\n" + "".join(items), encoding="ascii")


def prepare_suite(benchmarks: int) -> None:
    write_suites("subject.c", [f"spin {n + 1}" for n in range(benchmarks)])


def prepare_dumps(labels: int) -> None:
    write_suites("workloads/often.c", [f"label {labels}"])


def prepare_history(commits: int) -> None:
    """One commit of 200 benchmarks is counted, and the others get its results with other counts."""
    prepare_suite(200)
    made_up.write_commits(commits)
    count = [IRGRIND, "history", "-c", "base.yml", "--store=store", "--no-cache", "--last=1"]
    subprocess.run(count, check=True, capture_output=True)
    made_up.fill_store(Path("store"))


def reports(*views: str) -> list[str]:
    return [f"report --view={view} base" for view in views]


BENCH_AND_GATE = [
    "bench -j1 -c base.yml -o base",
    "bench -j1 -c candidate.yml -o candidate",
    "gate base base",
    "gate base candidate",
]
CASES = {
    "profile": Case(
        "MB",
        30,
        made_up.write_profile,
        ["annotate base", "diff base candidate", *reports("flat", "tree", "flame")],
    ),
    "graph": Case(
        "edges",
        100_000,
        made_up.write_graph,
        [
            "annotate --inclusive=yes --tree=both --threshold=100 base",
            "diff --inclusive base candidate",
            *reports("tree", "flame"),
        ],
    ),
    "stacks": Case(
        "contexts",
        100_000,
        made_up.write_stacks,
        [*reports("tree", "flame", "html"), "report --view=flame --base=base candidate"],
    ),
    "suite": Case("benchmarks", 100, prepare_suite, BENCH_AND_GATE),
    "dumps": Case("labels", 1000, prepare_dumps, BENCH_AND_GATE),
    "history": Case(
        "commits of 200 benchmarks",
        500,
        prepare_history,
        # The first run judges each pair of commits, and the others find that in the store.
        [
            f"history -c base.yml --store=store {more}"
            for more in ("--stored", "", "--stored --format=json", "--stored --format=html")
        ],
    ),
}


def measure_case(case: Case, size: int) -> list[Cost]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        case.prepare(size)
        figures = [Run([IRGRIND, *command.split()]).cost(highest_status=1) for command in case.commands]
        os.chdir(ROOT)
    return figures


def main(names: list[str]) -> None:
    if not set(names) <= CASES.keys():
        sys.exit(f"The cases are: {', '.join(CASES)}")
    for name in names or CASES:
        case = CASES[name]
        small, large = (measure_case(case, case.size * scale) for scale in (1, 10))
        title = f"{name}: {case.size:,} and {case.size * 10:,} {case.unit}"
        print(f"{title:60} {'seconds':>13} {'ratio':>6} {'MB':>13} {'ratio':>6}")
        for command, usual, tenfold in zip(case.commands, small, large):
            (time, peak), (time10, peak10) = astuple(usual), astuple(tenfold)
            print(f"  {command:58} {time:6.2f} {time10:6.2f} {time10 / time:6.1f}", end=" ")
            print(f"{peak:6.0f} {peak10:6.0f} {peak10 / peak:6.1f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
