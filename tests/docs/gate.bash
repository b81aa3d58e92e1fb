# A repository with a suite of two benchmarks.
# shellcheck shell=bash
needs git
echo 'benchmarks: [{name: few, command: seq 10}, {name: many, command: seq 1000}]' >irgrind.yml
git init -q -b main
git add .
git commit -q -m 'Add a suite'
