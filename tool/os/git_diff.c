#include "os/git_diff.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "os/git.h"
#include "os/process.h"

#include <stdlib.h>

/* Reads ` -7,2` or ` +7`. An empty range is given by the line before it. */
static void read_range(Hunk *hunk, size_t side, char **at)
{
    const uint32_t line = (uint32_t)strtoul(*at + strlen(" -"), at, 10);
    hunk->count[side] = **at == ',' ? (uint32_t)strtoul(*at + 1, at, 10) : 1;
    hunk->first[side] = hunk->count[side] ? line - 1 : line;
}

static bool compare_files(Hunks *hunks, const char *folder, Error *error)
{
    const char *const search = getenv("PATH");
    char *const path = mem_printf("PATH=%s", search ? search : "/usr/bin");
    const Launch launch = {
        .argv = GIT_WORDS("git", "diff", "--no-index", "--text", "--histogram", "--unified=0",
                          "old", "new"),
        .envp = GIT_WORDS(path, "GIT_CONFIG_NOSYSTEM=1", "GIT_DIR=/dev/null"),
        .cwd = folder,
        .status = 1,
    };
    char *const output = process_capture(&launch, error);
    for (char *at = output; at && (at = strstr(at, "\n@@ -"));) {
        Hunk hunk;
        at += strlen("\n@@");
        read_range(&hunk, 0, &at);
        read_range(&hunk, 1, &at);
        VEC_PUSH(hunks, hunk);
    }
    const bool ok = output != NULL;
    free(output);
    free(path);
    return ok;
}

static char *text_of(const StrVec *lines)
{
    Text text;
    FILE *const out = text_open(&text);
    VEC_EACH (line, lines)
        fprintf(out, "%s\n", *line);
    return text_close(&text);
}

static bool compare_texts(Hunks *hunks, char *const texts[2], Error *error)
{
    static const char *const names[] = {"old", "new"};
    char *const folder = file_make_temporary_folder(error);
    if (!folder)
        return false;
    bool ok = true;
    for (size_t side = 0; side < COUNT_OF(names); side++) {
        char *const path = path_join(folder, names[side]);
        ok = ok && file_write(path, texts[side], strlen(texts[side]), error);
        free(path);
    }
    ok = ok && compare_files(hunks, folder, error);
    Error ignored;
    file_remove_tree(folder, &ignored);
    free(folder);
    return ok;
}

bool git_diff(Hunks *hunks, const StrVec lists[2], Error *error)
{
    char *const texts[] = {text_of(&lists[0]), text_of(&lists[1])};
    const bool ok = strcmp(texts[0], texts[1]) == 0 || compare_texts(hunks, texts, error);
    free(texts[0]);
    free(texts[1]);
    return ok;
}
