#include "base/digest.h"

#include "base/file.h"

#include <stdio.h>
#include <zlib.h>

#define DIGEST_FORMAT "crc32:%08lx"

char *digest_bytes(const void *bytes, size_t size)
{
    return mem_printf(DIGEST_FORMAT, crc32_z(0, bytes, size));
}

char *digest_file(const char *path)
{
    FILE *const file = file_is_regular(path) ? fopen(path, "re") : NULL;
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
