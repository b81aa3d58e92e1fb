/* A function's qualified name follows from the indentation of the definitions around it. So the
 * source is only split into logical lines, which takes strings, comments and brackets. */
#include "profile/python_lines.h"

#include "base/file.h"

#include <stdlib.h>

enum { MAX_SOURCE_SIZE = 16 << 20, MAX_NESTING = 100 /* Python's own limit */ };

typedef struct {
    const char *at;
    uint32_t line;
} Cursor;

/* A definition that the cursor is inside. */
typedef struct {
    size_t indent;
    size_t prefix; /* the length of what the names inside it begin with */
} Scope;

static void advance(Cursor *cursor)
{
    if (*cursor->at)
        cursor->line += *cursor->at++ == '\n';
}

/* One that is not closed ends with its line. */
static void skip_string(Cursor *cursor)
{
    const char quotes[] = {*cursor->at, *cursor->at, *cursor->at, '\0'};
    const size_t width = starts_with(cursor->at, quotes) ? 3 : 1;
    for (cursor->at += width; *cursor->at && (width > 1 || *cursor->at != '\n'); advance(cursor)) {
        if (strncmp(cursor->at, quotes, width) == 0) {
            cursor->at += width;
            return;
        }
        if (*cursor->at == '\\')
            advance(cursor);
    }
}

static void skip_logical_line(Cursor *cursor)
{
    for (long brackets = 0; *cursor->at && (*cursor->at != '\n' || brackets > 0);) {
        const char c = *cursor->at;
        if (c == '"' || c == '\'') {
            skip_string(cursor);
        } else if (c == '#') {
            cursor->at += strcspn(cursor->at, "\n");
        } else {
            brackets += (strchr("([{", c) != NULL) - (strchr(")]}", c) != NULL);
            if (c == '\\')
                cursor->at += 1 + (cursor->at[1] == '\r');
            advance(cursor);
        }
    }
    advance(cursor);
}

/* Sets `lines[N]` to where the name numbered N is defined. */
static void find_definitions(const char *source, Interner *names, uint32_t *lines, size_t count)
{
    Scope scopes[MAX_NESTING + 1] = {0};
    size_t depth = 0;
    Bytes path = {0};
    for (Cursor cursor = {source, 1}; *cursor.at; skip_logical_line(&cursor)) {
        const size_t indent = strspn(cursor.at, " \t");
        const char *text = cursor.at + indent;
        while (depth > 0 && !strchr("#\r\n\f", *text) && scopes[depth].indent >= indent)
            depth--;
        text += prefix_length(text, "async ");
        const bool is_class = starts_with(text, "class ");
        if ((!is_class && !starts_with(text, "def ")) || depth == MAX_NESTING)
            continue;
        text += strcspn(text, " ");
        text += strspn(text, " ");

        path.count = scopes[depth].prefix;
        bytes_append(&path, text, strcspn(text, "([:\\ \r\n"));
        const uint32_t number = interned_number(intern(names, path.items, path.count));
        if (number < count)
            lines[number] = line_merge(lines[number], cursor.line);
        const char *const separator = is_class ? "." : ".<locals>.";
        bytes_append(&path, separator, strlen(separator));
        scopes[++depth] = (Scope){indent, path.count};
    }
    free(path.items);
}

static void find_lines_in_file(Function *functions, const Groups *by_file, uint32_t group)
{
    Interner names = {0};
    const char *file = NULL;
    GROUP_EACH (id, by_file, group) {
        intern_number(&names, functions[*id].name);
        file = functions[*id].file;
    }
    Error ignored;
    char *const source =
        file && file_is_regular(file) ? file_read(file, MAX_SOURCE_SIZE, NULL, &ignored) : NULL;
    if (source) {
        uint32_t *const lines = mem_alloc(names.strings.count, sizeof *lines);
        find_definitions(source, &names, lines, names.strings.count);
        GROUP_EACH (id, by_file, group) {
            const char *const name = functions[*id].name;
            functions[*id].line =
                strcmp(name, "<module>") == 0 ? 1 : lines[intern_number(&names, name)];
        }
        free(lines);
    }
    free(source);
    interner_free(&names);
}

/* The number of the function's file, or NO_ID if it needs no line. */
static uint32_t group_of(const void *functions, uint32_t id)
{
    const Function *const function = (const Function *)functions + id;
    return function->line || strcmp(function->object, OBJECT_PYTHON) != 0
               ? NO_ID
               : interned_number(function->file);
}

void profile_find_python_lines(Profile *profile)
{
    const size_t groups = profile->strings.strings.count;
    Groups by_file =
        groups_make(profile->functions.count, groups, group_of, profile->functions.items);
    for (uint32_t group = 0; group < groups; group++)
        find_lines_in_file(profile->functions.items, &by_file, group);
    groups_free(&by_file);
}
