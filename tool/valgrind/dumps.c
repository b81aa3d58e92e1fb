#include "valgrind/dumps.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "profile/callgrind/reader.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LABEL_PREFIX "Client Request: "

static bool read_files(Profile *profile, const StrVec *paths, Error *error)
{
    VEC_EACH (path, paths) {
        struct stat status;
        if (stat(*path, &status) == 0 && status.st_size == 0)
            return error_set(error, "lost the counts of a process, which was killed or found the "
                                    "disk full; end a child with SIGTERM rather than SIGKILL");
        if (!profile_read(profile, *path, NULL, error))
            return error_prefix(error, "left a profile that cannot be read");
    }
    return true;
}

static void note_label(Dumps *dumps, size_t part)
{
    const Part *const dump = &dumps->whole->parts.items[part];
    const size_t prefix = prefix_length(dump->trigger, LABEL_PREFIX);
    if (!prefix || !dump->trigger[prefix])
        return;
    char *const name = encoding_repair(dump->trigger + prefix);
    const uint32_t number = intern_number(&dumps->names, name);
    free(name);
    if (number == dumps->labels.count) {
        VEC_PUSH(&dumps->labels, (Label){0});
        cost_table_extend(&dumps->label_costs, 1);
    }
    Label *const label = &dumps->labels.items[number];
    strvec_add(&label->paths, "%s", dump->path);
    costs_add(cost_row(&dumps->label_costs, number), cost_row(&dumps->whole->part_costs, part),
              dumps->label_costs.width);
}

bool dumps_read(Dumps *dumps, const char *folder, unsigned keep, Error *error)
{
    *dumps = (Dumps){.whole = profile_new(keep | KEEP_METRICS)};
    StrVec names = {0}, paths = {0};
    bool ok =
        file_list(folder, &names, error) && (names.count || error_set(error, "left no profile"));
    VEC_EACH (name, &names)
        strvec_add(&paths, "%s/%s", folder, *name);
    ok = ok && read_files(dumps->whole, &paths, error);
    dumps->label_costs.width = dumps->whole->events.count;
    for (size_t part = 0; ok && part < dumps->whole->parts.count; part++)
        note_label(dumps, part);
    strvec_free(&paths);
    strvec_free(&names);
    return ok;
}

Profile *dumps_read_label(const Label *label, Error *error)
{
    Profile *const profile = profile_new(KEEP_ALL);
    if (read_files(profile, &label->paths, error))
        return profile;
    profile_free(profile);
    return NULL;
}

void dumps_free(Dumps *dumps)
{
    profile_free(dumps->whole);
    interner_free(&dumps->names);
    VEC_EACH (label, &dumps->labels)
        strvec_free(&label->paths);
    free(dumps->labels.items);
    cost_table_free(&dumps->label_costs);
    *dumps = (Dumps){0};
}
