"""Compares `irgrind annotate` with callgrind_annotate.

compare.py same ARGUMENT...    the pages are equal, apart from prose and orders left to chance
compare.py inclusive PROFILE   inclusive costs are the script's, less what it counts again
compare.py generated SEED...   `same`, on a made-up profile, sources and options for each seed
"""

import difflib
import itertools
import os
import random
import re
import subprocess
import sys

RULE = "-" * 80 + "\n"
CELLS = r"[-\d,.()% ]+"


def page(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, check=True)
    return done.stdout.decode("latin-1")


def without_prose(text: str) -> str:
    text = re.sub(r"(^@.*\n)+", "NOTICE\n", text, flags=re.M)
    text = re.sub(r"^(!! |  No information has).*", "NOTICE", text, flags=re.M)
    return re.sub(r"^(The following files|Source files not found).*", "MISSING", text, flags=re.M)


def tie(line: str) -> object:
    """Equal for neighbouring lines that the script may print in any order."""
    relative = re.match(f"({CELLS})([<>]) ", line)
    if relative and "<bogus" not in line:
        return relative.groups()
    return "call" if re.match(CELLS + "=> ", line) else object()


def in_order(text: str) -> list[str]:
    text = re.sub(
        r"(?<=User annotated:   ).*\n( {18}.*\n)*",
        lambda names: " ".join(sorted(names[0].split())) + "\n",
        text,
    )
    sections = re.split(f"(?={RULE}(?:-- \\w+-annotated|MISSING|.*\n{RULE}.*events annotated))", text)
    sources = sorted(part for part in sections if part.startswith(RULE + "-- "))
    others = [part for part in sections if part not in sources]
    lines = "".join(others[:1] + sources + others[1:]).splitlines(keepends=True)
    return [line for _, tied in itertools.groupby(lines, tie) for line in sorted(tied)]


def same(arguments: list[str]) -> None:
    theirs = in_order(without_prose(page(["callgrind_annotate", *arguments])))
    ours = in_order(without_prose(page(["irgrind", "annotate", "--demangle=no", *arguments])))
    if ours != theirs:
        difference = itertools.islice(difflib.unified_diff(theirs, ours, "stock", "ours"), 40)
        sys.exit(" ".join(arguments) + "\n" + "".join(difference))


def inclusive_rows(text: str) -> dict[str, tuple[int, dict[str, int]]]:
    """Each row's cost, and that of its callers."""
    rows = {}
    callers: dict[str, int] = {}
    pattern = r"^ *([-\d,.]+) +([<*]) +(.*?)(?: \([\d,]+x\))?(?: \[[^][]*\])?$"
    for cell, mark, name in re.findall(pattern, text, flags=re.M):
        cost = int(cell.replace(",", "").replace(".", "0"))
        if mark == "<":
            callers[name] = cost
        else:
            rows[name] = (cost, callers)
            callers = {}
    return rows


def inclusive(profile: str) -> None:
    event = re.findall(r"Events recorded: +(\S+)", page(["irgrind", "annotate", profile]))[0]
    options = ["--inclusive=yes", "--tree=caller", "--threshold=100", "--show-percs=no"]
    options += ["--auto=no", f"--show={event}", profile]
    text = page(["irgrind", "annotate", "--demangle=no", *options])
    total = int(re.findall(r"([\d,]+) +PROGRAM TOTALS", text)[0].replace(",", ""))
    ours = inclusive_rows(text)
    theirs = inclusive_rows(page(["callgrind_annotate", *options]))
    if not ours or ours.keys() != theirs.keys():
        sys.exit(f"{profile}: other rows: {ours.keys() ^ theirs.keys()}")
    for name, (cost, callers) in theirs.items():
        function = name.partition(":")[2]
        again = sum(part for who, part in callers.items() if who.partition(":")[2] == function)
        allowed = {cost - callers.get(name, 0), cost - again}  # the second: from inlined code
        if ours[name][0] not in {min(value, total) for value in allowed}:
            sys.exit(f"{profile}: {name} costs {ours[name][0]}, not one of {allowed}")


def write_profile(dice: random.Random, files: list[str], events: list[str]) -> None:
    """Stays clear of the script's wrong results: calls run one way, each from a line of its own."""

    def costs(limit: int) -> str:
        count = dice.randint(0, len(events))
        return "".join(f" {dice.choice([0, 1, dice.randint(0, limit)])}" for _ in range(count))

    homes = [dice.choice(files) for _ in range(dice.randint(1, 8))]
    call_lines = dice.sample(range(45), 45)
    lines = ["cmd: made up", "events: " + " ".join(events), "summary:" + " 9000000" * len(events)]
    for number, home in enumerate(homes):
        lines += [f"ob={dice.choice(['', 'a.so', 'b.so'])}", f"fl={home}", f"fn=f{number}"]
        for _ in range(dice.randint(1, 5)):
            if dice.random() < 0.3:
                lines.append("fi=" + dice.choice(files))
            if dice.random() < 0.6 or number + 1 == len(homes):
                lines.append(f"{dice.randint(0, 45)}{costs(200000)}")
                continue
            callee = dice.randrange(number + 1, len(homes))
            lines += [f"cfi={homes[callee]}", f"cfn=f{callee}", f"calls={dice.randint(1, 2000)} 1"]
            lines.append(f"{call_lines.pop()}{costs(200000)}")
    with open("profile", "w", encoding="ascii") as stream:
        stream.write("\n".join(lines) + "\n")


def generated(seed: str) -> None:
    dice = random.Random(seed)
    os.makedirs("lib", exist_ok=True)
    for path in ["a.c", "a.cc", "lib/b.h", "unused.c"]:
        with open(path, "w", encoding="ascii") as stream:
            stream.writelines(f"\tline {n + 1};\n" for n in range(dice.choice([0, 20, 40, 60])))
        os.utime(path, (1, dice.choice([1, 1, 2**32])))
    events = ["Ir", "B", "a_long_name_for_an_event"][: dice.randint(1, 3)]
    write_profile(dice, ["a.c", "a.cc", "b.h", "gone.c", "???"], events)
    choices = [
        "--show=" + ",".join(dice.choices(events, k=2)),
        "--sort=" + ",".join(e + dice.choice(["", ":3.5", ":100"]) for e in reversed(events)),
        "--threshold=" + dice.choice(["0", "1.5%", "4.0", "100"]),
        "--context=" + dice.choice("0125"),
        "--tree=" + dice.choice(["none", "caller", "calling", "both"]),
        "--tree=caller",
        "--show-percs=no",
        "--inclusive=yes",
        "--auto=no",
        "-I=lib",
        "--include=elsewhere/",
    ]
    options = [option for option in choices if dice.random() < 0.4]
    same([*options, "profile", *dice.sample(["a.c", "unused.c"], dice.randint(0, 2))])


if __name__ == "__main__":
    mode, *operands = sys.argv[1:]
    if mode == "same":
        same(operands)
    else:
        for operand in operands:
            {"inclusive": inclusive, "generated": generated}[mode](operand)
