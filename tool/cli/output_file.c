#include "cli/output_file.h"

#include "base/file.h"
#include "base/output.h"

#include <string.h>

bool option_output(const Option *option, const char *value, Error *error)
{
    return option_text(option, strcmp(value, "-") == 0 ? NULL : value, error);
}

const char *implied_choice(const char *path, const char *choices, const char *fallback)
{
    static const struct {
        const char *ending, *format;
    } implied[] = {{".folded", "folded"}, {".html", "html"}, {".json", "json"}, {".md", "markdown"},
                   {".svg", "flame"},     {".tsv", "tsv"},   {".xml", "junit"}};
    const char *const ending = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; ending && i < COUNT_OF(implied); i++)
        if (strcmp(ending, implied[i].ending) == 0 && choice_index(choices, implied[i].format) >= 0)
            return implied[i].format;
    return fallback;
}

Format format_chosen(const char *given, const char *path, const char *choices, const char *fallback)
{
    const char *const name = given ? given : implied_choice(path, choices, fallback);
    return (Format)choice_index(FORMAT_NAMES, name);
}

bool output_file_open(Output *output, const char *path, const StrVec *inputs, Error *error)
{
    *output = (Output){.stream = path ? NULL : stdout};
    VEC_EACH (input, inputs)
        if (path && file_is_same(path, *input))
            return error_set(error, "the report would replace %s, which it is made from", *input);
    return !path || output_open(output, path, error);
}

bool output_file_finish(Output *output, bool ok, Error *error)
{
    if (output->stream == stdout)
        return ok;
    ok = ok && output_commit(output, error);
    output_discard(output);
    return ok;
}
