# Save as .github/workflows/irgrind.yml.
name: Instruction counts
on:
  pull_request:
  merge_group: # a merge queue waits for the checks that it requires
  push:
    branches: [main]
concurrency:
  group: irgrind-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true
permissions:
  contents: read
jobs:
  measure:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1/3, 2/3, 3/3]
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/irgrind/scripts/action@main
        with:
          shard: ${{ matrix.shard }}
  gate:
    needs: measure
    if: always() # a skipped check would count as passed
    runs-on: ubuntu-24.04
    permissions:
      pull-requests: write
    steps:
      - uses: OWNER/irgrind/scripts/action@main
        with:
          merge: true
