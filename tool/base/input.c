#include "base/input.h"

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>
#ifdef HAVE_ZSTD
#include <zstd.h>
#endif

enum {
    RAW_SIZE = 64 * 1024,
    /* Past its first megabytes, text that shrank more than this was made to waste our time. */
    MAX_EXPANSION = 500,
    FREE_EXPANSION = 64 << 20
};

typedef struct {
    char *at;
    size_t left;
} Space;

struct Input {
    int fd; /* -1 for memory */
    uint64_t size;
    uint64_t offset;
    uint64_t produced;
    const unsigned char *raw; /* bytes of the source that wait to be decoded */
    size_t raw_left;
    bool (*decode)(Input *input, Space *space, Error *error);
    bool in_frame; /* the source must not end here */
    z_stream gzip;
    void *zstd;
    unsigned char buffer[RAW_SIZE];
};

static void advance(Input *input, size_t taken, Space *space, size_t made)
{
    input->raw += taken;
    input->raw_left -= taken;
    input->offset += taken;
    input->produced += made;
    space->at += made;
    space->left -= made;
}

static bool copy(Input *input, Space *space, Error *error)
{
    (void)error;
    const size_t size = input->raw_left < space->left ? input->raw_left : space->left;
    if (size > 0)
        memcpy(space->at, input->raw, size);
    advance(input, size, space, size);
    return true;
}

static uInt zlib_size(size_t size)
{
    return size < UINT_MAX ? (uInt)size : UINT_MAX;
}

static bool decode_gzip(Input *input, Space *space, Error *error)
{
    z_stream *const stream = &input->gzip;
    if (!stream->state && inflateInit2(stream, MAX_WBITS + 16) != Z_OK)
        mem_exhausted();
    stream->next_in = input->raw;
    stream->avail_in = zlib_size(input->raw_left);
    stream->next_out = (Bytef *)space->at;
    stream->avail_out = zlib_size(space->left);
    const int status = inflate(stream, Z_NO_FLUSH);
    advance(input, (size_t)(stream->next_in - input->raw), space,
            (size_t)((char *)stream->next_out - space->at));
    input->in_frame = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        inflateReset(stream); /* another member may follow */
    else if (status != Z_OK && status != Z_BUF_ERROR)
        return error_set(error, "the gzip data is damaged: %s",
                         stream->msg ? stream->msg : zError(status));
    return true;
}

static bool decode_zstd(Input *input, Space *space, Error *error)
{
#ifdef HAVE_ZSTD
    if (!input->zstd)
        input->zstd = ZSTD_createDStream();
    if (!input->zstd)
        mem_exhausted();
    ZSTD_inBuffer in = {input->raw, input->raw_left, 0};
    ZSTD_outBuffer out = {space->at, space->left, 0};
    const size_t status = ZSTD_decompressStream(input->zstd, &out, &in);
    if (ZSTD_isError(status))
        return error_set(error, "cannot decompress the zstd data: %s", ZSTD_getErrorName(status));
    advance(input, in.pos, space, out.pos);
    input->in_frame = status != 0;
    return true;
#else
    (void)input, (void)space;
    return error_set(error, "this irgrind was built without zstd; pipe `zstd -dc FILE` into it");
#endif
}

/* Leaves `raw_left` at 0 only at the end of the source. */
static bool refill(Input *input, Error *error)
{
    if (input->raw_left > 0 || input->fd < 0)
        return true;
    input->raw = input->buffer;
    while (input->raw_left < RAW_SIZE) {
        const ssize_t got =
            read(input->fd, input->buffer + input->raw_left, RAW_SIZE - input->raw_left);
        if (got == 0) {
            close(input->fd); /* or a terminal would be asked for its end twice */
            input->fd = -1;
            break;
        }
        if (got > 0)
            input->raw_left += (size_t)got;
        else if (errno != EINTR)
            return error_errno(error, "cannot read");
    }
    return true;
}

static bool has_magic(const Input *input, const char *magic)
{
    return input->raw_left >= strlen(magic) && memcmp(input->raw, magic, strlen(magic)) == 0;
}

static bool choose_decoder(Input *input, Error *error)
{
    static const struct {
        const char *magic;
        const char *name;
    } others[] = {{"\xfd"
                   "7zXZ",
                   "xz"},
                  {"BZh", "bzip2"},
                  {"PK\3\4", "zip"}};
    if (has_magic(input, "\x1f\x8b"))
        input->decode = decode_gzip;
    else if (has_magic(input, "\x28\xb5\x2f\xfd") || has_magic(input, "\x50\x2a\x4d\x18"))
        input->decode = decode_zstd; /* pzstd starts with the second, a skippable frame */
    else
        input->decode = copy;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (has_magic(input, others[i].magic))
            return error_set(error, "it is packed with %s; unpack it, or use gzip or zstd",
                             others[i].name);
    return true;
}

bool input_read(Input *input, char *buffer, size_t size, size_t *got, Error *error)
{
    Space space = {.left = size};
    space.at = buffer;
    while (space.left > 0) {
        if (!refill(input, error) || (!input->decode && !choose_decoder(input, error)))
            return false;
        const bool drained = input->raw_left == 0;
        if (drained && !input->in_frame)
            break;
        const size_t left_before = space.left;
        if (!input->decode(input, &space, error))
            return false;
        if (drained && input->in_frame && space.left == left_before)
            return error_set(error, "the compressed data stops short: the file was cut off");
    }
    *got = size - space.left;
    if (input->produced > FREE_EXPANSION + input->offset * MAX_EXPANSION)
        return error_set(error,
                         "it expands more than %d-fold, the limit; decompress it first if you "
                         "trust it",
                         MAX_EXPANSION);
    return true;
}

Input *input_open(const char *path, Error *error)
{
    const int fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                          : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0) {
        error_errno(error, "cannot open");
    } else if (S_ISDIR(status.st_mode)) {
        error_set(error, "it is a folder; name a file in it");
    } else {
        Input *const input = mem_alloc(1, sizeof *input);
        input->fd = fd;
        input->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
        return input;
    }
    if (fd >= 0)
        close(fd);
    return NULL;
}

Input *input_from_bytes(const void *bytes, size_t size)
{
    Input *const input = mem_alloc(1, sizeof *input);
    input->fd = -1;
    input->raw = bytes;
    input->size = input->raw_left = size;
    return input;
}

uint64_t input_offset(const Input *input)
{
    return input->offset;
}

uint64_t input_size(const Input *input)
{
    return input->size;
}

void input_close(Input *input)
{
    if (input->fd >= 0)
        close(input->fd);
    if (input->gzip.state)
        inflateEnd(&input->gzip);
#ifdef HAVE_ZSTD
    ZSTD_freeDStream(input->zstd);
#endif
    free(input);
}
