"""Usage: same_profile.py A B

Fails unless two profiles have the same lines, bar the process id.
"""

import sys
from difflib import unified_diff
from itertools import islice
from pathlib import Path


def lines_of(path):
    return [line for line in Path(path).read_text(errors="replace").splitlines() if not line.startswith("pid: ")]


def differences(a, b):
    left, right = lines_of(a), lines_of(b)
    assert any(line.startswith("totals: ") for line in left), f"{a} is no whole profile"
    first = next((at for at, pair in enumerate(zip(left, right)) if pair[0] != pair[1]), min(len(left), len(right)))
    near = slice(max(first - 3, 0), first + 200)
    return [] if left == right else list(islice(unified_diff(left[near], right[near], a, b, lineterm=""), 40))


if __name__ == "__main__":
    sys.exit("\n".join(differences(*sys.argv[1:])) or 0)
