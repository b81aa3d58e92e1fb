"""Turns folded stacks on standard input into a profile: make_profile.py [stacks|graph|flat].

A line is `THREAD|a|b|c SELF [CALLS]`, and a frame may be `OBJECT^NAME`. Every function is in app.c.
Its self cost is on line 10 * its number, and its calls on the next.
"""

import collections
import sys

mode = sys.argv[1] if len(sys.argv) > 1 else "stacks"
nodes = {}  # (thread, frames...) -> [self, calls]
for line in sys.stdin.buffer.read().decode("latin-1").split("\n")[:-1]:
    stack, *numbers = line.rsplit(" ", 2 if line.rsplit(" ", 2)[-2].isdigit() else 1)
    path = tuple(stack.split("|"))
    for length in range(2, len(path)):
        nodes.setdefault(path[:length], [0, 1])
    nodes[path] = [int(number) for number in (*numbers, 1)[:2]]

self_costs, calls, inclusive = (collections.Counter() for _ in range(3))
for path, (cost, count) in nodes.items():
    self_costs[path[-1]] += cost
    calls[path[1:][-2:]] += count
    for edge in zip(path[1:], path[2:]):
        inclusive[edge] += cost
ids = {frame: number for number, frame in enumerate(self_costs, 1)}


def parts(frame):
    library, mark, name = frame.partition("^")
    return (f"/lib/{library}", name) if mark else ("/bin/app", frame)


total = sum(self_costs.values())
out = ["# callgrind format", "version: 1", "creator: irgrind-0.1.0", "pid: 7", "cmd: ./app",
       "positions: line", "events: Ir", f"summary: {total}"]
for frame, number in ids.items():
    out += ["ob={}\nfl=app.c\nfn={}".format(*parts(frame)), f"{10 * number} {self_costs[frame]}"]
    for (caller, callee), cost in inclusive.items():
        if caller == frame and mode != "flat":
            out += ["cob={}\ncfi=app.c\ncfn={}".format(*parts(callee)),
                    f"calls={calls[caller, callee]} 1", f"{10 * number + 1} {cost}"]

out += ["#:irgrind 1", f"#:record {mode}", "#:file 1 app.c"]
for frame, number in ids.items():
    library, name = parts(frame)
    out += [f"#:object {number} - {library}", f"#:function {number} {number} 1 {name}"]
    if mode == "stacks" and self_costs[frame]:
        cost = self_costs[frame]
        out.append(f"#:block {number} {number << 12:#x} 1 {cost} {cost} 1 {10 * number} 1")
for number, thread in enumerate(dict.fromkeys(path[0] for path in nodes if mode == "stacks"), 1):
    out.append(f"#:thread {number} {thread}")
    places = {path: place for place, path in enumerate((p for p in nodes if p[0] == thread), 1)}
    for path in places:
        cost, count = nodes[path]
        out.append(f"#:node {places.get(path[:-1], 0)} {ids[path[-1]]} {count} {cost}")
sys.stdout.buffer.write("\n".join([*out, f"totals: {total}\n"]).encode("latin-1"))
