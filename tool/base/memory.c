#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

__attribute__((weak)) _Noreturn void mem_exhausted(void)
{
    abort();
}

static void *checked(void *block)
{
    if (!block)
        mem_exhausted();
    return block;
}

/* malloc takes a block of that size from the heap, and keeps it when it is freed. */
void mem_prefer_huge_pages(void)
{
    enum { HUGE_PAGE = 2 << 20, SIZE = 15 * HUGE_PAGE };
    mallopt(M_MMAP_THRESHOLD, SIZE + HUGE_PAGE);
    mallopt(M_TRIM_THRESHOLD, 2 * SIZE);
    char *const block = mem_resize(NULL, SIZE, 1);
    madvise(block + -(uintptr_t)block % HUGE_PAGE, SIZE - HUGE_PAGE, MADV_HUGEPAGE);
    free(block);
}

void *mem_alloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *mem_resize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count ? count : 1, size));
}

char *mem_strdup(const char *text)
{
    return checked(strdup(text));
}

char *mem_strndup(const char *text, size_t length)
{
    char *const copy = mem_resize(NULL, length + 1, 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *mem_vprintf(const char *format, va_list arguments)
{
    char *text;
    return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *mem_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *const text = mem_vprintf(format, arguments);
    va_end(arguments);
    return text;
}
