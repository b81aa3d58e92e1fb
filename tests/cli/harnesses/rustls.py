"""Drives Valgrind as rustls's ci-bench does. Prints each side's count. Usage: rustls.py PEER"""
import os
import subprocess
import sys

for tool in "callgrind", "dhat":
    subprocess.run(["valgrind", f"--tool={tool}", "--version"], check=True, capture_output=True)


def start(side, stdin, stdout):
    return subprocess.Popen(
        ["setarch", "-R", "valgrind", "--tool=callgrind", "--collect-atstart=no", "--cache-sim=no",
         f"--log-file={side}.log", f"--callgrind-out-file={side}", sys.argv[1], side],
        stdin=stdin, stdout=stdout)


up, down = os.pipe(), os.pipe()
peers = {"server": start("server", up[0], down[1]), "client": start("client", down[0], up[1])}
for end in up + down:
    os.close(end)

for side, peer in peers.items():
    assert peer.wait() == 0, f"the {side} failed"
    with open(side, encoding="utf-8") as profile:
        summary = next(line for line in profile if line.startswith("summary: "))
    print(int(summary.removeprefix("summary: ")))
    table = subprocess.run(["callgrind_annotate", side, "--auto=no"], check=True,
                           stdout=subprocess.PIPE).stdout.decode("utf-8")
    assert ":scramble" in table, table
