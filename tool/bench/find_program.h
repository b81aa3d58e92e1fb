/* Version managers such as pyenv put a script in a program's place. Counting that script would add
 * a dozen processes, and their noise, to a benchmark. */
#ifndef IRGRIND_BENCH_FIND_PROGRAM_H
#define IRGRIND_BENCH_FIND_PROGRAM_H

/* The program that the shim at the absolute `path` would start in the folder `cwd` under the
 * environment `envp`, for free(). NULL if `path` is no shim, or if its manager does not say. */
char *managers_resolve(const char *path, const char *cwd, const char *const *envp);

#endif
