#include "util/common.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_libcfile.h>

static void append(HChar c, void *text)
{
    ARRAY_PUSH((Text *)text, c);
}

void text_append(Text *text, const HChar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(append, text, format, arguments);
    va_end(arguments);
}

static HChar *format_list(const HChar *format, va_list arguments)
{
    Text text = {0};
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

const HChar *core_option(const HChar *prefix)
{
    const HChar *value = "";
    for (Word i = 0; i < VG_(sizeXA)(VG_(args_for_valgrind)); i++) {
        const HChar *const argument = *(const HChar **)VG_(indexXA)(VG_(args_for_valgrind), i);
        if (starts_with(argument, prefix))
            value = argument + VG_(strlen)(prefix);
    }
    return value;
}
