"""Usage: random_programs.py STEPPER FIRST_SEED COUNT

Runs random programs on the processor and on both engines. Their registers and memory must be the
same, their counts those of single-stepping, and the engines' profiles equal.
"""

import re
import subprocess
import sys
from pathlib import Path

from generate import REPEATS_AT, Generator
from same_profile import differences

OPTIONS = [
    ["--record=flat"],
    ["--record=graph"],
    ["--record=stacks"],
    ["--record=stacks", "--deterministic=yes"],
    ["--record=stacks", "--code-cache=1200"],
]


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, timeout=300)


def check(stepper, seed):
    generator = Generator(seed)
    Path("program.s").write_text(generator.program())
    run("as", "-o", "program.o", "program.s")
    run("ld", "-o", "program", "program.o", f"-Ttext-segment={generator.address:#x}", "--no-warn-rwx-segments")
    native = run(stepper, "./program")
    # Valgrind counts a string instruction once more than it repeats.
    steps = int(native.stdout) + int.from_bytes(native.stderr[REPEATS_AT : REPEATS_AT + 8], "little")

    options = OPTIONS[seed % len(OPTIONS)] + ["--smc-check=all"] * generator.changes_code
    for engine in "vex", "direct":
        state = run("valgrind", "--log-file=log", "--tool=irgrind", f"--engine={engine}", "--dump-instr=yes",
                    f"--callgrind-out-file={engine}", *options, "./program").stderr
        wrong = [at for at, (a, b) in enumerate(zip(state, native.stderr)) if a != b]
        assert state == native.stderr, f"on {engine}, the state differs at bytes {wrong[:10]}"
        total = int(re.search(r"^totals: (\d+)", Path(engine).read_text(), re.M)[1])
        assert total == steps, f"{engine} counts {total}, not {steps}"
    assert not (found := differences("vex", "direct")), "\n".join(found[:10])
    return steps


def main(stepper, first, count):
    instructions = 0
    for seed in range(int(first), int(first) + int(count)):
        try:
            instructions += check(stepper, seed)
        except (AssertionError, subprocess.SubprocessError) as error:
            sys.exit(f"seed {seed}: {error}")
    print(f"{count} programs, {instructions} instructions")


main(*sys.argv[1:])
