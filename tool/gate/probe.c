#include "gate/probe.h"

#include "base/file.h"
#include "gate/dumps.h"
#include "gate/invocation.h"
#include "profile/glob.h"

#include "config.h"

#include <stdlib.h>
#include <string.h>

static const char *libc_build_id(const Profile *profile)
{
    static const char *const names[] = {"libc.so*", "libc-*.so", "ld-musl-*"};
    VEC_EACH (object, &profile->objects)
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (glob_match(names[i], basename(object->path)))
                return object->build_id;
    return "";
}

static Fingerprint describe(const Profile *profile, Levers levers)
{
    const char *const core = profile_note(profile, NOTE_VALGRIND);
    const char *const cpu = profile_note(profile, NOTE_CPU);
    return (Fingerprint){{
        [FINGERPRINT_IRGRIND] = mem_strdup(PACKAGE_VERSION),
        [FINGERPRINT_VALGRIND] =
            core ? mem_strndup(core, strcspn(core, " ")) : mem_strdup(VALGRIND_VERSION),
        [FINGERPRINT_ARCHITECTURE] = mem_strdup(VALGRIND_PLATFORM),
        [FINGERPRINT_CPU] = mem_strdup(cpu ? cpu : ""),
        [FINGERPRINT_LIBC] = mem_strdup(libc_build_id(profile)),
        [FINGERPRINT_LEVERS] = levers_text(levers),
    }};
}

bool probe_fingerprint(const Session *session, Fingerprint *fingerprint, Error *error)
{
    const Levers levers = session->suite->levers;
    Benchmark idle = {.levers = levers | LEVER_STDIN | LEVER_STDOUT, .start_time = -1};
    words_add(&idle.command, "true");
    char *const folder = file_join(session->scratch, "probe");
    char *const log = file_join(session->scratch, "probe.log");
    const Invocation invocation = {&idle, STEP_COUNT, .dumps = folder, .output = log,
                                   .errors = log};

    Process process;
    Dumps dumps = {0};
    const bool ok = file_make_folders(folder, error) &&
                    invocation_start(&process, session, &invocation, error) &&
                    process_finish(&process, error) && dumps_read(&dumps, folder, 0, error);
    if (ok) {
        *fingerprint = describe(dumps.whole, levers & session->allowed);
    } else {
        error_prefix(error, "the plugin cannot count even `true`");
        process_quote_errors(log, error);
    }
    dumps_free(&dumps);
    free(log);
    free(folder);
    words_free(&idle.command);
    return ok;
}
