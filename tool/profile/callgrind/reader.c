/* Hands each line to the parser of its kind, in read_*.c, and says where an error lies. */
#include "profile/callgrind/reader.h"

#include "profile/callgrind/parser.h"
#include "profile/callgrind/scan.h"

#include <stdlib.h>

enum { LINES_PER_PROGRESS = 1 << 18 };

static bool is_key_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '-' || is_digit(c);
}

static bool is_position_start(char c)
{
    return is_digit(c) || c == '+' || c == '-' || c == '*';
}

/* What users most often pass by mistake, known by how its first line starts. */
static const char *foreign_format(const char *line)
{
    static const struct {
        const char *start;
        const char *what;
    } formats[] = {
        {"# To display the perf.data", "a report by perf"},
        {"# Samples: ", "a report by perf"},
        {"# Overhead ", "a report by perf"},
        {"Profile data file '", "a table that annotate printed"},
        {"--------------------", "a table that annotate printed"},
        {"Flat profile:", "a report by gprof"},
        {"version https://git-lfs", "a Git LFS pointer"},
        {"{", "JSON"},
        {"<", "HTML or XML"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (scan_prefix(&line, formats[i].start))
            return formats[i].what;
    return line[0] == '=' && line[1] == '=' && is_digit(line[2]) ? "Valgrind's log" : NULL;
}

static bool parse_line(Parser *parser, const char *line)
{
    const bool has_events = parser->layout.event_count > 0;
    line = skip_blanks(line);
    if (has_events && is_position_start(*line))
        return body_parse_costs(parser, line);

    const char *const foreign = has_events ? NULL : foreign_format(line);
    if (foreign)
        return error_set(parser->error, "this is %s, not a callgrind or cachegrind profile",
                         foreign);
    const char *end = line;
    while (is_key_character(*end))
        end++;
    if (end > line && *end == '=' && has_events)
        return body_parse_key(parser, line, (size_t)(end - line), end + 1);
    if (end > line && *end == ':')
        return header_parse(parser, line, (size_t)(end - line), end + 1);
    if (scan_prefix(&line, "#:"))
        return extension_parse(parser, line);
    /* Xdebug puts a banner between the runs that it appends to one file. */
    if (*line == '\0' || *line == '#' || scan_prefix(&line, "===="))
        return true;
    if (!has_events)
        return error_set(parser->error,
                         "`%.40s` comes before any `events:` line, so this is not a callgrind or "
                         "cachegrind profile",
                         line);
    return error_set(parser->error, "`%.40s` is not a line of the callgrind format", line);
}

/* Puts the place in front of the cause. */
static bool locate_error(const Parser *parser, bool in_line)
{
    if (in_line && parser->lines.unterminated && parser->layout.event_count > 0)
        error_prefix(parser->error, "the profile seems cut off in mid-line");
    return error_prefix(parser->error, "%s:%ju", parser->path, (uintmax_t)parser->lines.number);
}

static bool parse_lines(Parser *parser, const ReadOptions *options)
{
    Lines *const lines = &parser->lines;
    part_open(parser);
    for (const char *line; (line = lines_next(lines, parser->error));) {
        if (!parse_line(parser, line))
            return locate_error(parser, true);
        if (lines->number % LINES_PER_PROGRESS == 0 && options->progress)
            options->progress(parser->path, input_offset(lines->input), input_size(lines->input),
                              false);
    }
    if (lines->failed)
        return error_prefix(parser->error, "%s", parser->path);
    if (lines->number == 0)
        return error_set(parser->error,
                         "%s: the file is empty: the run was probably killed or called exec, or "
                         "is still going. (With --separate-threads=yes, the costs are in the "
                         "files whose names end in -01, -02 and so on.)",
                         parser->path);
    return part_close(parser) || locate_error(parser, false);
}

static bool read_and_close(Profile *profile, const char *path, Input *input,
                           const ReadOptions *options, Error *error)
{
    const ReadOptions chosen = options ? *options : (ReadOptions){0};
    Parser parser = {
        .profile = profile,
        .error = error,
        .path = path,
        .lines = {.input = input},
        .names = {.strings = &profile->strings, .demangle = !chosen.keep_mangled},
    };
    const bool good = parse_lines(&parser, &chosen);
    if (chosen.progress)
        chosen.progress(path, input_offset(input), input_size(input), true);
    extension_free(&parser.extension);
    free(parser.header.labels.items);
    names_free(&parser.names);
    lines_free(&parser.lines);
    input_close(input);
    return good;
}

bool profile_read(Profile *profile, const char *path, const ReadOptions *options, Error *error)
{
    Input *const input = input_open(path, error);
    if (!input)
        return error_prefix(error, "%s", path);
    return read_and_close(profile, path, input, options, error);
}

bool profile_read_bytes(Profile *profile, const char *name, const void *bytes, size_t size,
                        const ReadOptions *options, Error *error)
{
    return read_and_close(profile, name, input_from_bytes(bytes, size), options, error);
}
