# A merge request that is a little slower than its base.
# shellcheck shell=bash source=tests/docs/README.bash
source "$ROOT/tests/docs/README.bash"
CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse HEAD)
export CI_MERGE_REQUEST_DIFF_BASE_SHA
