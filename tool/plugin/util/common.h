/* The parts of Valgrind's tool interface that every file needs, and growable arrays. Allocation
 * never fails: the core ends the run when memory does. */
#ifndef IRGRIND_PLUGIN_UTIL_COMMON_H
#define IRGRIND_PLUGIN_UTIL_COMMON_H

#include <pub_tool_basics.h>

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vki.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#define ALWAYS_INLINE __attribute__((always_inline)) static inline
#define NEVER_INLINE __attribute__((noinline)) static

/* -1, 0 or 1, for sorting. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A zeroed object that lives until the process ends. */
#define NEW(type) ((type *)allocate_permanent(sizeof(type)))

/* A zeroed ARRAY is empty. Unlike an XArray it is typed, and indexing it is not a call. */
#define ARRAY(type)     \
    struct {            \
        type *items;    \
        SizeT count;    \
        SizeT capacity; \
    }

/* Appends a value, which must not read or change `array`. Pointers into it may not survive. */
#define ARRAY_PUSH(array, ...)                                                          \
    ((array)->items = array_reserve((array)->items, (array)->count, &(array)->capacity, \
                                    sizeof *(array)->items),                            \
     (array)->items[(array)->count++] = (__VA_ARGS__))

#define ARRAY_SORT(array, compare) \
    VG_(ssort)((array)->items, (array)->count, sizeof *(array)->items, compare)

/* Sets `index` to the first from 0 up to `count` for which `is_before`, which reads it, is false.
 */
#define BINARY_SEARCH(index, count, is_before)                                                \
    for (SizeT low_ = 0, high_ = (count); (index) = low_ + (high_ - low_) / 2, low_ < high_;) \
    (is_before) ? (low_ = (index) + 1) : (high_ = (index))

/* For ARRAY_PUSH: returns `items`, moved if it had no room for one more. */
static inline void *array_reserve(void *items, SizeT count, SizeT *capacity, SizeT size)
{
    if (LIKELY(count < *capacity))
        return items;
    *capacity = *capacity * 2 + 8;
    return VG_(realloc)("irgrind.array", items, *capacity * size);
}

/* As NEW, for objects whose size is not their type's. */
static inline void *allocate_permanent(SizeT size)
{
    return VG_(memset)(VG_(perm_malloc)(size, sizeof(ULong)), 0, size);
}

/* The addresses from `start` up to but not including `end`. */
typedef struct {
    Addr start;
    Addr end;
} Span;

/* Whether `address` is one of them. */
static inline Bool span_holds(Span span, Addr address)
{
    return address - span.start < span.end - span.start;
}

/* Whether they share an address. */
static inline Bool spans_overlap(Span a, Span b)
{
    return a.start < b.end && b.start < a.end;
}

/* The core keeps so many of the highest descriptors from the program. */
enum { CORE_DESCRIPTORS = 12 };

enum { CODE_BUCKETS = 1 << 19 };

/* A hash for addresses of code. Neighbours are looked up together, so it keeps them together. */
static inline SizeT code_bucket(Addr address)
{
    return address / 32 % CODE_BUCKETS;
}

/* Characters without a terminator. */
typedef ARRAY(HChar) Text;

/* Appends what printf would print. */
void text_append(Text *text, const HChar *format, ...) PRINTF_CHECK(2, 3);

/* A new string, formatted as by printf; release it with VG_(free). */
HChar *format_string(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* Writes to a descriptor as printf would, and ignores errors. */
void write_format(Int fd, const HChar *format, ...) PRINTF_CHECK(2, 3);

/* Prints a line that begins with `irgrind:`, even under -q. */
void print_message(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* Whether `text` begins with `prefix`. */
Bool starts_with(const HChar *text, const HChar *prefix);

/* Whether `text` ends with `suffix`. */
Bool ends_with(const HChar *text, const HChar *suffix);

/* What follows `prefix` in the last of Valgrind's options that has it; else empty. */
const HChar *core_option(const HChar *prefix);

struct vg_stat;

/* Whether `path` names a file of any kind. If so, fills in `status`. */
Bool file_exists(const HChar *path, struct vg_stat *status);

/* Tells a file from one that has replaced it. */
typedef struct {
    ULong inode, modified;
} FileVersion;

/* Whether the two are the same. */
static inline Bool file_versions_equal(FileVersion a, FileVersion b)
{
    return a.inode == b.inode && a.modified == b.modified;
}

/* That of the regular file at `path`, or zeros. */
FileVersion file_version(const HChar *path);

/* Whether `path` still names that file. */
Bool file_has_version(const HChar *path, FileVersion version);

#endif
