/* Calls the routines that `steady` prices, each from a function `call_NAME`, which is followed by a
 * dump with the label NAME. Build it with -fno-builtin.
 *
 * Usage: routines CALLS LEAST MOST [SHIFT]
 * The calls take turns at lengths from LEAST to MOST bytes. SHIFT moves all their addresses. */
#define _GNU_SOURCE
#include <irgrind.h>
#include <locale.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { ROOM = 1 << 16, PAGE = 4096 };

int __memcmpeq(const void *, const void *, size_t) __attribute__((weak)); // NOLINT: glibc's name

static _Alignas(PAGE) char areas[3][ROOM];
static char *a, *b, *to;
static size_t n;
static locale_t locale;
static void *volatile block;
static volatile size_t sink;

#define WIDE(text) ((wchar_t *)(text))
#define CHARACTERS (n / sizeof(wchar_t))

/* clang-format off */
#define ROUTINES(X) \
    X(memcpy, memcpy(to, a, n)) \
    X(memmove, memmove(to, a, n)) \
    X(mempcpy, mempcpy(to, a, n)) \
    X(memset, memset(to, 1, n)) \
    X(wmemset, wmemset(WIDE(to), 1, CHARACTERS)) \
    X(memcmp, memcmp(a, b, n)) \
    X(memcmpeq, (__memcmpeq ? __memcmpeq : memcmp)(a, b, n)) \
    X(wmemcmp, wmemcmp(WIDE(a), WIDE(b), CHARACTERS)) \
    X(memchr, memchr(a, 0, ROOM / 2)) \
    X(wmemchr, wmemchr(WIDE(a), 0, ROOM / 8)) \
    X(memrchr, memrchr(a, '!', n)) \
    X(rawmemchr, rawmemchr(a, 0)) \
    X(strlen, strlen(a)) \
    X(strnlen, strnlen(a, ROOM / 2)) \
    X(wcslen, wcslen(WIDE(a))) \
    X(wcsnlen, wcsnlen(WIDE(a), ROOM / 8)) \
    X(strchr, strchr(a, '!')) \
    X(strchrnul, strchrnul(a, '!')) \
    X(wcschr, wcschr(WIDE(a), '!')) \
    X(strrchr, strrchr(a, '!')) \
    X(wcsrchr, wcsrchr(WIDE(a), '!')) \
    X(strcmp, strcmp(a, b)) \
    X(strncmp, strncmp(a, b, ROOM)) \
    X(wcscmp, wcscmp(WIDE(a), WIDE(b))) \
    X(wcsncmp, wcsncmp(WIDE(a), WIDE(b), ROOM)) \
    X(strcasecmp, strcasecmp(a, b)) \
    X(strcasecmp_l, strcasecmp_l(a, b, locale)) \
    X(strncasecmp, strncasecmp(a, b, ROOM)) \
    X(strncasecmp_l, strncasecmp_l(a, b, ROOM, locale)) \
    X(strcpy, strcpy(to, a)) \
    X(stpcpy, stpcpy(to, a)) \
    X(wcscpy, wcscpy(WIDE(to), WIDE(a))) \
    X(strncpy, strncpy(to, a, n)) \
    X(stpncpy, stpncpy(to, a, n)) \
    X(strcat, strcat(to, a)) \
    X(strncat, strncat(to, a, n)) \
    X(strspn, strspn(a, "xyz")) \
    X(strcspn, strcspn(a, "!?")) \
    X(strpbrk, strpbrk(a, "!?")) \
    X(strstr, strstr(a, "!?")) \
    X(malloc, block = malloc(n)) \
    X(calloc, block = calloc(n, 1)) \
    X(realloc, block = realloc(block, n + 1)) \
    X(memalign, block = memalign(64, n)) \
    X(aligned_alloc, block = aligned_alloc(64, n)) \
    X(posix_memalign, posix_memalign((void **)&block, 64, n)) \
    X(valloc, block = valloc(n)) \
    X(pvalloc, block = pvalloc(n)) \
    X(free, (free(block), 0))

#define AS_FUNCTION(name, call) \
    __attribute__((noinline)) static void call_##name(void) { sink = (size_t)(call); }
#define AS_ROW(name, call) {#name, call_##name},
/* clang-format on */

ROUTINES(AS_FUNCTION) // NOLINT: they are called for their cost alone

static const struct {
    const char *name;
    void (*call)(void);
} routines[] = {ROUTINES(AS_ROW)};

/* Each string has `n` bytes, and then a wide terminator. */
static void prepare(size_t turn, size_t shift)
{
    a = areas[0] + (shift + turn * 404) % PAGE;
    b = areas[1] + (3 * shift + turn * 1412) % PAGE;
    to = areas[2] + (5 * shift + turn * 2828) % PAGE;
    memset(a, 'x', n);
    memset(a + n, 0, 2 * sizeof(wchar_t));
    memcpy(b, a, n + 2 * sizeof(wchar_t));
    *to = '\0';
    block = malloc(1);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return 2;
    const size_t calls = strtoul(argv[1], NULL, 10);
    const size_t least = strtoul(argv[2], NULL, 10), most = strtoul(argv[3], NULL, 10);
    const size_t shift = argc > 4 ? strtoul(argv[4], NULL, 10) * sizeof(wchar_t) : 0;
    locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    block = malloc(shift);
    for (size_t i = 0; i < sizeof routines / sizeof *routines; i++) {
        for (size_t turn = 0; turn < calls; turn++) {
            n = least + turn * 7919 % (most - least + 1);
            prepare(turn, shift);
            routines[i].call();
        }
        IRGRIND_DUMP(routines[i].name);
    }
    return 0;
}
