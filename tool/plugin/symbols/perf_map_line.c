/* Reads a line of a perf map, in the ways of Python and of V8. */
#include "symbols/perf_map.h"

#include "protocol/scripts.h"

typedef enum { PYTHON, JAVASCRIPT, OTHER, LANGUAGES } Language;

static void set_names(NamedCode *code, Language language, const HChar *name, const HChar *file,
                      UInt line)
{
    static const HChar *const paths[] = {OBJECT_PYTHON, OBJECT_JAVASCRIPT, OBJECT_GENERATED};
    static Object objects[LANGUAGES];
    if (!objects[language].path)
        objects[language] =
            (Object){.path = name_intern(paths[language]), .is_script = language != OTHER};
    code->object = &objects[language];
    code->name = name_intern(name);
    code->source = (SourceLine){(*file ? name_intern(file) : name_unknown())->serial, line};
}

/* py::NAME:FILE */
static Bool name_python(NamedCode *code, HChar *text)
{
    static const HChar prefix[] = "py::";
    if (!starts_with(text, prefix))
        return False;
    HChar *const name = text + sizeof prefix - 1, *const colon = VG_(strchr)(name, ':');
    if (!colon || colon == name)
        return False;
    *colon = '\0';
    set_names(code, PYTHON, name, colon + 1, 0);
    return True;
}

/* The colon of a `:NUMBER` that ends at `end`, or NULL. */
static HChar *number_before(const HChar *start, HChar *end)
{
    HChar *digits = end;
    while (digits > start && VG_(isdigit)(digits[-1]))
        digits--;
    return digits > start && digits < end && digits[-1] == ':' ? digits - 1 : NULL;
}

/* The space between a name and its file, both of which may hold others; or NULL. */
static HChar *space_before_file(HChar *text)
{
    for (HChar *space = text; (space = VG_(strchr)(space, ' ')); space++)
        if (space[1] == '/' || starts_with(space, " file://"))
            return space;
    return VG_(strrchr)(text, ' ');
}

/* Turns a module's URL into its path, in place. Leaves any other text alone. */
static HChar *path_of_url(HChar *url)
{
    if (!starts_with(url, "file://"))
        return url;
    HChar *out = url;
    for (const HChar *in = url + VG_(strlen)("file://"); *in && *in != '?' && *in != '#';) {
        const Bool is_escape = in[0] == '%' && in[1] && in[2];
        *out++ =
            (HChar)(is_escape ? VG_(strtoull16)((HChar[]){in[1], in[2], 0}, NULL) : (UChar)*in);
        in += is_escape ? 3 : 1;
    }
    *out = '\0';
    return url;
}

/* KIND:TIERNAME FILE:LINE:COLUMN, where TIER is a sign such as ~ or *. */
static Bool name_javascript(NamedCode *code, HChar *text)
{
    static const HChar *const kinds[] = {
        "JS:", "Eval:", "Script:", "Function:", "LazyCompile:", "InterpretedFunction:"};
    HChar *name = NULL;
    for (SizeT i = 0; i < COUNT_OF(kinds); i++)
        if (starts_with(text, kinds[i]))
            name = text + VG_(strlen)(kinds[i]);
    HChar *const column = name ? number_before(name, name + VG_(strlen)(name)) : NULL;
    HChar *const line = column ? number_before(name, column) : NULL;
    HChar *const space = line ? space_before_file(name) : NULL;
    if (!space)
        return False;
    *space = *line = '\0';
    name += VG_(strspn)(name, "~^+*'");

    const UInt number = (UInt)VG_(strtoull10)(line + 1, NULL);
    HChar anonymous[32];
    VG_(sprintf)(anonymous, ANONYMOUS_PREFIX ":%u)", number);
    set_names(code, JAVASCRIPT, *name ? name : anonymous, path_of_url(space + 1), number);
    return True;
}

static Bool take_hex(HChar **text, Addr *number)
{
    enum { MAX_DIGITS = 16 };
    const HChar *const digits = *text + (starts_with(*text, "0x") ? 2 : 0);
    const SizeT count = VG_(strspn)(digits, "0123456789abcdefABCDEF");
    *number = VG_(strtoull16)(digits, text);
    return count > 0 && count <= MAX_DIGITS && *(*text)++ == ' ';
}

Bool perf_map_parse(HChar *line, NamedCode *code)
{
    Addr start, size;
    if (!take_hex(&line, &start) || !take_hex(&line, &size) || start + size < start || !*line)
        return False;
    *code = (NamedCode){.span = {start, start + size}};
    if (!name_python(code, line) && !name_javascript(code, line))
        set_names(code, OTHER, line, "", 0);
    return True;
}
