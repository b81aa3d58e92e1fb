#include "cli/line_helper.h"

#include "base/text.h"
#include "profile/dwarf/debug_object.h"
#include "protocol/line_helper.h"

#include <stdlib.h>
#include <string.h>

/* `fields` is "BUILD-ID PATH". */
static DebugObject *open_object(char *fields)
{
    const char *const build_id = strsep(&fields, " ");
    return fields ? debug_object_open(fields, strcmp(build_id, "-") == 0 ? "" : build_id) : NULL;
}

static void write_line(SourceLine source, const char **last_file)
{
    printf("%u", source.line);
    if (source.file && source.file != *last_file) {
        putchar(' ');
        for (const char *at = source.file; *at; at++)
            putchar(*at == '\n' ? '?' : *at);
        *last_file = source.file;
    }
    putchar('\n');
}

Status line_helper_main(void)
{
    char *request = NULL;
    size_t capacity = 0;
    DebugObject *object = NULL;
    const char *last_file = NULL;
    char *rest = getdelim(&request, &capacity, '\0', stdin) > 0 ? request : NULL;
    for (char *line; (line = strsep(&rest, "\n")) && *line;) {
        if (starts_with(line, LINE_HELPER_OBJECT)) {
            debug_object_close(object);
            object = open_object(line + strlen(LINE_HELPER_OBJECT));
            last_file = NULL;
        } else {
            const uint64_t address = strtoull(line, NULL, 16);
            write_line(object ? debug_line_at(object, address) : (SourceLine){0}, &last_file);
        }
    }
    debug_object_close(object);
    free(request);
    return STATUS_OK;
}
