"""Drives Valgrind as PyTorch's Timer.collect_callgrind does. Prints each repeat's count.

Usage: pytorch.py BINDINGS. Like the original, it runs a script as `python SCRIPT`.
"""
import os
import re
import subprocess
import sys

REPEATS = 2
SCRIPT = f"""
import _ctypes, os, sys
library = _ctypes.dlopen({sys.argv[1]!r}, os.RTLD_NOW)
toggle, toggle_and_dump = (_ctypes.dlsym(library, name) for name in ("toggle", "toggle_and_dump"))

assert os.system("callgrind_control --stat >stat.txt") == 0
assert f"PID {{os.getpid()}}: python {{__file__}}" in open("stat.txt").read().splitlines()

for repeat in range({REPEATS}):
    _ctypes.call_function(toggle, ())
    for _ in range(100):
        sum(range(50))
    _ctypes.call_function(toggle_and_dump, ())
"""


def read(path, inclusive):
    page = subprocess.run(
        ["callgrind_annotate", f"--inclusive={inclusive}", "--threshold=100", "--show-percs=no",
         path], check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    lines = iter(page.splitlines())
    total = next(filter(None, (re.match(r"([0-9,]+)\s+PROGRAM TOTALS", line) for line in lines)))
    next(line for line in lines if re.match(r"Ir\s+file:function", line))
    rows = []
    for line in lines:
        if row := re.match(r"\s*([0-9,]+)\s+(.+:.+)$", line):
            rows.append(int(row[1].replace(",", "")))
        elif not re.match(r"-+", line):
            break
    return int(total[1].replace(",", "")), rows


script = os.path.abspath("timer.py")
with open(script, "w", encoding="utf-8") as file:
    file.write(SCRIPT)
subprocess.run(
    ["valgrind", "--tool=callgrind", "--callgrind-out-file=timer.out", "--dump-line=yes",
     "--dump-instr=yes", "--instr-atstart=yes", "--collect-atstart=no", "python", script],
    check=True, env={**os.environ, "PYTHONHASHSEED": "0"})

for repeat in range(1, REPEATS + 1):
    total, exclusive = read(f"timer.out.{repeat}", "no")
    _, inclusive = read(f"timer.out.{repeat}", "yes")
    assert len(exclusive) > 10 and len(inclusive) > 10
    print(total, sum(exclusive))
