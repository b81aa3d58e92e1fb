#include "base/digest.h"

#include "base/file.h"
#include "base/output.h"

#include <stdint.h>
#include <stdio.h>
#include <zlib.h>

#define DIGEST_FORMAT "crc32:%08lx"

char *digest_bytes(const void *bytes, size_t size)
{
    return mem_printf(DIGEST_FORMAT, crc32_z(0, bytes, size));
}

char *digest_words_and_free(StrVec *words, const char *separator)
{
    char *const text = strvec_join_and_free(words, separator);
    char *const digest = digest_bytes(text, strlen(text));
    free(text);
    return digest;
}

char *digest_file(const char *path)
{
    FILE *const file = file_open_regular(path);
    if (!file)
        return NULL;
    unsigned long crc = 0;
    unsigned char buffer[1 << 16];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, file));)
        crc = crc32_z(crc, buffer, size);
    char *const digest = ferror(file) ? NULL : mem_printf(DIGEST_FORMAT, crc);
    fclose(file);
    return digest;
}

bool digest_save(const char *path, const Bytes *bytes, Error *error)
{
    Output output;
    if (!output_open(&output, path, error))
        return false;
    char *const digest = digest_bytes(bytes->items, bytes->count);
    fwrite(digest, 1, strlen(digest) + 1, output.stream);
    fwrite(bytes->items, 1, bytes->count, output.stream);
    free(digest);
    return output_commit(&output, error);
}

bool digest_load(const char *path, Bytes *bytes)
{
    size_t size = 0;
    Error absent;
    char *const text = file_read(path, SIZE_MAX / 2, &size, &absent);
    const size_t start = text ? strlen(text) + 1 : 0;
    char *const digest = text && start < size ? digest_bytes(text + start, size - start) : NULL;
    const bool is_whole = digest && strcmp(digest, text) == 0;
    if (is_whole)
        bytes_append(bytes, text + start, size - start);
    free(digest);
    free(text);
    return is_whole;
}
