#include "profile/demangle.h"

#include "base/vec.h"
#include "protocol/demangling.h"

#include "config.h"

#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#define HAVE_DECL_BASENAME 1 /* or libiberty.h declares its own */
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Bytes text;
    jmp_buf too_long;
} Output;

static void receive(const char *text, size_t length, void *context)
{
    Output *const output = context;
    if (length == 0)
        return; /* and `text` may be NULL */
    if (output->text.count + length > MAX_DEMANGLED)
        longjmp(output->too_long, 1); /* the callback demanglers offer no other way to stop */
    bytes_append(&output->text, text, length);
}

static bool try_demangler(int (*demangler)(const char *, int, demangle_callbackref, void *),
                          const char *symbol, int flags, Output *output)
{
    const size_t start = output->text.count;
    if (setjmp(output->too_long) == 0) {
        if (demangler(symbol, DMGL_PARAMS | DMGL_ANSI | flags, receive, output))
            return true;
    }
    output->text.count = start;
    return false;
}

static bool looks_mangled(const char *name)
{
    return name[0] == '_' && (name[1] == 'Z' || name[1] == 'R');
}

static bool append_demangled(Output *output, const char *text, size_t length)
{
    if (!looks_mangled(text))
        return false;
    char *const symbol = mem_strndup(text, length);
    const int unlimited = demangling_fits_stack(symbol) ? DMGL_NO_RECURSE_LIMIT : 0;
    /* Rust first: its legacy symbols are valid C++ ones too. */
    const bool done = try_demangler(rust_demangle_callback, symbol, 0, output) ||
                      try_demangler(cplus_demangle_v3_callback, symbol, unlimited, output);
    free(symbol);
    return done;
}

char *demangle(const char *name)
{
    if (!looks_mangled(name) && !strstr(name, "'_"))
        return NULL;
    Output output = {0};
    bool changed = false;
    for (bool more = true; more; name++) {
        const size_t length = strcspn(name, "'@");
        if (append_demangled(&output, name, length))
            changed = true;
        else
            bytes_append(&output.text, name, length);
        name += length;
        bytes_append(&output.text, name, 1);
        more = *name != '\0';
    }
    if (changed)
        return output.text.items;
    free(output.text.items);
    return NULL;
}
