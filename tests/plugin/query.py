"""Answers questions about profiles, for the tests of the plugin.

It shares no code with irgrind's own reader, so that a mistake in the format cannot hide in both.

Usage: query.py FILE... -- QUESTION [ARGUMENT...]; the questions are the methods of Answers.
Files of irgrind's are checked for consistency whatever the question.
"""

import re
import sys
from collections import Counter

TABLES = {"ob": "ob", "cob": "ob", "fn": "fn", "cfn": "fn", "jfn": "fn"}


class Part:
    def __init__(self):
        self.self_cost, self.calls, self.inclusive = Counter(), Counter(), Counter()
        self.lines, self.instructions, self.jumps = Counter(), Counter(), Counter()
        self.objects, self.stacks, self.scopes, self.scope_calls = (Counter() for _ in range(4))
        self.blocks, self.threads, self.header, self.facts = [], [], {}, {}

    def check(self):
        total = sum(self.self_cost.values())
        assert int(self.header["summary"]) == int(self.header["totals"]) == total, self.header
        assert all(cost <= total for cost in self.inclusive.values()), "inclusive above total"
        assert all(self.calls.values()), "calls=0"
        if self.blocks:
            assert sum(block[4] for block in self.blocks) == total, "blocks do not add up"
        if self.facts["record"] == "stacks":
            assert sum(self.stacks.values()) == total, "stacks do not add up"
        if self.facts["record"] == "stacks" and "warning" not in self.facts:
            # The stacks come from a clock and the body from counters: two separate measurements.
            leaves, plain = Counter(), Counter()
            for stack, cost in self.stacks.items():
                leaves[stack[-1].split("'")[0]] += cost
            for name, cost in self.self_cost.items():
                plain[name.split("'")[0]] += cost
            assert +leaves == +plain, f"only in stacks: {leaves - plain}; body: {plain - leaves}"


class Reader:
    def __init__(self, path):
        self.parts, self.names, self.now = [], {}, {}
        self.part, self.position, self.pending = Part(), [0, 0], None
        self.functions, self.nodes, self.scope_nodes = {}, [], []
        with open(path, errors="replace") as lines:
            for line in lines:
                self.read(line.rstrip("\n"))
        assert not self.part.header, f"{path} is cut short"

    def read(self, line):
        if line.startswith("#:"):
            self.read_extension(*line[2:].split(" ", 1))
        elif re.match(r"[0-9+*-]", line):
            self.read_cost(line.split())
        elif match := re.match(r"(calls|jump|jcnd)=(\S+) (.*)", line):
            self.pending = match[1], match[2], self.locate(match[3].split())
        elif match := re.match(r"(\w+)=(?:\((\d+)\) ?)?(.*)", line):
            key = TABLES.get(match[1], "fl"), match[2]
            if match[3]:
                self.names[key] = match[3]
            self.now[match[1]] = self.names[key]
        elif match := re.match(r"(\w+): *(.*)", line):
            self.part.header[match[1]] = match[2]
            if match[1] == "totals":
                self.parts.append(self.part)
                self.part = Part()
        else:
            assert line == "" or line.startswith("#"), line

    def locate(self, fields):
        columns = len(self.part.header["positions"].split())
        return [
            base if field == "*" else base + int(field) if field[0] in "+-" else int(field, 0)
            for field, base in zip(fields[:columns], self.position)
        ]

    def read_cost(self, fields):
        part, function, position = self.part, self.now["fn"], self.locate(fields)
        cost = int(fields[len(position)]) if len(fields) > len(position) else 0
        if not self.pending:
            self.position = position
            part.self_cost[function] += cost
            part.objects[self.now.get("ob", "").split("/")[-1], function] += cost
            part.lines[function, position[-1]] += cost
            part.instructions[function, position[0]] += cost
        elif self.pending[0] == "calls":
            part.calls[function, self.now["cfn"]] += int(self.pending[1])
            part.inclusive[function, self.now["cfn"]] += cost
        else:
            kind, count, target = self.pending
            part.jumps[function, kind, position[0], target[0]] += int(count.split("/")[0])
        self.pending = None

    def read_extension(self, keyword, rest):
        part = self.part
        if keyword == "function":
            number, _, _, name = rest.split(" ", 3)
            self.functions[number] = name
        elif keyword == "block":
            function, *numbers = rest.split()[:5]
            part.blocks.append((self.functions[function], *(int(n, 0) for n in numbers)))
        elif keyword == "thread":
            part.threads.append(rest)
            self.nodes, self.scope_nodes = [()], [()]
        elif keyword == "node":
            parent, function, _, cost = rest.split()
            self.nodes.append(self.nodes[int(parent)] + (self.functions[function],))
            part.stacks[self.nodes[-1]] += int(cost)
        elif keyword == "scope":
            parent, calls, cost, name = rest.split(" ", 3)
            self.scope_nodes.append(self.scope_nodes[int(parent)] + (name,))
            part.scopes[self.scope_nodes[-1]] += int(cost)
            part.scope_calls[self.scope_nodes[-1]] += int(calls)
        else:
            part.facts[keyword] = rest


class Answers:
    def __init__(self, paths):
        self.parts = [part for path in paths for part in Reader(path).parts]
        assert self.parts, f"no profile in {paths}"
        for part in self.parts:
            if "irgrind" in part.facts:
                part.check()

    def summed(self, field):
        result = Counter()
        for part in self.parts:
            result.update(getattr(part, field))
        return result

    def total(self):
        yield sum(self.summed("self_cost").values())

    def self(self, *functions):
        yield " ".join(str(self.summed("self_cost")[function]) for function in functions)

    def self_in(self, object_name, function):
        yield self.summed("objects")[object_name, function]

    def functions(self):
        return sorted(f"{name} {cost}" for name, cost in self.summed("self_cost").items() if cost)

    def call(self, caller, callee):
        """The number of calls and their inclusive cost."""
        yield f"{self.summed('calls')[caller, callee]} {self.summed('inclusive')[caller, callee]}"

    def callers(self, function):
        yield " ".join(sorted(a for a, b in self.summed("calls") if b == function))

    def lines(self, function):
        return self.per_position("lines", function)

    def instructions(self, function):
        return self.per_position("instructions", function)

    def per_position(self, field, function):
        costs = sorted(self.summed(field).items())
        yield " ".join(str(cost) for (name, _), cost in costs if name == function)

    def jumps(self, function):
        jumps = sorted(self.summed("jumps").items())
        return (f"{key[1:]} {count}" for key, count in jumps if key[0] == function)

    def blocks(self, function):
        """Offset from the first block, size, executions and Ir."""
        blocks = [block[1:] for part in self.parts for block in part.blocks if block[0] == function]
        return (f"{at - blocks[0][0]} {size} {runs} {ir}" for at, size, runs, ir in blocks)

    def stacks(self, leaf):
        """The stacks that end in `leaf`, from main where they pass it."""
        for stack, cost in sorted(self.summed("stacks").items()):
            if stack[-1] == leaf and cost:
                yield f"{';'.join(stack[stack.index('main') if 'main' in stack else 0:])} {cost}"

    def contexts(self):
        yield len(self.summed("stacks"))

    def scopes(self):
        calls, costs = self.summed("scope_calls"), self.summed("scopes")
        return (f"{';'.join(path)} {calls[path]} {costs[path]}" for path in sorted(costs))

    def threads(self):
        return (thread for part in self.parts for thread in part.threads)


split = sys.argv.index("--")
question, *arguments = sys.argv[split + 1 :]
for answer in getattr(Answers(sys.argv[1:split]), question)(*arguments):
    print(answer)
