"""Checks that every view of some profiles adds up: totals.py TOTAL [OPTION...] PROFILE...

The views that need calls are left out where the report says that none were recorded.
"""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

SVG = "{http://www.w3.org/2000/svg}"
total, arguments = int(sys.argv[1]), sys.argv[2:]


def report(*options):
    done = subprocess.run(["irgrind", "report", *options, *arguments], capture_output=True)
    assert done.returncode == 0, (options, done.stderr)
    return done.stdout.decode()  # strict, so every view must be UTF-8


def check(view, costs):
    assert sum(costs) == total, f"{view} adds up to {sum(costs)}, not {total}"


def check_table(column, *options):
    table = json.loads(report("--format=json", *options))
    assert table["total"] == total, options
    check(options, [row[column] for row in table["rows"]])
    return table


check_table("self")
check_table("self", "--sort=dso", "--percent-limit=10")
scopes = check_table("total_ir_exclusive", "--view=scopes", "--percent-limit=1")
check("outermost scopes", [r["total_ir"] for r in scopes["rows"] if ";" not in r["collapsed_stack"]])
check("folded", [int(line.split(" ")[-1]) for line in report("--view=folded").split("\n")[:-1]])

picture = ElementTree.fromstring(report("--view=flame"))
check("flame", json.loads(picture.find(SVG + "script").text)["graph"]["self"])

page = report("--view=html")
data = json.loads(re.search('<script type="application/json">(.*?)</script>', page, re.S)[1])
whole, *threads = data["events"][0]["threads"]
for parts in [whole], threads or [whole]:
    check("the page's flame graphs", [cost for part in parts for cost in part["graph"]["self"]])
    functions = [row for part in parts for row in part["symbols"]["functions"]]
    check("the page's tables", [own for _, _, own, _ in functions])
    assert all(own <= inclusive <= total for _, _, own, inclusive in functions)

if "No calls were recorded" not in page:
    tree = check_table("self", "--view=tree")
    assert all(link["cost"] <= row["children"] <= total for row in tree["rows"] for link in row["chains"])
