#!/usr/bin/env bash
# Runs a sample of the tests that need a kernel on the emulated machine: each lever that depends on
# the processor, steady, and a gate with its tracer. All of them would take a quarter of an hour.
cd "$(dirname "$0")/../.." || exit
sample='^entropy: getrandom|^clock: |^stack: |^threads: a condition|^a routine costs its price'
sample+='|^only what changed'
files=(tests/plugin/{levers,stack-events}.bats tests/cli/gate-incremental.bats)
CPUS=1 exec scripts/on-arm64 "bats --tap --filter ${sample@Q} ${files[*]}"
