"""The comparing half of scripts/cpython-tests. It works in the current folder."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

MODULES = [
    "time", "sched",
    "select", "selectors", "poll", "epoll",
    "thread", "threading", "threading_local", "threadsignals",
    "signal",
    "queue",
    "fcntl",
]

# Tests that skip themselves where Valgrind lacks a system call, as 3.19 does.
NEEDS_CALL = {"test.test_signal.PidfdSignalTest.test_pidfd_send_signal": "pidfd_send_signal"}

Outcomes = dict[str, tuple[str, str]]  # each test's outcome, and its traceback if it has one


def command(module: str) -> list[str]:
    return [sys.executable, "-m", "test", "--junit-xml=report.xml", f"test_{module}"]


def read_outcomes(folder: Path) -> Outcomes:
    outcomes: Outcomes = {}
    report = folder / "report.xml"
    for case in ElementTree.parse(report).iter("testcase") if report.exists() else []:
        ends = [child for child in case if child.tag in ("skipped", "failure", "error")]
        outcomes[case.attrib["name"]] = (ends[0].tag, ends[0].text or "") if ends else ("ok", "")
    return outcomes


def run_natively(module: str, folder: Path) -> Outcomes:
    folder.mkdir(parents=True)
    subprocess.run(command(module), cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    return read_outcomes(folder)


def run_pinned(module: str, folder: Path) -> Outcomes:
    folder.mkdir(parents=True)
    benchmark = {"name": module, "command": command(module), "warmup": "no", "timeout": "30min"}
    (folder / "irgrind.yml").write_text(json.dumps({"benchmarks": [benchmark]}))
    subprocess.run(["irgrind", "bench", "-o", "results"], cwd=folder, capture_output=True)
    result = json.loads((folder / "results/results.json").read_text())["benchmarks"][0]
    # Some tests kill a child or make it abort. That leaves no count, but all the outcomes.
    if "error" in result:
        print(f"test_{module} has no count: {result['error'].splitlines()[0]}")
    if "directory" not in result["levers"]:
        print("the directory lever is off: this user cannot make a namespace")
    return read_outcomes(folder)


def compare(module: str) -> bool:
    native = run_natively(module, Path(module, "native"))
    pinned = run_pinned(module, Path(module, "pinned"))
    same = excused = 0
    for name in sorted(native | pinned):
        expected, _ = native.get(name, ("not run", ""))
        actual, traceback = pinned.get(name, ("not run", ""))
        if actual == expected:
            same += 1
        elif actual == "skipped" and name in NEEDS_CALL:
            excused += 1
            print(f"{name}: skipped, since this Valgrind lacks {NEEDS_CALL[name]}")
        else:
            print(f"{name}: natively {expected}, pinned {actual}\n{traceback}")
    passed = sum(outcome == "ok" for outcome, _ in native.values())
    total = len(native | pinned)
    print(f"test_{module}: {same} of {total} alike; {passed} pass natively", flush=True)
    return passed > 0 and same + excused == total


def main() -> int:
    if os.geteuid() == 0:
        sys.exit("CPython's tests must not run as root")
    return 0 if all([compare(module) for module in sys.argv[1:] or MODULES]) else 1


if __name__ == "__main__":
    sys.exit(main())
