#include "bench/doubts.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/path.h"
#include "os/file_kinds.h"

#include <regex.h>
#include <sys/stat.h>

/* A program that gives up says little. */
enum { MAX_COMPLAINT = 16 << 10 };

static bool has_line(const char *path, const char *expression)
{
    Error too_long;
    char *const text =
        file_is_regular(path) ? file_read(path, MAX_COMPLAINT, NULL, &too_long) : NULL;
    if (!text)
        return false;
    regex_t pattern;
    if (regcomp(&pattern, expression, REG_EXTENDED | REG_ICASE | REG_NEWLINE | REG_NOSUB) != 0)
        mem_exhausted();
    const bool matches = regexec(&pattern, text, 0, NULL, 0) == 0;
    regfree(&pattern);
    free(text);
    return matches;
}

static void add_complaints(StrVec *doubts, const char *output, const char *errors)
{
    static const char usage[] = "^usage:";
    static const char failure[] = "^traceback|(^|: |\\[)(error|fatal)\\b|exception|no such file|"
                                  "(cannot|could not|failed to) |(unknown|unrecognized|invalid) ";
    if (has_line(output, usage) || has_line(errors, usage))
        strvec_add(doubts, "printed its usage");
    else if (has_line(errors, failure))
        strvec_add(doubts, "wrote of a failure to standard error");
}

/* The name may stand in an option, or in a line for a shell. */
static bool is_named_in(const StrVec *words, const char *path)
{
    VEC_EACH (word, words) {
        StrVec parts = {0};
        strvec_split(&parts, *word, " \t\n'\"=,:;<|/");
        const bool is_named = strvec_contains(&parts, basename(path));
        strvec_free(&parts);
        if (is_named)
            return true;
    }
    return false;
}

/* Programs try many files that need not exist, so it takes a further sign. */
static void add_missing_inputs(StrVec *doubts, const Session *session, const Benchmark *benchmark,
                               const Audit *audit)
{
    StrVec missing = {0};
    VEC_EACH (file, &audit->files.list) {
        const char *const relative = path_below(session->root, file->path);
        if (!(file->use & (USE_READ | USE_LIST)) ||
            file->use & (USE_RUN | USE_WRITE | USE_APPEND | USE_REMOVE) ||
            is_bookkeeping(file->path) || file_exists(file->path) ||
            (!relative && is_of_system(file->path)))
            continue;
        if (is_named_in(&benchmark->command, file->path) ||
            is_named_in(&benchmark->environment, file->path) ||
            (relative && audit->failures.count && !benchmark->status))
            strvec_add(&missing, "%s", relative ? relative : file->path);
    }
    if (missing.count)
        strvec_add(doubts, "tried to read %s, which does not exist", missing.items[0]);
    strvec_free(&missing);
}

StrVec doubts_of_run(const Session *session, const Benchmark *benchmark, const Audit *audit,
                     const char *output, const char *errors)
{
    StrVec doubts = {0};
    if (benchmark->expect)
        return doubts;
    add_missing_inputs(&doubts, session, benchmark, audit);
    if (!benchmark->status)
        add_complaints(&doubts, output, errors);
    return doubts;
}

static bool runs_any(const Profile *profile, const char *const *patterns, size_t count)
{
    VEC_EACH (function, &profile->functions)
        if (glob_match_any(patterns, count, function->name))
            return true;
    return false;
}

/* Over a framework's own many iterations the queue fills, and the case waits for its consumer. */
StrVec doubts_of_case(const Profile *profile)
{
    static const char *const wakes[] = {
        "*pthread_cond_signal*", "*pthread_cond_broadcast*", "*sem_post*",     "*pthread_create*",
        "*Condvar*notify_*",     "runtime.goready*",         "runtime.newproc"};
    static const char *const waits[] = {"*pthread_cond_*wait*", "*sem_*wait*",    "*pthread_*join*",
                                        "*futex*wait*",         "*Condvar*wait*", "*sched_yield*",
                                        "runtime.mcall*"};
    StrVec doubts = {0};
    if (runs_any(profile, wakes, COUNT_OF(wakes)) && !runs_any(profile, waits, COUNT_OF(waits)))
        strvec_add(&doubts, "wakes or starts a thread or goroutine but waits for none, so work "
                            "that it queues is not counted");
    return doubts;
}

char *doubts_find_stale(const Session *session, const Results *results)
{
    char *stale = NULL;
    VEC_EACH (function, &results->functions.list) {
        if (stale || *function->object == '/' || *function->file == '/')
            continue;
        char *const object = path_join(session->root, function->object);
        char *const source = path_join(session->root, function->file);
        struct stat built, edited;
        if (stat(object, &built) == 0 && stat(source, &edited) == 0 && S_ISREG(edited.st_mode) &&
            file_time_compare(edited.st_mtim, built.st_mtim) > 0)
            stale = mem_printf("%s is older than its source %s", function->object, function->file);
        free(source);
        free(object);
    }
    return stale;
}
