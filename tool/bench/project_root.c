#include "bench/project_root.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static void ascend(char **folder)
{
    char *const parent = path_parent(*folder);
    free(*folder);
    *folder = parent;
}

static char *enclosing_checkout(const char *start)
{
    char *folder = mem_strdup(start);
    for (; strcmp(folder, "/") != 0; ascend(&folder))
        if (file_is_in(folder, ".git"))
            return folder;
    free(folder);
    return mem_strdup(start);
}

/* Widens `root` until it holds the folder that each run of "../" in `text` leads to from `start`.
 */
static void cover_ascents(char **root, const char *start, const char *text)
{
    while (text && (text = strstr(text, ".."))) {
        if (text[2] == '.') { /* as in Go's ./... */
            text += strspn(text, ".");
            continue;
        }
        char *folder = mem_strdup(start);
        for (; starts_with(text, "../") || strcmp(text, "..") == 0; text += text[2] ? 3 : 2)
            ascend(&folder);
        while (!path_within(*root, folder))
            ascend(root);
        free(folder);
        text += *text != '\0';
    }
}

char *project_root(const Suite *suite)
{
    char *root = enclosing_checkout(suite->folder);
    VEC_EACH (benchmark, &suite->benchmarks) {
        cover_ascents(&root, suite->folder, benchmark->cwd);
        char *const written = suite_cwd(suite, benchmark);
        char *const cwd = realpath(written, NULL);
        if (cwd && path_within(root, cwd)) {
            cover_ascents(&root, cwd, benchmark->setup);
            VEC_EACH (word, &benchmark->command)
                cover_ascents(&root, cwd, *word);
            VEC_EACH (variable, &benchmark->environment)
                cover_ascents(&root, cwd, *variable);
        }
        free(cwd);
        free(written);
    }
    return root;
}
