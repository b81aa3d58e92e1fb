"""Drives Valgrind as gungraun does. Prints the events, then each thread's count.

Usage: gungraun.py BENCHMARK yes|no, where the last word is the value of --cache-sim.
"""
import glob
import os
import platform
import re
import shutil
import subprocess
import sys

KNOWN_EVENTS = set("Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw".split())
BODY_KEYS = set("ob fl fi fe fn cob cfi cfl cfn calls jump jcnd jfi jfn".split())


def read(path):
    with open(path, encoding="utf-8") as profile:
        lines = iter([line.strip() for line in profile if line.strip()])
    assert "callgrind format" in next(lines)
    header = {}
    while "events" not in header:
        line = next(lines)
        if not line.startswith("#"):
            key, value = line.split(":", 1)
            header[key] = value.strip()
    assert header["version"] == "1" and int(header["pid"]) and header["cmd"]
    assert set(header["events"].split()) <= KNOWN_EVENTS

    sums = {}
    for line in lines:
        if line.startswith(("summary:", "totals:")):
            key, costs = line.split(":")
            sums[key] = int((costs.split() or [0])[0])
        elif not (line[0].isdigit() or line[0] == "#"):
            key, value = line.split("=", 1)
            assert key in BODY_KEYS and not re.match(r"\(\d+\)", value), line
    return header["events"], sums.get("totals", sums.get("summary"))


subprocess.run(
    [shutil.which("setarch"), platform.machine(), "-R", os.path.realpath(shutil.which("valgrind")),
     "--tool=callgrind", "--error-exitcode=0", "--trace-children=yes", "--fair-sched=try",
     "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64", f"--cache-sim={sys.argv[2]}",
     "--compress-strings=no", "--compress-pos=no", "--dump-line=yes", "--dump-instr=no",
     "--combine-dumps=no", "--separate-threads=yes",
     "--toggle-collect=*::__iai_callgrind_wrapper_mod::*",
     f"--callgrind-out-file={os.getcwd()}/bench.out.#%p", f"--log-file={os.getcwd()}/bench.log.#%p",
     sys.argv[1], "--iai-run"],
    env={}, check=True)

paths = sorted(path for path in glob.glob("bench.*") if os.path.getsize(path))
for path in paths:
    assert re.fullmatch(r"bench\.(out|log)(\.#\d+)?(\.\d+)?(-\d+)?", path), path
events, counts = zip(*(read(path) for path in paths if ".out" in path))
print(*set(events))
print(*counts)
