#include "diff/normalize.h"

#include "base/glob.h"
#include "base/text.h"
#include "protocol/scripts.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS "0123456789abcdef"

/* Cargo's and rustc's hashes have 16 digits, and commits 40. */
enum { HASH_DIGITS = 16, MAX_GROUPS = 10 };

static bool check_groups(const Rename *rename, Error *error)
{
    for (const char *at = rename->replacement; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (is_digit(at[1]) && (size_t)(at[1] - '0') > rename->pattern.re_nsub)
            return error_set(error, "the pattern has no group \\%c", at[1]);
    return true;
}

bool renames_add(Renames *renames, const char *rule, Error *error)
{
    Bytes pattern = {0};
    const char *at = rule;
    for (; *at && *at != '='; at++) {
        if (at[0] == '\\' && at[1] && *++at != '=')
            bytes_append(&pattern, "\\", 1);
        bytes_append(&pattern, at, 1);
    }
    if (!*at || !pattern.items) {
        free(pattern.items);
        return error_set(error, "'%s' is not of the form REGEX=TEXT", rule);
    }
    Rename rename;
    const int status = regcomp(&rename.pattern, pattern.items, REG_EXTENDED);
    free(pattern.items);
    if (status != 0) {
        char reason[256];
        regerror(status, &rename.pattern, reason, sizeof reason);
        return error_set(error, "'%s': %s", rule, reason);
    }
    rename.replacement = mem_strdup(at + 1);
    if (!check_groups(&rename, error)) {
        regfree(&rename.pattern);
        free(rename.replacement);
        return error_prefix(error, "'%s'", rule);
    }
    VEC_PUSH(renames, rename);
    return true;
}

void renames_free(Renames *renames)
{
    VEC_EACH (rename, renames) {
        regfree(&rename->pattern);
        free(rename->replacement);
    }
    free(renames->items);
    *renames = (Renames){0};
}

static void append_replacement(Bytes *out, const char *replacement, const char *text,
                               const regmatch_t *groups)
{
    for (const char *at = replacement; *at; at++) {
        if (at[0] == '\\' && is_digit(at[1])) {
            const regmatch_t *const group = &groups[*++at - '0'];
            if (group->rm_so >= 0)
                bytes_append(out, text + group->rm_so, (size_t)(group->rm_eo - group->rm_so));
            continue;
        }
        at += at[0] == '\\' && at[1] == '\\';
        bytes_append(out, at, 1);
    }
}

static char *replace_all(const Rename *rename, const char *text)
{
    Bytes out = {0};
    regmatch_t groups[MAX_GROUPS];
    for (int flags = 0; *text && regexec(&rename->pattern, text, MAX_GROUPS, groups, flags) == 0;
         flags = REG_NOTBOL) {
        bytes_append(&out, text, (size_t)groups[0].rm_so);
        append_replacement(&out, rename->replacement, text, groups);
        text += groups[0].rm_eo;
        if (groups[0].rm_eo == groups[0].rm_so && *text)
            bytes_append(&out, text++, 1);
    }
    bytes_append(&out, text, strlen(text));
    return out.items;
}

static char *renamed(const char *text, const Renames *renames)
{
    char *result = mem_strdup(text);
    for (size_t i = 0; renames && i < renames->count; i++) {
        char *const next = replace_all(&renames->items[i], result);
        free(result);
        result = next;
    }
    return result;
}

/* The length of the `.cold`, `.isra.0` and so on that `text` starts with, if any. */
static size_t clone_suffix_length(const char *text)
{
    static const struct {
        const char *word;
        bool numbered;
    } kinds[] = {
        {".cold", false},  {".localalias", false}, {".constprop", true}, {".isra", true},
        {".part", true},   {".llvm", true},        {".lto_priv", true},  {".specialized", true},
        {".__uniq", true}, {".__part", true},      {".clone", true},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const size_t word = prefix_length(text, kinds[i].word);
        if (!word)
            continue;
        const size_t digits = text[word] == '.' ? strspn(text + word + 1, DIGITS "ABCDEF") : 0;
        const size_t length = digits ? word + 1 + digits : word;
        if ((digits || !kinds[i].numbered) && strchr(".'@] ", text[length]))
            return length;
    }
    return 0;
}

/* The length of the part that varies between builds, if `text` starts with one. */
static size_t varying_length(const char *text)
{
    size_t length;
    switch (*text) {
    case '.':
        return clone_suffix_length(text);
    case ' ': /* a demangler's rendering of a clone suffix */
        length = prefix_length(text, " [clone ");
        return length && strchr(text, ']') ? strcspn(text, "]") + 1 : 0;
    case '\'': /* callgrind's recursion level; --separate-callers puts names here, which stay */
        length = 1 + strspn(text + 1, DIGITS);
        return length > 1 && strchr("'", text[length]) ? length : 0;
    case ':':
        length = prefix_length(text, "::h");
        return length && strspn(text + length, HEX_DIGITS) == HASH_DIGITS ? length + HASH_DIGITS
                                                                          : 0;
    case '[': /* a Rust crate's disambiguator */
        length = strspn(text + 1, HEX_DIGITS);
        return length >= HASH_DIGITS - 4 && text[length + 1] == ']' ? length + 2 : 0;
    case '@': /* a symbol version, such as @@GLIBC_2.2.5 */
        length = strspn(text, "@");
        return isupper((unsigned char)text[length]) && strpbrk(text, DIGITS) ? strcspn(text, "'")
                                                                             : 0;
    default:
        return 0;
    }
}

char *normalize_function(const char *name, const Renames *renames)
{
    char *const text = renamed(name, renames);
    const size_t anonymous = prefix_length(text, ANONYMOUS_PREFIX ":");
    if (anonymous && strcmp(text + anonymous + strspn(text + anonymous, DIGITS), ")") == 0)
        memcpy(text + anonymous - 1, ")", sizeof ")");
    char *out = text;
    for (const char *in = text; *in;) {
        const size_t skip = in == text ? 0 : varying_length(in);
        if (skip)
            in += skip;
        else
            *out++ = *in++;
    }
    *out = '\0';
    return text;
}

SymbolKind symbol_kind(const char *name)
{
    SymbolKind kind = SYMBOL_WHOLE;
    for (const char *at = name; (at = strpbrk(at, ".'")); at++) {
        if (*at == '\'' && varying_length(at))
            return SYMBOL_RECURSION;
        if ((prefix_length(at, ".cold") || prefix_length(at, ".part")) && varying_length(at))
            kind = SYMBOL_FRAGMENT;
    }
    return kind;
}

/* The length of the dotted number, such as 2.36 or 1.0.188, that `text` starts with, if any. */
static size_t version_length(const char *text)
{
    const size_t first = strspn(text, DIGITS);
    size_t length = first;
    while (length && text[length] == '.' && is_digit(text[length + 1]))
        length += 1 + strspn(text + length + 1, DIGITS);
    return length > first ? length : 0;
}

/* Appends one step of a path, less its hashes and versions. */
static void append_step(Bytes *out, const char *step, bool is_folder)
{
    const char *const library = is_folder ? NULL : strstr(step, ".so");
    const bool is_library = library && (!library[3] || library[3] == '.');
    /* In a source file's own name a number tells two files apart. */
    const bool has_versions = is_folder || is_library;
    for (const char *at = step; *at;) {
        const size_t dash = *at == '-';
        const size_t hash = dash || at == step ? strspn(at + dash, HEX_DIGITS) : 0;
        const size_t version = has_versions ? version_length(at + dash) : 0;
        if (is_library && at == library && strspn(at + 3, DIGITS ".") == strlen(at + 3)) {
            bytes_append(out, ".so", 3);
            return;
        }
        if (hash >= HASH_DIGITS && strchr(".-", at[dash + hash]) && (dash || is_folder)) {
            at += dash + hash;
        } else if (version) {
            at += dash + version;
        } else {
            const size_t digits = strspn(at, DIGITS);
            const size_t length = digits ? digits : 1;
            bytes_append(out, at, length);
            at += length;
        }
    }
}

char *normalize_path(const char *path, const Renames *renames)
{
    char *const text = renamed(path, renames);
    Bytes out = {0};
    bytes_append(&out, "/", *text == '/');
    VEC(size_t) starts = {0}; /* of the steps that a `..` can undo */
    for (char *rest = text, *step; (step = strsep(&rest, "/"));) {
        const bool is_up = strcmp(step, "..") == 0;
        if (is_up && starts.count) {
            out.count = starts.items[--starts.count];
        } else if (*step && strcmp(step, ".") != 0) {
            if (!is_up)
                VEC_PUSH(&starts, out.count);
            append_step(&out, step, rest != NULL);
            bytes_append(&out, "/", rest != NULL);
        }
    }
    out.items[out.count] = '\0';
    free(starts.items);
    free(text);
    return out.items;
}

bool name_stands_for(const char *name, const char *whole)
{
    if (strcmp(name, whole) == 0)
        return true;
    if (!*name || strpbrk(name, ":("))
        return false;
    for (const char *at = whole; (at = strstr(at, name)); at++)
        if ((at == whole || strchr(": *", at[-1])) && at[strlen(name)] == '(')
            return true;
    return false;
}

bool inlined_name_matches(const char *pattern, const char *name)
{
    if (glob_match(pattern, name) || name_stands_for(name, pattern))
        return true;
    if (!ends_with(pattern, "*"))
        return false;
    char *const called = mem_printf("%.*s(", (int)strlen(pattern) - 1, pattern);
    const bool matches = name_stands_for(name, called);
    free(called);
    return matches;
}
