# irgrind's gate on itself; scripts/gate-self runs it.
#
# A budget must hold for any compiler and C library, so it lies a fifth above the count from GCC 12
# at -O2. Clang 14 uses half of that room. Lower it when a change makes a command cheaper.
build: |
  cd ../..
  bash -c 'source scripts/common.sh; build_tree default'
  mkdir -p build/self/lines build/self/graph
  (cd build/self/lines && python3 -B ../../../scripts/made_up.py profile 2)
  (cd build/self/graph && python3 -B ../../../scripts/made_up.py graph 20000)
threshold: 1%
cwd: ../../build/self
benchmarks:
  - name: annotate
    command: ../default/irgrind annotate lines/base
    max: 125M
  - name: annotate-tree
    command: ../default/irgrind annotate --inclusive=yes --tree=both --threshold=100 graph/base
    max: 360M
  - name: diff
    command: ../default/irgrind diff lines/base lines/candidate
    max: 193M
  - name: diff-inclusive
    command: ../default/irgrind diff --inclusive graph/base graph/candidate
    max: 131M
