/* What the writers of a profile's body and of its extension share. */
#ifndef IRGRIND_PROFILE_CALLGRIND_PRINTER_H
#define IRGRIND_PROFILE_CALLGRIND_PRINTER_H

#include "profile/profile.h"

#include <stdio.h>

/* The sets of ids, each with a bit in Writer.declared. A string's id is its interned number. */
typedef enum {
    BODY_OBJECTS = 1,
    BODY_FILES = 2,
    BODY_FUNCTIONS = 4,
    EXTENSION_OBJECTS = 8,
    EXTENSION_FILES = 16,
    EXTENSION_NAMES = 32
} IdSet;

typedef struct {
    const Profile *profile;
    FILE *stream;
    uint8_t *declared;       /* per string */
    bool *function_declared; /* in the extension lines */
    bool has_addresses;
    bool has_all_events;   /* in roots, call instructions and contexts */
    uint32_t ir, syscalls; /* those events, or NO_ID */
    const char *object;    /* in force */
    const char *file;
} Writer;

/* Ends a line with text, which must not break it. */
static inline void put_last(const Writer *writer, const char *text)
{
    for (; *text; text++)
        putc_unlocked(*text == '\n' || *text == '\r' ? '?' : *text, writer->stream);
    putc_unlocked('\n', writer->stream);
}

/* Writes the key, then ends the line with the text. */
static inline void put_line(const Writer *writer, const char *key, const char *text)
{
    fputs(key, writer->stream);
    put_last(writer, text);
}

/* For the lines that come by the thousand, where fprintf would take most of the time. */
static inline void put_number(const Writer *writer, const char *prefix, uint64_t value,
                              unsigned base)
{
    char digits[20];
    size_t count = 0;
    do
        digits[count++] = "0123456789abcdef"[value % base];
    while (value /= base);
    for (; *prefix; prefix++)
        putc_unlocked(*prefix, writer->stream);
    while (count)
        putc_unlocked(digits[--count], writer->stream);
}

/* Writes each value after a space. */
static inline void put_fields(const Writer *writer, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put_number(writer, values[i] < 0 ? " -" : " ",
                   values[i] < 0 ? -(uint64_t)values[i] : (uint64_t)values[i], 10);
}

/* Ends a line with those fields. */
static inline void put_costs(const Writer *writer, const Cost *costs, size_t count)
{
    put_fields(writer, costs, count);
    putc_unlocked('\n', writer->stream);
}

/* Ends a line with those of the first `given` costs that the body has columns for. */
static inline void put_body_costs(const Writer *writer, const Cost *costs, size_t given)
{
    for (size_t event = 0; event < given; event++)
        if (event_is_column(&writer->profile->events.items[event]))
            put_fields(writer, &costs[event], 1);
    putc_unlocked('\n', writer->stream);
}

/* The id in the file of one of the profile's strings. */
static inline uint32_t id_of(const char *string)
{
    return interned_number(string) + 1;
}

/* Whether the string is new to the set. From now on it is not. */
static inline bool declare(const Writer *writer, IdSet set, const char *string)
{
    uint8_t *const sets = &writer->declared[interned_number(string)];
    const bool is_new = !(*sets & set);
    *sets |= set;
    return is_new;
}

/* Writes all the extension's lines, which follow the body. */
void put_extension(const Writer *writer);

#endif
