/* Allocation that never returns NULL. Everything here is released with free(). */
#ifndef IRGRIND_BASE_MEMORY_H
#define IRGRIND_BASE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))

/* Called when an allocation fails. A program defines it to say how it ends; the default aborts. */
_Noreturn void mem_exhausted(void);

/* Moves the heap to huge pages, where the kernel offers them. A program that forks often then has
 * few page tables to copy. */
void mem_prefer_huge_pages(void);

/* `count` zeroed items of `size` bytes. */
void *mem_alloc(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

/* Resizes `block`, which may be NULL, to `count` items. New items are not initialised. */
void *mem_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* A copy of `text`. */
char *mem_strdup(const char *text) __attribute__((malloc, returns_nonnull));

/* The same, or NULL for NULL. */
static inline char *mem_strdup_optional(const char *text)
{
    return text ? mem_strdup(text) : NULL;
}

/* A terminated copy of the `length` bytes at `text`. */
char *mem_strndup(const char *text, size_t length) __attribute__((malloc, returns_nonnull));

/* A new string, formatted as by printf or vprintf. */
char *mem_printf(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
char *mem_vprintf(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

#endif
