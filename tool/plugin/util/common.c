#include "util/common.h"

#include <pub_tool_libcfile.h>

typedef ARRAY(HChar) Characters;

static void append(HChar c, void *characters)
{
    ARRAY_PUSH((Characters *)characters, c);
}

static HChar *format_list(const HChar *format, va_list arguments)
{
    Characters text = {0};
    VG_(vcbprintf)(append, &text, format, arguments);
    ARRAY_PUSH(&text, '\0');
    return text.items;
}

HChar *format_string(const HChar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    HChar *const text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void write_format(Int fd, const HChar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    HChar *const text = format_list(format, arguments);
    va_end(arguments);
    VG_(write)(fd, text, (Int)VG_(strlen)(text));
    VG_(free)(text);
}

void print_message(const HChar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    HChar *const text = format_list(format, arguments);
    va_end(arguments);
    VG_(umsg)("irgrind: %s\n", text);
    VG_(free)(text);
}

Bool starts_with(const HChar *text, const HChar *prefix)
{
    return VG_(strncmp)(text, prefix, VG_(strlen)(prefix)) == 0;
}

Bool ends_with(const HChar *text, const HChar *suffix)
{
    const SizeT length = VG_(strlen)(text);
    const SizeT tail = VG_(strlen)(suffix);
    return length >= tail && VG_(strcmp)(text + length - tail, suffix) == 0;
}

Bool file_exists(const HChar *path, struct vg_stat *status)
{
    return !sr_isError(VG_(stat)(path, status));
}

FileVersion file_version(const HChar *path)
{
    struct vg_stat status;
    if (!file_exists(path, &status) || !VKI_S_ISREG(status.mode))
        return (FileVersion){0, 0};
    return (FileVersion){status.ino, status.mtime * 1000000000 + status.mtime_nsec};
}

Bool file_has_version(const HChar *path, FileVersion version)
{
    return version.inode && file_versions_equal(file_version(path), version);
}
