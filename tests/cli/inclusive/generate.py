"""Writes an x86-64 program that makes random calls, and counts by itself what they cost.

Usage: generate.py SEED; writes program.S, and expected.json with the instructions during which each
set of symbols is on the stack. Every function is a loop that takes its next step from one list.
"""

import json
import random
import sys
from collections import Counter

SYMBOLS = "a a.cold a.part.0 b b.isra.0 b.constprop.1 c c.cold d e".split()
STEPS, DEEPEST = 600, 30

dice = random.Random(int(sys.argv[1]))
padding = {symbol: dice.randrange(20) for symbol in SYMBOLS}
steps, costs = [], Counter()


def spend(stack, instructions):
    costs[" ".join(sorted(set(stack)))] += instructions


def simulate(stack):
    """Runs the last of `stack` until it returns."""
    symbol = stack[-1]
    spend(stack, padding[symbol])
    while True:
        kind = dice.choice(["call", "call", "pointer", "prologue", "tail", "return"])
        callee = dice.choice(SYMBOLS)
        if len(steps) > STEPS or len(stack) > DEEPEST or (kind == "tail" and callee in stack):
            kind = "return"
        steps.append(f".L{symbol}_{kind}_{callee}")
        spend(stack, 3)  # two to take the step, and its first instruction
        if kind == "return":
            return
        if kind == "prologue":
            spend([*stack, "prologue"], 4)
            spend(stack, 2)
            continue
        simulate([*stack, callee])
        if kind == "tail":
            return
        spend(stack, 1)


def function(symbol, body):
    return f".type {symbol},@function\n{symbol}:\n{body}\n.size {symbol},.-{symbol}\n"


def loop(symbol):
    again = f"jmp .L{symbol}"
    lines = ["nop"] * padding[symbol] + [f".L{symbol}: lodsq", "jmp *%rax"]
    for callee in SYMBOLS:
        lines += [
            f".L{symbol}_call_{callee}: call {callee}; {again}",
            f".L{symbol}_pointer_{callee}: call *pointer_{callee}; {again}",
            f".L{symbol}_prologue_{callee}: call prologue; pop %rbp; {again}",
            f".L{symbol}_tail_{callee}: jmp {callee}",
            f".L{symbol}_return_{callee}: ret",
        ]
    return function(symbol, "\n".join(lines))


start = ["lea steps, %rsi"]
while len(steps) <= STEPS:
    first = dice.choice(SYMBOLS)
    start.append(f"call {first}")
    simulate(["start", first])
start += ["mov $60, %eax", "xor %edi, %edi", "syscall"]
spend(["start"], len(start))

with open("program.S", "w") as out:
    out.write(".globl start\n" + function("start", "\n".join(start)))
    out.write(function("prologue", "pop %rax; push %rbp; push %rax; ret"))
    out.writelines(map(loop, SYMBOLS))
    out.write(".data\nsteps:\n")
    out.writelines(f".quad {step}\n" for step in steps)
    out.writelines(f"pointer_{symbol}: .quad {symbol}\n" for symbol in SYMBOLS)
with open("expected.json", "w") as out:
    json.dump(costs, out)
