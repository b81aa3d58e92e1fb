"""The CPU time and peak memory of commands, for the benchmarks."""

import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

Command = list[str]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


class Run:
    """A command that has been started."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.log = tempfile.TemporaryFile()
        self.peak = tempfile.NamedTemporaryFile()
        # GNU time, because a child of ours would start with our peak.
        timed = ["time", "--quiet", "--format=%M", f"--output={self.peak.name}", *command]
        self.child = subprocess.Popen(timed, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=self.log)

    def cost(self, highest_status: int = 0) -> Cost:
        """Waits for it and all that it starts. A failure ends the benchmark."""
        _, status, usage = os.wait4(self.child.pid, 0)
        self.child.returncode = os.waitstatus_to_exitcode(status)
        if not 0 <= self.child.returncode <= highest_status:
            self.log.seek(0)
            sys.exit(f"{' '.join(self.command)} failed:\n{self.log.read().decode(errors='replace')}")
        return Cost(usage.ru_utime + usage.ru_stime, int(Path(self.peak.name).read_bytes()) / 1024)


def in_turn(commands: dict[str, Command]) -> dict[str, Cost]:
    return {name: Run(command).cost() for name, command in commands.items()}


def together(commands: dict[str, Command]) -> dict[str, Cost]:
    """All at once on one CPU, so that each meets the same noise. They also share its caches."""
    cpu = str(max(os.sched_getaffinity(0)))
    runs = {name: Run(["taskset", "--cpu-list", cpu, *command]) for name, command in commands.items()}
    return {name: run.cost() for name, run in runs.items()}
