/* Turns C++ and Rust (legacy and v0) symbols into the names that people wrote. */
#ifndef IRGRIND_PROFILE_DEMANGLE_H
#define IRGRIND_PROFILE_DEMANGLE_H

/* A new string to free(), or NULL if nothing in `name` is mangled. What a profiler appends to a
 * symbol is kept: a version (`@@GLIBCXX_3.4`), a recursion depth (`'2`) or callers (`'_Z1fv`). */
char *demangle(const char *name);

#endif
