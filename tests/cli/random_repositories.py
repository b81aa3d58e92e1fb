"""Usage: random_repositories.py FIRST-SEED COUNT

Makes small repositories and random edits in them. Each `irgrind gate --against`, cached or not,
must give the counts that a developer gets in the checkout itself: build and count, check out the
base, and build and count again. Those builds are clean, while the gate's reuse what compilers made.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SPIN = (Path(__file__).parents[1] / "programs/spin.h").read_text()
MAIN = """#include "spin.h"
#include <stdio.h>
SPINNER(spin);
long parts;
int main(void) {
    FILE *text = fopen("text.txt", "r");
    while (getc(text) != EOF) spin(50);
    spin(1 + parts + EXTRA
#include "terms.h"
    );
}
"""
PART = """#include <setting.h>
#include "../generated.h"
extern long parts;
__attribute__((constructor)) static void add(void) {{ parts += {} + FLAG + SETTING + GENERATED; }}
"""
# Each file of numbers that is there, tracked or not, adds a term. No rule knows that an object
# depends on the flags, or on a header that another may come to hide.
MAKEFILE = """CFLAGS = -DFLAG=1 -Ifirst -Isecond
app: main.c made.n $(patsubst %.c,%.o,$(wildcard parts/*.c))
\tfind . -name '*.n' | xargs cat | sed 's/^/+/' >terms.h
\tgcc -static -DEXTRA=$${EXTRA:-0} -o app main.c $(filter %.o,$^)
parts/%.o: parts/%.c | generated.h
\tgcc $(CFLAGS) -c -o $@ $<
generated.h:
\techo "#define GENERATED $$(cat generator.input)" >$@
made.n: made.source
\tcp made.source made.n
"""
SUITE = """build: make -s
share: [ignored]
benchmarks: [{name: app, command: ./app}]
"""


def run(folder, *command, statuses=(0,)):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode in statuses, f"{command}: {done.stdout}{done.stderr}"
    return done


class Repository:
    def __init__(self, root, seed):
        self.root, self.top, self.random = root, root / "checkout", random.Random(seed)
        self.clock = time.time() - 3600
        self.module = None
        run(root, "git", "init", "-q", "-b", "main", "checkout")
        for name, text in {
            "spin.h": SPIN,
            "main.c": MAIN,
            "Makefile": MAKEFILE,
            "irgrind.yml": SUITE,
            "text.txt": "some\nlines\n",
            ".gitignore": "app\nterms.h\nignored\ngenerated.h\n*.o\n",
            "second/setting.h": "#define SETTING 1\n",
            "parts/0.c": PART.format(1),
            "parts/1.c": PART.format(2),
        }.items():
            self.write(name, text)
        for name in "made.source", "made.n", "a.n", "ignored/b.n", "generator.input":
            self.write(name, self.number())
        self.commit()

    def git(self, *words):
        return run(self.top, "git", *words).stdout

    def number(self):
        return f"{self.random.randrange(1000, 90000)}\n"

    def write(self, name, text):
        path = self.top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        self.clock += 1
        os.utime(path, (self.clock, self.clock))

    def name(self):
        folder = self.random.choice(["", "deep/er/", "caf\u00e9/"])
        return f"{folder}{self.random.randrange(3)}.n"

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")

    def add_or_change(self):
        self.write(self.name(), self.number())

    def remove(self):
        (self.top / self.random.choice([self.name(), "a.n"])).unlink(missing_ok=True)

    def link(self):
        path = self.top / "link.n"
        path.unlink(missing_ok=True)
        path.symlink_to(self.random.choice(["made.source", "ignored/b.n"]))

    def change_source(self):
        self.write("made.source", self.number())

    def change_product(self):
        self.write("made.n", self.number())

    def change_ignored(self):
        self.write("ignored/b.n", self.number())

    def change_variable(self):
        os.environ["EXTRA"] = self.number().strip()

    def change_flag(self):
        self.write("Makefile", MAKEFILE.replace("FLAG=1", f"FLAG={self.number().strip()}"))

    def change_header(self):
        folder = self.random.choice(["first", "second"])
        self.write(f"{folder}/setting.h", f"#define SETTING {self.number()}")

    def remove_header(self):
        (self.top / "first/setting.h").unlink(missing_ok=True)

    def change_generated(self):
        self.write("generator.input", self.number())

    def change_part(self):
        self.write(f"parts/{self.random.randrange(3)}.c", PART.format(self.number().strip()))

    def remove_part(self):
        (self.top / f"parts/{self.random.randrange(3)}.c").unlink(missing_ok=True)

    def change_attributes(self):
        self.write(".gitattributes", self.random.choice(["", "*.txt eol=crlf\n"]))
        self.write("text.txt", "line\n" * self.random.randrange(1, 99))

    def change_submodule(self):
        if not self.module:
            self.module = "module"
            run(self.root, "git", "init", "-q", "upstream")
            run(self.root / "upstream", "git", "commit", "-q", "--allow-empty", "-m", "Start")
            self.git("submodule", "add", "../upstream", self.module)
        self.write(f"{self.module}/part.n", self.number())
        self.git("-C", self.module, "add", "-A")
        self.git("-C", self.module, "commit", "-q", "--allow-empty", "-m", "Change")

    def edit(self):
        edits = [
            self.add_or_change,
            self.remove,
            self.link,
            self.change_source,
            self.change_product,
            self.change_ignored,
            self.change_variable,
            self.change_flag,
            self.change_header,
            self.remove_header,
            self.change_generated,
            self.change_part,
            self.remove_part,
            self.change_attributes,
            self.change_submodule,
            self.commit,
        ]
        for edit in self.random.choices(edits, k=self.random.randrange(1, 5)):
            edit()

    def count_by_hand(self, base):
        """In a copy of the whole checkout, as it is or with `base` checked out."""
        copy = self.root / "by-hand"
        shutil.rmtree(copy, ignore_errors=True)
        run(self.root, "cp", "-a", self.top, copy)
        if base:
            self.check_out(copy, base)
        run(copy, "irgrind", "bench", "--build", "-o", self.root / "results")
        results = json.loads((self.root / "results/results.json").read_text())
        return results["benchmarks"][0]["instructions"]

    def check_out(self, copy, base):
        run(copy, "git", "add", "-A")
        run(copy, "git", "commit", "-q", "--allow-empty", "-m", "Put aside")
        run(copy, "git", "checkout", "-q", base)
        run(copy, "git", "clean", "-qffd")
        run(copy, "git", "submodule", "update", "-q", "--init")
        # git leaves a file alone when only its attributes change.
        (copy / "text.txt").unlink()
        run(copy, "git", "checkout", "-q", "text.txt")
        # It also dates the files of one checkout by the tick in which it happens to write each.
        pair = [copy / "made.source", copy / "made.n"]
        if all(path.stat().st_mtime > self.clock + 1 for path in pair):
            os.utime(pair[1], ns=(pair[0].stat().st_mtime_ns,) * 2)

    def check(self, base):
        gate = run(
            self.top, "irgrind", "gate", f"--against={base}", "--format=json", statuses=(0, 1)
        )
        verdict = json.loads(gate.stdout)["benchmarks"][0]
        got = verdict["base"], verdict["candidate"]
        expected = self.count_by_hand(base), self.count_by_hand(None)
        assert got == expected, f"the gate has {got}, not {expected}:\n{gate.stderr}"
        return gate.stderr


def main(first, count):
    log = ""
    for seed in range(first, first + count):
        print("seed", seed, flush=True)
        with tempfile.TemporaryDirectory() as root:
            os.environ["XDG_CACHE_HOME"] = f"{root}/cache"
            repository = Repository(Path(root), seed)
            repository.edit()
            repository.commit()
            base = repository.git("rev-parse", "HEAD").strip()
            for _ in range(2):
                repository.edit()
                log += repository.check(base)
    cached, reused = log.count("using the cached"), log.count("of the compiler came from")
    print(cached, "bases came from the cache, and", reused, "builds reused a compiler's output")
    assert cached and reused


main(int(sys.argv[1]), int(sys.argv[2]))
