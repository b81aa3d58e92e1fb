#include "output/file_names.h"

#include "options/options.h"

#include <pub_tool_libcfile.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_options.h>

/* Such as /dev/null, beside which no other file belongs. */
static Bool is_special_file(const HChar *path)
{
    struct vg_stat status;
    return file_exists(path, &status) && !VKI_S_ISREG(status.mode);
}

static Bool out_file_has_pid(void)
{
    for (const HChar *c = options.out_file; *c; c++)
        if (c[0] == '%' && c[1] && *++c == 'p')
            return True;
    return False;
}

HChar *file_name_base(void)
{
    return VG_(expand_file_name)("--callgrind-out-file", options.out_file);
}

HChar *file_name_base_for_child(void)
{
    HChar *const expanded = file_name_base();
    if (is_special_file(expanded))
        return expanded;
    HChar *const own =
        out_file_has_pid() ? expanded : format_string("%s.pid%d", expanded, VG_(getpid)());
    /* Pids are reused in a long run. */
    HChar *base = own;
    struct vg_stat status;
    for (UInt copy = 2; file_exists(base, &status); copy++)
        base = format_string("%s_%u", own, copy);
    return base;
}

HChar *file_name_of_part(const HChar *base, UInt part, UInt thread)
{
    HChar part_suffix[16] = "";
    HChar thread_suffix[16] = "";
    if (!options.combine_dumps && !is_special_file(base)) {
        if (part)
            VG_(sprintf)(part_suffix, ".%u", part);
        if (thread)
            VG_(sprintf)(thread_suffix, "-%02u", thread);
    }
    return format_string("%s%s%s", base, part_suffix, thread_suffix);
}

HChar *file_name_option_for_exec(void)
{
    ARRAY(HChar) folder = {0};
    for (const HChar *c = VG_(get_startup_wd)(); c && *c; c++) {
        ARRAY_PUSH(&folder, *c);
        if (*c == '%')
            ARRAY_PUSH(&folder, '%');
    }
    ARRAY_PUSH(&folder, '\0');
    const Bool is_relative = options.out_file[0] != '/' && !starts_with(options.out_file, "%q");
    HChar *const option =
        format_string("--callgrind-out-file=%s%s%s", is_relative ? folder.items : "",
                      is_relative ? "/" : "", options.out_file);
    VG_(free)(folder.items);
    return option;
}
