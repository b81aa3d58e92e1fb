/* Names without the parts that change from one build to the next. */
#ifndef IRGRIND_DIFF_NORMALIZE_H
#define IRGRIND_DIFF_NORMALIZE_H

#include "base/error.h"
#include "base/vec.h"

#include <regex.h>

typedef struct {
    regex_t pattern;
    char *replacement;
} Rename;

/* The user's own rules, applied in order before the built-in ones. Zeroed, there are none. */
typedef VEC(Rename) Renames;

/* Adds REGEX=TEXT, split at the first `=` that no backslash precedes. REGEX is POSIX extended. TEXT
 * replaces every match; in it, \0 to \9 stand for the groups and \\ for a backslash. */
bool renames_add(Renames *renames, const char *rule, Error *error);

/* Frees what `renames` holds. */
void renames_free(Renames *renames);

/* A function's name without clone suffixes (.cold, .isra.0, .llvm.123), recursion level ('2), Rust
 * hash, symbol version or an anonymous function's line; for free(). `renames` may be NULL. */
char *normalize_function(const char *name, const Renames *renames);

/* Whether `name` is `whole`, or the same without scope and parameters: `f` for `ns::f(int)`. DWARF
 * may have no more of a static C++ function that was inlined. */
bool name_stands_for(const char *name, const char *whole);

/* Whether a glob over symbols' names matches an inlined function, whose name may be as short. */
bool inlined_name_matches(const char *pattern, const char *name);

/* What a symbol is to the function of its normalised name. */
typedef enum {
    SYMBOL_WHOLE,     /* the function, or a specialised copy */
    SYMBOL_FRAGMENT,  /* split off by the compiler: f.cold, f.part.0 */
    SYMBOL_RECURSION, /* its recursive activations: f'2 */
} SymbolKind;

/* Tells that from the symbol's suffixes. */
SymbolKind symbol_kind(const char *name);

/* The path of a source file or an object without `.` and `..` steps, build hashes or the version
 * numbers of folders and libraries; for free(). `renames` may be NULL. */
char *normalize_path(const char *path, const Renames *renames);

#endif
