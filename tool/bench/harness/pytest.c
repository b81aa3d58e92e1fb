/* pytest-benchmark, through hooks/python/irgrind_pytest.py. One process counts all cases. */
#include "bench/harness/hooks.h"

#include <stdlib.h>

static bool resolve(const HarnessContext *context, const Benchmark *benchmark, Targets *targets,
                    Error *error)
{
    (void)error;
    Benchmark *const run = &targets_add(targets, NULL, benchmark)->benchmark;
    char *const folder = hooks_path(context, run, "python");
    hooks_prepend(context, run, "PYTHONPATH", folder, ':');
    hooks_prepend(context, run, "PYTEST_ADDOPTS", "-p irgrind_pytest", ' ');
    free(folder);
    if (run->warmup == WARMUP_IF_PYTHON)
        run->warmup = WARMUP_ALWAYS;
    return true;
}

const Harness pytest_harness = {resolve, hooks_list, hooks_prepare, hooks_read,
                                .is_interpreted = true};
