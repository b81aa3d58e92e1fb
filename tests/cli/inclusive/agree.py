"""Checks that every command gives each function the same inclusive cost.

Usage: agree.py calls PROFILE             its stacks agree with its calls, which are measured apart
       agree.py expected PROFILE JSON     its stacks are those that generate.py expects
       agree.py views PROFILE [NAME...]   annotate, the views and diff, and --focus on each NAME
       agree.py gate RESULTS [RENAME]     the limit `functions: {'*': 0}` of the benchmark `whole`;
                                          each other benchmark collects in the function of its name,
                                          and in its clones

It reads profiles by itself. A function's cost is that of the stacks that name it.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter

SUFFIXES = re.compile(r"\.(cold|part|isra|constprop|lto_priv|localalias)(\.\d+)?")
CLONE = re.compile(r"\.(part|isra|constprop|lto_priv)\.\d+")
MOST_SPELT_OUT = 150_000  # node's 200,000 stacks are 800 MB when folded


class Profile:
    """A function is (object, file, name)."""

    def __init__(self, path):
        self.path, self.nodes, self.entered = path, [], Counter()
        ids, first = {}, 0
        with open(path, errors="replace") as lines:
            for line in lines:
                if not line.startswith("#:"):
                    continue
                keyword, _, rest = line[2:].rstrip("\n").partition(" ")
                if keyword == "node":
                    parent, function, _, cost = rest.split()
                    above = first + int(parent) - 1 if parent != "0" else None
                    self.nodes.append((above, ids["function", function], int(cost)))
                elif keyword == "thread":
                    first = len(self.nodes)
                elif keyword in ("object", "file"):
                    number, *_, name = rest.split(" ", 2 if keyword == "object" else 1)
                    ids[keyword, number] = name
                elif keyword == "function":
                    number, owner, file, name = rest.split(" ", 3)
                    ids[keyword, number] = ids["object", owner], ids["file", file], name
                elif keyword == "site":
                    _, _, callee, _, cost = rest.split()
                    self.entered[ids["function", callee]] += int(cost)
                elif keyword == "root":
                    function, cost = rest.split()
                    self.entered[ids["function", function]] += int(cost)

    def inclusive(self, key=lambda function: function):
        """By `key`, which joins the functions that it gives one value."""
        keys = {function: key(function) for function in {node[1] for node in self.nodes}}
        totals = [cost for _, _, cost in self.nodes]
        children, pending = [[] for _ in totals], []
        for node in reversed(range(len(totals))):
            parent = self.nodes[node][0]
            (pending if parent is None else children[parent]).append(node)
            if parent is not None:
                totals[parent] += totals[node]
        costs, depths = Counter(), Counter()
        while pending:
            node = pending.pop()
            joined = keys[self.nodes[node if node >= 0 else ~node][1]]
            if node >= 0:
                costs[joined] += 0 if depths[joined] else totals[node]
                pending += [~node, *children[node]]
            depths[joined] += 1 if node >= 0 else -1
        return +costs


def irgrind(*arguments, status=0):
    done = subprocess.run(["irgrind", *arguments], capture_output=True, check=False)
    assert done.returncode == status, (arguments, done.stderr, done.stdout[-2000:])
    return done.stdout.decode(errors="replace")


def compare(what, got, expected):
    wrong = [(key, got.get(key), cost) for key, cost in expected.items() if got.get(key) != cost]
    assert expected, f"{what}: nothing to compare"
    assert not wrong, f"{what}: {len(wrong)} of {len(expected)} differ: {wrong[:5]}"
    print(f"{what}: {len(expected)} agree")


def by_name(function):
    return function[2]


def check_calls(path):
    profile = Profile(path)
    compare("calls", profile.entered, profile.inclusive())


def check_expected(path, expected):
    profile, stacks, got = Profile(path), [], Counter()
    for parent, function, cost in profile.nodes:
        stacks.append({function[2]} | (set() if parent is None else stacks[parent]))
        got[" ".join(sorted(stacks[-1]))] += cost
    with open(expected) as text:
        assert +got == +Counter(json.load(text))


def check_annotate(profile):
    text = irgrind("annotate", "--inclusive=yes", "--threshold=100", "--auto=no",
                   "--show-percs=no", profile.path)  # fmt: skip
    rows = re.findall(r"^ *([\d,]+)  (.*?)(?: \[[/?][^]]*\])?$", text, re.MULTILINE)
    got = {name: int(cost.replace(",", "")) for cost, name in rows}
    here = os.getcwd() + "/"
    compare("annotate", got, profile.inclusive(lambda f: f"{f[1].removeprefix(here)}:{f[2]}"))


def check_tree(profile, *options):
    """Rows are per thread and leave out the file, so those of one name are added up."""
    got, expected = Counter(), Counter()
    text = irgrind("report", "--view=tree", "--percent-limit=0", "--format=tsv", *options,
                   profile.path)  # fmt: skip
    for line in text.splitlines()[1:]:
        _, children, _, _, _, _, name = line.split("\t")
        got[name.removeprefix("'")] += int(children)
    for function, cost in profile.inclusive().items():
        expected[function[2]] += cost
    compare("tree", got, expected)


def check_stacks(profile):
    expected = profile.inclusive(lambda function: function[2].replace(";", ":"))
    got = Counter()
    for line in irgrind("report", "--view=folded", "--no-inline", profile.path).splitlines():
        stack, cost = line.rsplit(" ", 1)
        for name in set(stack.split(";")):
            got[name] += int(cost)
    compare("folded", got, expected)
    got = Counter()
    for line in irgrind("report", "--view=scopes", profile.path).splitlines()[1:]:
        stack, _, _, total, *_ = line.split("\t")
        *callers, name = stack.split(";")
        got[name] += 0 if name in callers else int(total)
    compare("scopes", got, expected)


def page_costs(*arguments):
    page = irgrind("report", "--view=html", "--no-source", *arguments)
    data = json.loads(re.search(r'id="profile"><script[^>]*>(.*?)</script>', page, re.DOTALL)[1])
    paths = [path or "???" for path in data["paths"]]
    costs = {}
    for number, *row in data["events"][0]["threads"][0]["symbols"]["functions"]:
        frame = data["frames"][number]
        key = (*(paths[path] for path in frame["paths"]), frame["name"])
        costs[key] = frame | dict(zip(("calls", "self", "total", "baseSelf", "baseTotal"), row))
    return costs


def without_suffixes(name):
    return re.sub(r" \[clone [^]]*\]|@@?[A-Z].*", "", SUFFIXES.sub("", name))


def of_unique_names(profile, paired_name, rows):
    """What to expect of the functions that have one row. Others are told apart by file."""
    counts = Counter(rows)
    costs = profile.inclusive(lambda function: paired_name(function[2]))
    unique = {name: cost for name, cost in costs.items() if counts[name] <= 1}
    assert len(unique) > 0.9 * len(costs)
    return unique


def check_diff(profile, pattern="^$", replacement=""):
    with open("nothing.out", "w") as out:
        out.write("events: Ir\nfn=nothing\n1 0\ncfn=none\ncalls=1 1\n1 0\n")
    rename = f"--rename={pattern}={replacement}"
    text = irgrind("diff", "--inclusive", "--format=json", rename, "nothing.out", profile.path)
    rows = json.loads(text)["functions"]
    expected = of_unique_names(
        profile,
        lambda name: without_suffixes(re.sub(pattern, replacement, name)),
        [row["name"] for row in rows],
    )
    compare("diff", {row["name"]: row["candidate"] for row in rows}, expected)
    rows = page_costs(f"--base={profile.path}", rename, profile.path).values()
    compare("page of changes", {row["name"]: row["baseTotal"] for row in rows}, expected)


def check_views(path, *focus):
    profile = Profile(path)
    check_annotate(profile)
    check_tree(profile)
    if len(profile.nodes) < MOST_SPELT_OUT:
        check_stacks(profile)
    compare("page", {key: f["total"] for key, f in page_costs(path).items()}, profile.inclusive())
    check_diff(profile)
    check_diff(profile, "^[a-d]$", "joined")
    costs = profile.inclusive(by_name)
    for name in focus:
        kept = json.loads(irgrind("report", "--format=json", f"--focus={name}", path))["total"]
        assert kept == costs[name] > 0, (name, kept, costs[name])


def check_gate(folder, rename="^$="):
    """The base is the same run, but with all its cost in a function that the candidate lacks."""
    with open(f"{folder}/results.json") as text:
        results = json.load(text)
    whole = next(result for result in results["benchmarks"] if result["name"] == "whole")
    profile = Profile(f"{folder}/{whole['profile']}")
    collected = {b["name"]: b["instructions"] for b in results["benchmarks"] if b is not whole}
    alone = profile.inclusive(by_name)
    with_clones = profile.inclusive(lambda function: CLONE.sub("", by_name(function)))
    costs = {name: (alone if CLONE.search(name) else with_clones)[name] for name in collected}
    compare("collect", collected, costs)

    whole["costs"] = "{0}:{1}:{1}:0".format(len(results["functions"]), whole["instructions"])
    whole["inner_calls"] = ""
    del whole["metrics"]["steady"]
    results["functions"].append("nothing\t???\t???")
    shutil.rmtree("base", ignore_errors=True)
    os.mkdir("base")
    with open("base/results.json", "w") as out:
        json.dump(results, out)
    text = irgrind("gate", "--format=json", f"--rename={rename}", "base", folder, status=1)
    reasons = next(b for b in json.loads(text)["benchmarks"] if b["name"] == "whole")["reasons"]
    rows = [re.match(r"(.*) and its callees: \+([\d,]+) ", reason).groups() for reason in reasons]
    expected = of_unique_names(
        profile,
        lambda name: without_suffixes(re.sub(*rename.split("="), name)),
        [name for name, _ in rows],
    )
    compare("gate", {name: int(cost.replace(",", "")) for name, cost in rows}, expected)


CHECKS = {"calls": check_calls, "expected": check_expected, "views": check_views, "gate": check_gate}
CHECKS[sys.argv[1]](*sys.argv[2:])
