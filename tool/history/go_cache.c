#include "history/go_cache.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "bench/environment.h"
#include "os/file_kinds.h"

static bool mixes_go_and_c(const Tree *tree)
{
    bool has_go = false, has_c = false;
    VEC_EACH (file, &tree->files) {
        has_go |= ends_with(file->path, ".go");
        has_c = has_c || is_c_name(file->path);
    }
    return has_go && has_c;
}

bool go_cache_separate(const Tree *tree, const Workspace *workspace, StrVec *environment,
                       Error *error)
{
    if (!mixes_go_and_c(tree))
        return true;
    char *const folder = path_join(workspace->scratch, "go-build");
    environment_set(environment, "GOCACHE", folder);
    const bool ok = file_remove_tree(folder, error);
    free(folder);
    return ok;
}
