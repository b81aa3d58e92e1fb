#include "base/lines.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_SIZE = 64 * 1024 };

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
    lines->text.count += got;
    if (!decoder_feed(&lines->decoder, &lines->text, kept, lines->ended, error))
        return false;

    const char *const fresh = lines->text.items + kept;
    const size_t size = lines->text.count - kept;
    if (memchr(fresh, '\0', size))
        return error_set(error, "it holds NUL bytes, so it is binary data or damaged text");
    if (!lines->separator && size > 0)
        lines->separator = !memchr(fresh, '\n', size) && memchr(fresh, '\r', size) ? '\r' : '\n';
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
    decoder_close(&lines->decoder);
    free(lines->text.items);
}
