"""Usage: made_up.py profile MEGABYTES | graph EDGES | stacks CONTEXTS

Writes two profiles of that size, `base` and `candidate`, that are the same on every machine.
"""

import json
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TextIO


def function_name(number: int) -> str:
    return f"project::module{number % 97}::Widget{number}::update(std::vector<int> const&)"


def write_pair(write: Callable[[TextIO, str, int], None]) -> None:
    """Writes `base` and `candidate`: two builds in two folders, with other costs here and there."""
    for side, extra in [("base", 0), ("candidate", 1)]:
        with open(side, "w", encoding="ascii") as out:
            out.write(f"cmd: made up\npositions: instr line\nevents: Ir\nob=/{side}/program\n")
            write(out, side, extra)


def declare(out: TextIO, side: str, functions: int) -> None:
    for number in range(functions):
        out.write(f"fl=({number}) /{side}/src/file{number // 20}.cc\n")
        out.write(f"fn=({number}) {function_name(number)}\n")


def call(callee: int, cost: int) -> str:
    return f"cfi=({callee})\ncfn=({callee})\ncalls=3 0 0\n* * {cost}\n"


def write_profile(megabytes: int) -> None:
    """As --dump-instr=yes writes it: about 2 kB for each function, and calls that run one way."""
    functions = megabytes * 485

    def write(out: TextIO, side: str, extra: int) -> None:
        dice = random.Random(1)
        lines = [f"+{n % 7 + 1} {'+1' if n % 4 == 0 else '*'} {n * 37 % 999}\n" for n in range(200)]
        body = "".join(lines)
        declare(out, side, functions)
        for number in range(functions):
            cost = dice.randrange(10**5) + extra * (number % 10 == 0)
            out.write(f"fl=({number})\nfn=({number})\n{number << 12:#x} {number % 20 * 60 + 1} ")
            out.write(f"{cost}\n{body}")
            for _ in range(3 if number + 1 < functions else 0):
                out.write(call(dice.randrange(number + 1, functions), 30_000))

    write_pair(write)


def write_graph(edges: int) -> None:
    """Every function but the first lies on one cycle."""
    functions = edges // 10

    def write(out: TextIO, side: str, extra: int) -> None:
        dice = random.Random(1)
        declare(out, side, functions)
        for number in range(functions):
            out.write(f"fl=({number})\nfn=({number})\n0 1 {1000 + extra * (number % 10 == 0)}\n")
            for callee in [number % (functions - 1) + 1, *dice.sample(range(1, functions), 9)]:
                out.write(call(callee, dice.randrange(1, 10**4)))

    write_pair(write)


def write_stacks(nodes: int) -> None:
    functions = nodes // 20

    def write(out: TextIO, side: str, extra: int) -> None:
        dice = random.Random(1)
        declare(out, side, functions)
        for number in range(functions):
            out.write(f"fl=({number})\nfn=({number})\n0 1 {20 * (100 + extra)}\n")
        out.write(f"#:irgrind 1\n#:record stacks\n#:object 1 - /{side}/program\n")
        for number in range(functions):
            out.write(f"#:file {number + 1} /{side}/src/file{number // 20}.cc\n")
            out.write(f"#:function {number + 1} 1 {number + 1} {function_name(number)}\n")
        out.write("#:thread 1 main\n")
        for node in range(nodes):
            parent = dice.randint(node // 3, node // 2)
            out.write(f"#:node {parent} {node // 20 + 1} 1 {100 + extra}\n")
        out.write(f"totals: {nodes * (100 + extra)}\n")

    write_pair(write)


def write_commits(count: int) -> None:
    """Makes the folder a repository with that many commits of the files that it has."""
    git = ["git", "-c", "user.name=Someone", "-c", "user.email=someone@example.org"]
    for words in ["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Start"]:
        subprocess.run([*git, *words], check=True)
    entry = "commit refs/heads/main\ncommitter Someone <someone@example.org> {} +0000\ndata 6\nChange\n"
    entries = [entry.format(1_600_000_000 + 30_000 * number) for number in range(count - 1)]
    entries[0] += "from refs/heads/main^0\n"
    subprocess.run([*git, "fast-import", "--quiet"], input="".join(entries), text=True, check=True)


def fill_store(store: Path) -> None:
    """Gives every commit the results of the one that a history's store has. Each count moves a little
    at each commit, and one in a thousand steps up."""
    (counted,) = store.iterdir()
    results = json.loads((counted / "results.json").read_bytes())
    counts = json.loads((counted / "counts.json").read_bytes())
    del counts["metrics"]["steady"]  # so that the gate judges by the count that is changed here
    for benchmark in results["benchmarks"]:
        del benchmark["metrics"]["steady"]
        benchmark.get("metric_details", {}).pop("steady", None)
    chance = random.Random(1)
    log = subprocess.check_output(["git", "rev-list", "--reverse", "HEAD"], text=True)
    for commit in log.split():
        for benchmark in results["benchmarks"]:
            more = benchmark["instructions"] // 50 if chance.random() < 0.001 else chance.randrange(2)
            first, rest = benchmark["costs"].split(" ", 1)
            function, own, inclusive, calls = map(int, first.split(":"))
            benchmark["costs"] = f"{function}:{own + more}:{inclusive + more}:{calls} {rest}"
            benchmark["instructions"] += more
        counts["metrics"]["instructions"] = [each["instructions"] for each in results["benchmarks"]]
        (store / commit).mkdir(exist_ok=True)
        for name, contents in ("results.json", results), ("counts.json", counts):
            (store / commit / name).write_text(json.dumps(contents), encoding="ascii")


if __name__ == "__main__":
    WRITERS = {"profile": write_profile, "graph": write_graph, "stacks": write_stacks}
    if len(sys.argv) != 3 or sys.argv[1] not in WRITERS or not sys.argv[2].isdigit():
        sys.exit(__doc__)
    WRITERS[sys.argv[1]](int(sys.argv[2]))
