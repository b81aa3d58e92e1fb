#include "report/source_search.h"

#include "base/file.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_SOURCE_SIZE = 256 << 20 };

static bool load_from(Source *source, const char *folder, const char *name)
{
    *source = (Source){.folder = folder};
    char *const path = mem_printf("%s%s", folder, name);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MAX_SOURCE_SIZE) {
        Error ignored;
        source->modified = status.st_mtime;
        /* Files in /proc claim to be regular and empty, and some never end. */
        source->text = status.st_size > 0
                           ? file_read(path, MAX_SOURCE_SIZE, &source->size, &ignored)
                           : mem_strdup("");
    }
    free(path);
    return source->text != NULL;
}

bool source_load(Source *source, const char *name, const StrVec *includes)
{
    if (load_from(source, "", name))
        return true;
    VEC_EACH (folder, includes)
        if (load_from(source, *folder, name))
            return true;
    return false;
}
