#include "util/common.h"

#include <pub_tool_aspacemgr.h>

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

Bool client_can_read(Addr address, SizeT size)
{
    return address + size >= address && VG_(am_is_valid_for_client)(address, size, VKI_PROT_READ);
}

Bool client_can_write(Addr address, SizeT size)
{
    return address + size >= address && VG_(am_is_valid_for_client)(address, size, VKI_PROT_WRITE);
}

const HChar *client_string(Addr address)
{
    for (Addr at = address;; at++) {
        if ((at == address || VG_IS_PAGE_ALIGNED(at)) && !client_can_read(at, 1))
            return NULL;
        if (*(const HChar *)at == '\0')
            return (const HChar *)address;
    }
}
