#include "output/out_file.h"

#include "util/arch.h"

#include <pub_tool_libcfile.h>

static struct {
    Int fd;
    Int error;
    Off64T start;
    UInt part;
    SizeT used;
    HChar buffer[1 << 16];
} file;

Bool out_file_open(const HChar *path, Bool append)
{
    const Int flags = VKI_O_CREAT | VKI_O_WRONLY | (append ? VKI_O_APPEND : VKI_O_TRUNC);
    const SysRes opened = VG_(open)(path, flags, VKI_S_IRUSR | VKI_S_IWUSR);
    file.fd = sr_isError(opened) ? -1 : (Int)sr_Res(opened);
    file.error = (Int)sr_Err(opened);
    file.start = file.fd < 0 ? 0 : VG_(lseek)(file.fd, 0, VKI_SEEK_END);
    file.part++;
    return file.start <= 0;
}

static void flush(void)
{
    for (SizeT done = 0; done < file.used && !file.error;) {
        const Word written = SYSCALL(write, file.fd, (Addr)(file.buffer + done), file.used - done);
        if (written > 0)
            done += written;
        else if (written != -VKI_EINTR)
            file.error = written ? (Int)-written : VKI_ENOSPC;
    }
    file.used = 0;
}

Int out_file_close(void)
{
    flush();
    if (file.fd < 0)
        return file.error;
    if (file.error)
        SYSCALL(ftruncate, file.fd, file.start);
    const Word closed = SYSCALL(close, file.fd);
    return file.error ? file.error : (Int)-closed;
}

void put_char(HChar c)
{
    if (UNLIKELY(file.used == sizeof file.buffer))
        flush();
    file.buffer[file.used++] = c;
}

void put_text(const HChar *text)
{
    while (*text)
        put_char(*text++);
}

void put_printable(const HChar *text)
{
    while (*text)
        put_char(name_printable(*text++));
}

static inline void put_digits(ULong number, UInt base)
{
    enum { MOST = 20 };
    if (UNLIKELY(file.used + MOST > sizeof file.buffer))
        flush();
    UInt count = 1;
    for (ULong rest = number; rest >= base; rest /= base)
        count++;
    HChar *const digits = file.buffer + file.used;
    file.used += count;
    for (; count > 0; number /= base)
        digits[--count] = "0123456789abcdef"[number % base];
}

void put_decimal(ULong number)
{
    put_digits(number, 10);
}

void put_field(ULong number)
{
    put_char(' ');
    put_decimal(number);
}

void put_hex(ULong number)
{
    put_text("0x");
    put_digits(number, 16);
}

static void sink(HChar c, void *unused)
{
    (void)unused;
    put_char(c);
}

void put_format(const HChar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(sink, NULL, format, arguments);
    va_end(arguments);
}

Bool out_file_assign_id(PartId *part_id, PartId *last)
{
    if (part_id->part == file.part)
        return False;
    *part_id = *last = (PartId){file.part, last->part == file.part ? last->id + 1 : 1};
    return True;
}

const HChar *out_file_error_text(Int error)
{
    enum { NAME_TOO_LONG = 36, QUOTA_EXCEEDED = 122 };
    static const struct {
        Int error;
        const HChar *text;
    } texts[] = {
        {VKI_ENOENT, "no such folder"},
        {VKI_ENOTDIR, "part of the path is not a folder"},
        {VKI_EISDIR, "it is a folder"},
        {VKI_EACCES, "permission denied"},
        {VKI_EPERM, "operation not permitted"},
        {VKI_EROFS, "read-only file system"},
        {VKI_ENOSPC, "no space left on device"},
        {VKI_EFBIG, "file too large"},
        {VKI_EMFILE, "too many open files"},
        {VKI_EIO, "input/output error"},
        {VKI_EPIPE, "broken pipe"},
        {NAME_TOO_LONG, "file name too long"},
        {QUOTA_EXCEEDED, "disk quota exceeded"},
    };
    for (SizeT i = 0; i < COUNT_OF(texts); i++)
        if (texts[i].error == error)
            return texts[i].text;
    static HChar other[32];
    VG_(sprintf)(other, "error %d", error);
    return other;
}
