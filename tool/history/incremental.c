#include "history/incremental.h"

#include "history/conditions.h"
#include "history/variables.h"

#include "config.h"

#include <sys/mman.h>

static uint64_t hash_machine(void)
{
    char *const machine = describe_machine();
    const uint64_t hash = hash_mix(hash_bytes(machine, strlen(machine)),
                                   hash_bytes(PACKAGE_STRING, strlen(PACKAGE_STRING)));
    free(machine);
    return hash;
}

bool incremental_build(const Workspace *workspace, const Suite *suite, const RunOptions *options,
                       const char *audit_log, Error *error)
{
    if (!audit_log || !workspace->compiled)
        return runner_build(suite, options, audit_log, NULL, error);
    CompileCounts *const counts =
        mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (counts == MAP_FAILED)
        mem_exhausted();
    char *const folder =
        view_hidden_path(&(View){.substitution = options->substitution}, workspace->compiled);
    const CompileReuse reuse = {folder, hash_machine(), variable_is_incidental, counts};
    const bool built = runner_build(suite, options, audit_log, &reuse, error);
    if (built && counts->replayed)
        workspace_announce(workspace, "%zu of %zu runs of the compiler came from the cache",
                           counts->replayed, counts->started);
    free(folder);
    munmap(counts, sizeof *counts);
    return built;
}
