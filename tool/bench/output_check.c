#include "bench/output_check.h"

#include "base/file.h"

#include <stdlib.h>

enum { MAX_OUTPUT = 256 << 20 };

bool output_check(const Benchmark *benchmark, const char *output, Error *error)
{
    if (!benchmark->expect)
        return true;
    size_t size;
    char *const text = file_read(output, MAX_OUTPUT, &size, error);
    if (!text)
        return error_prefix(error, "printed what `expect` cannot check");
    regex_t pattern;
    if (regcomp(&pattern, benchmark->expect, EXPECT_FLAGS) != 0)
        mem_exhausted();                    /* it compiled when the suite was read */
    regmatch_t whole = {0, (regoff_t)size}; /* NULs and all */
    const bool matches = regexec(&pattern, text, 1, &whole, REG_STARTEND) == 0;
    regfree(&pattern);
    free(text);
    return matches ||
           error_set(error, "printed nothing that matches `expect: %s`", benchmark->expect);
}
