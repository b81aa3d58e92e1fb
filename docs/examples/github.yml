# Save as .github/workflows/irgrind.yml.
name: Instruction counts
on:
  pull_request:
  merge_group: # a merge queue waits for the checks that it requires
  push:
    branches: [main] # fills the cache that pull requests start from
concurrency: # so that an older run cannot overwrite a newer one's comment
  group: irgrind-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true
permissions:
  contents: read
  pull-requests: write
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/irgrind/scripts/action@main
