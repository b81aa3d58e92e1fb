#include "base/lines.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 64 * 1024, REPLACEMENT_CHARACTER = 0xfffd };

static void append_utf8(Lines *lines, uint32_t point)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int trailing = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    VEC_PUSH(&lines->text, (char)(leads[trailing] | point >> 6 * trailing));
    while (trailing-- > 0)
        VEC_PUSH(&lines->text, (char)(0x80 | (point >> 6 * trailing & 0x3f)));
}

static void append_utf16(Lines *lines, const unsigned char *bytes, size_t size)
{
    const size_t high_byte = lines->encoding == TEXT_UTF16_LE;
    for (size_t i = 0; i + 1 < size; i += 2) {
        const uint32_t unit = (uint32_t)bytes[i + high_byte] << 8 | bytes[i + 1 - high_byte];
        const uint32_t high = lines->high_surrogate;
        const bool is_low = unit >> 10 == 0xdc00 >> 10;
        lines->high_surrogate = unit >> 10 == 0xd800 >> 10 ? unit : 0;
        if ((high != 0) != is_low)
            append_utf8(lines, REPLACEMENT_CHARACTER);
        if (high && is_low)
            append_utf8(lines, 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
        else if (!is_low && !lines->high_surrogate)
            append_utf8(lines, unit);
    }
}

/* Without a byte order mark, UTF-16 shows in the zero halves of its first two characters. */
static TextEncoding detect_encoding(const char *bytes, size_t size)
{
    if (size < 4)
        return TEXT_BYTES;
    if (memcmp(bytes, "\xff\xfe", 2) == 0 || (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]))
        return TEXT_UTF16_LE;
    if (memcmp(bytes, "\xfe\xff", 2) == 0 || (!bytes[0] && bytes[1] && !bytes[2] && bytes[3]))
        return TEXT_UTF16_BE;
    return TEXT_BYTES;
}

/* Drops the lines already returned and appends a chunk, with room for a terminator after it. */
static bool refill(Lines *lines, Error *error)
{
    VEC_RESERVE(&lines->text, CHUNK_SIZE);
    const size_t kept = lines->text.count - lines->next;
    memmove(lines->text.items, lines->text.items + lines->next, kept);
    lines->text.count = kept;
    lines->next = 0;

    size_t got;
    if (!input_read(lines->input, lines->text.items + kept, CHUNK_SIZE, &got, error))
        return false;
    lines->ended = got < CHUNK_SIZE;
    if (lines->encoding == TEXT_UNSEEN)
        lines->encoding = detect_encoding(lines->text.items, got);
    if (lines->encoding == TEXT_BYTES) {
        lines->text.count += got;
    } else {
        char *const wide = mem_strndup(lines->text.items + kept, got);
        append_utf16(lines, (unsigned char *)wide, got);
        free(wide);
    }
    VEC_RESERVE(&lines->text, 1);

    const char *const fresh = lines->text.items + kept;
    const size_t size = lines->text.count - kept;
    if (memchr(fresh, '\0', size))
        return error_set(error, "it holds NUL bytes, so it is binary data or damaged text");
    if (!lines->separator && size > 0) {
        lines->separator = !memchr(fresh, '\n', size) && memchr(fresh, '\r', size) ? '\r' : '\n';
        if (size >= 3 && memcmp(fresh, "\xef\xbb\xbf", 3) == 0)
            lines->next = 3;
    }
    return true;
}

static char *find_end(const Lines *lines, size_t skipped)
{
    const size_t from = lines->next + skipped;
    if (from == lines->text.count)
        return NULL;
    return memchr(lines->text.items + from, lines->separator, lines->text.count - from);
}

/* Reads on until a line is whole, and returns its end. */
static __attribute__((noinline)) char *await_end(Lines *lines, Error *error)
{
    while (!lines->ended) {
        const size_t searched = lines->text.count - lines->next;
        if (!refill(lines, error)) {
            lines->failed = true;
            return NULL;
        }
        char *const end = find_end(lines, searched);
        if ((end ? (size_t)(end - lines->text.items) : lines->text.count) > MAX_LINE_LENGTH) {
            lines->failed = true;
            error_set(error, "line %ju is longer than the limit of %d MiB",
                      (uintmax_t)lines->number + 1, MAX_LINE_LENGTH >> 20);
            return NULL;
        }
        if (end)
            return end;
    }
    if (lines->next == lines->text.count)
        return NULL;
    lines->unterminated = true;
    return lines->text.items + lines->text.count++;
}

char *lines_next(Lines *lines, Error *error)
{
    char *end = find_end(lines, 0);
    if (!end)
        end = await_end(lines, error);
    if (!end)
        return NULL;
    char *const line = lines->text.items + lines->next;
    lines->next += (size_t)(end - line) + 1;
    lines->number++;
    while (end > line && end[-1] == '\r')
        end--;
    *end = '\0';
    return line;
}

void lines_free(Lines *lines)
{
    free(lines->text.items);
}
