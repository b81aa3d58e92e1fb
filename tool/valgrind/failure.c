#include "valgrind/failure.h"

#include "base/glob.h"

#include <stdio.h>
#include <string.h>

enum { QUOTED_LINES = 8, SEARCHED_BYTES = 4 << 20 };

static bool starts_reason(const char *line)
{
    static const char *const starts[] = {
        "valgrind: *",
        "irgrind: *Assertion*",
        "irgrind: the 'impossible' happened*",
        "vex: *",
        "vex *->IR: unhandled instruction*",
        "ARM64 front end: *",
        "Use --max-threads=*",
        "==*== Valgrind: *",
        "==*==*Valgrind's memory management: out of memory*",
        "==*== Stack overflow in thread*",
        "--*-- VALGRIND INTERNAL ERROR*",
        "--*: aspacem Valgrind: FATAL*",
    };
    return glob_match_any(starts, COUNT_OF(starts), line);
}

static bool ends_reason(const char *line)
{
    return glob_match("host stacktrace:*", line) || glob_match("sched status:*", line);
}

bool valgrind_quote_failure(const char *path, Error *error)
{
    FILE *const stream = fopen(path, "re");
    if (!stream)
        return false;
    fseek(stream, -SEARCHED_BYTES, SEEK_END); /* fails for a shorter file, which is read whole */
    unsigned quoted = 0;
    for (char line[512]; quoted < QUOTED_LINES && fgets(line, sizeof line, stream);) {
        line[strcspn(line, "\n")] = '\0';
        if (quoted && ends_reason(line))
            break;
        if (quoted ? *line != '\0' : starts_reason(line)) {
            error_append(error, "\n%s", line);
            quoted++;
        }
    }
    fclose(stream);
    return quoted > 0;
}
