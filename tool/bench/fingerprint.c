#include "bench/fingerprint.h"

#include "base/file.h"
#include "base/path.h"
#include "bench/invocation.h"
#include "profile/dwarf/debug_file.h"
#include "protocol/counting.h"
#include "valgrind/dumps.h"

#include "config.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

/* That of the system, and so ours, whichever a benchmark brings along. */
static char *libc_build_id(void)
{
    Dl_info libc;
    return dladdr(stdin, &libc) ? debug_build_id(libc.dli_fname) : mem_strdup("");
}

Fingerprint fingerprint_of_profile(const Profile *profile, Levers levers)
{
    const char *const core = profile_note(profile, NOTE_VALGRIND);
    const char *const cpu = profile_note(profile, NOTE_CPU);
    return (Fingerprint){{
        [FINGERPRINT_IRGRIND] = mem_strdup(PACKAGE_VERSION),
        [FINGERPRINT_COUNTING] = mem_strdup(COUNTING_VERSION),
        [FINGERPRINT_VALGRIND] =
            core ? mem_strndup(core, strcspn(core, " ")) : mem_strdup(VALGRIND_VERSION),
        [FINGERPRINT_ARCHITECTURE] = mem_strdup(VALGRIND_PLATFORM),
        [FINGERPRINT_CPU] = mem_strdup(cpu ? cpu : ""),
        [FINGERPRINT_LIBC] = libc_build_id(),
        [FINGERPRINT_LEVERS] = levers_text(levers),
    }};
}

bool fingerprint_probe(const Session *session, Fingerprint *fingerprint, Error *error)
{
    const Levers levers = session->suite->levers;
    Benchmark idle = {.levers = levers | LEVER_STDIN | LEVER_STDOUT, .start_time = -1};
    strvec_add(&idle.command, "true");
    char *const folder = path_join(session->scratch, "probe");
    char *const log = path_join(session->scratch, "probe.log");
    const Invocation invocation = {&idle, STEP_COUNT, .dumps = folder, .output = log,
                                   .errors = log};

    Process process;
    Dumps dumps = {0};
    const bool ok = file_make_folders(folder, error) &&
                    invocation_start(&process, session, &invocation, error) &&
                    process_finish(&process, error) && dumps_read(&dumps, folder, 0, error);
    if (ok) {
        *fingerprint = fingerprint_of_profile(dumps.whole, levers & session->allowed);
    } else if (file_check_space(session->scratch, error)) {
        error_prefix(error, "the plugin cannot count even `true`");
        process_quote_errors(log, error);
    }
    dumps_free(&dumps);
    free(log);
    free(folder);
    strvec_free(&idle.command);
    return ok;
}
