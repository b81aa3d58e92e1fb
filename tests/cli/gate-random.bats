#!/usr/bin/env bats
# `gate --against` as a property. IRGRIND_SEED and IRGRIND_REPOSITORIES choose other repositories, and more.

load ../common
load repository

@test "random repositories count as they do when both sides are built by hand" {
    run -0 python3 "$BATS_TEST_DIRNAME/random_repositories.py" "${IRGRIND_SEED:-1}" "${IRGRIND_REPOSITORIES:-8}"
}
