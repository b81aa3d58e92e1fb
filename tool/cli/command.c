#include "cli/command.h"

#include "base/escape.h"
#include "base/text.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Status cli_help(const Command *command)
{
    fputs(command->help, stdout);
    return STATUS_OK;
}

/* Messages quote files, which may be a stranger's. */
PRINTF_LIKE(1, 0) static void write_message(const char *format, va_list arguments)
{
    char *const message = mem_vprintf(format, arguments);
    escape_write_lines(stderr, ESCAPE_TERMINAL, message, 0);
    fputc('\n', stderr);
    free(message);
}

void cli_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("irgrind: ", stderr);
    write_message(format, arguments);
    va_end(arguments);
}

Status cli_fail(const Error *error)
{
    cli_say("%s", error->message);
    return STATUS_ERROR;
}

Status cli_misuse(const Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "irgrind %s: ", command->name);
    write_message(format, arguments);
    fprintf(stderr, "See `irgrind %s --help`.\n", command->name);
    va_end(arguments);
    return STATUS_ERROR;
}

Status cli_bad_option(const Command *command, int result, char *const *argv)
{
    const char *const option = argv[optind - 1];
    if (result == ':')
        return cli_misuse(command, "%s needs a value", option);
    if (!optopt)
        return cli_misuse(command, "unknown option %s", option);
    /* In the middle of a word such as -xy, `option` is still the word before. */
    const char *const next = argv[optind];
    const bool is_in_next = next && next[0] == '-' && next[1] == optopt;
    if (!is_in_next && strncmp(option, "--", 2) == 0 && strchr(option, '='))
        return cli_misuse(command, "%.*s takes no value", (int)strcspn(option, "="), option);
    return cli_misuse(command, "unknown option -%c", optopt);
}

const char *cli_output_path(const char *value)
{
    return strcmp(value, "-") == 0 ? NULL : value;
}

const char *cli_implied_format(const char *path)
{
    static const struct {
        const char *ending, *format;
    } implied[] = {{".folded", "folded"}, {".html", "html"}, {".json", "json"}, {".md", "markdown"},
                   {".svg", "flame"},     {".tsv", "tsv"},   {".xml", "junit"}};
    const char *const ending = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; ending && i < COUNT_OF(implied); i++)
        if (strcmp(ending, implied[i].ending) == 0)
            return implied[i].format;
    return "";
}
