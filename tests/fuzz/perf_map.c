/* Any line of a perf map is refused, or names a span of code. The plugin's reader runs here on the
 * C library, whose functions the sanitizers watch, in place of Valgrind's. */
#include "target.h"

#include "symbols/perf_map_line.c" // NOLINT(bugprone-suspicious-include)

#undef NDEBUG
#include <assert.h>
#include <stdarg.h>

/* Valgrind's headers and the C library's define the same types in different ways. */
void *calloc(size_t count, size_t size);
void free(void *block);
unsigned long long strtoull(const char *text, char **end, int base);

/* clang-format off */
SizeT VG_(strlen)(const HChar *text) { return __builtin_strlen(text); }
HChar *VG_(strchr)(const HChar *text, HChar c) { return __builtin_strchr(text, c); }
HChar *VG_(strrchr)(const HChar *text, HChar c) { return __builtin_strrchr(text, c); }
SizeT VG_(strspn)(const HChar *text, const HChar *set) { return __builtin_strspn(text, set); }
Bool VG_(isdigit)(HChar c) { return c >= '0' && c <= '9'; }
ULong VG_(strtoull10)(const HChar *text, HChar **end) { return strtoull(text, end, 10); }
ULong VG_(strtoull16)(const HChar *text, HChar **end) { return strtoull(text, end, 16); }
/* clang-format on */

UInt VG_(sprintf)(HChar *text, const HChar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = __builtin_vsprintf(text, format, arguments);
    va_end(arguments);
    return (UInt)length;
}

Bool starts_with(const HChar *text, const HChar *prefix)
{
    return __builtin_strncmp(text, prefix, __builtin_strlen(prefix)) == 0;
}

Name *name_unknown(void)
{
    static Name any;
    return &any;
}

Name *name_intern(const HChar *text)
{
    assert(__builtin_strlen(text) > 0);
    return name_unknown();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    HChar *const line = __builtin_memcpy(calloc(size + 1, 1), data, size);
    line[__builtin_strcspn(line, "\n")] = '\0';
    NamedCode code;
    if (perf_map_parse(line, &code))
        assert(code.span.start <= code.span.end && code.object && code.name && !code.function);
    free(line);
    return 0;
}
