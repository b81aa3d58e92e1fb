/* Programs that look at the dates of files, or at files that the kernel makes up. The checks hold
 * with or without Valgrind. */
#define _GNU_SOURCE
#include "modes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SECOND 1000000000LL

/* ---- Dates ---- */

static long long nanoseconds(struct timespec time)
{
    return time.tv_sec * SECOND + time.tv_nsec;
}

static long long now(void)
{
    struct timespec time;
    CHECK(clock_gettime(CLOCK_REALTIME, &time) == 0);
    return nanoseconds(time);
}

static long long date_of(const char *path)
{
    struct stat status;
    struct statx extended;
    CHECK(stat(path, &status) == 0 && statx(AT_FDCWD, path, 0, STATX_MTIME, &extended) == 0);
    CHECK(extended.stx_mtime.tv_sec == status.st_mtim.tv_sec &&
          extended.stx_mtime.tv_nsec == status.st_mtim.tv_nsec);
    return nanoseconds(status.st_mtim);
}

static void append_to(const char *path)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    CHECK(write(fd, "x", 1) == 1 && close(fd) == 0);
}

/* Files are looked at late, and in another order than they were written in. */
static void dates(void)
{
    const long long began = now();
    CHECK(mkdir("folder", 0700) == 0);
    append_to("folder/first");
    usleep(30000);
    if (fork() == 0) {
        append_to("folder/second");
        _exit(0);
    }
    CHECK(wait(NULL) > 0);
    usleep(30000);

    const long long second = date_of("folder/second"), first = date_of("folder/first");
    CHECK(began - SECOND / 10 < first && first + SECOND / 100 < second);
    CHECK(second + SECOND / 100 < now() && date_of("folder") > first);
    append_to("folder/first");
    CHECK(date_of("folder/first") > second && date_of("folder/second") == second);
    printf("%lld %lld %lld\n", first, second, date_of("folder/first"));
    CHECK(!unlink("folder/first") && !unlink("folder/second") && !rmdir("folder"));
}

static void wait_for_newer_file(void)
{
    const time_t began = time(NULL);
    for (int tries = 0; append_to("stamp"), date_of("stamp") / SECOND <= began; tries++) {
        CHECK(tries < 30);
        usleep(50000);
    }
}

static void chosen_dates(void)
{
    append_to("chosen");
    const long long wanted[] = {SECOND + 1, now() + 7, now() - SECOND / 1000};
    for (int i = 0; i < 3; i++) {
        const struct timespec date = {wanted[i] / SECOND, wanted[i] % SECOND};
        CHECK(utimensat(AT_FDCWD, "chosen", (struct timespec[]){date, date}, 0) == 0);
        usleep(2000);
        CHECK(date_of("chosen") == wanted[i]);
    }
}

/* ---- /proc ---- */

static char text[1 << 16];

static size_t read_rest(int fd)
{
    size_t size = 0;
    for (ssize_t count; (count = read(fd, text + size, sizeof text - 1 - size)) > 0;)
        size += count;
    text[size] = '\0';
    return size;
}

static void live_files(void)
{
    const int uptime = dup(open("/proc/uptime", O_RDONLY));
    CHECK(pread(uptime, text, 99, 0) > 0);
    const double before = strtod(text, NULL);
    usleep(30000);
    CHECK(pread(uptime, text, 99, 0) > 0 && strtod(text, NULL) > before);
    CHECK(write(uptime, "x", 1) < 0 && errno == EBADF);

    const int maps = open("/proc/self/maps", O_RDONLY);
    void *const page =
        mmap((void *)0x77770000, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    CHECK(read_rest(maps) && strstr(text, "77770000-"));
    CHECK(munmap(page, 4096) == 0 && lseek(maps, 0, SEEK_SET) == 0);
    CHECK(read_rest(maps) && !strstr(text, "77770000-"));
}

static void print_file(int folder, const char *path)
{
    const size_t size = read_rest(openat(folder, path, O_RDONLY));
    CHECK(size > 0 && fwrite(text, 1, size, stdout) == size);
}

static void by_other_names(void)
{
    char path[64];
    sprintf(path, "/proc/self/task/%d/maps", gettid());
    print_file(AT_FDCWD, path);
    print_file(open("/proc/self", O_PATH), "maps");
    print_file(open("/proc", O_RDONLY), "uptime");
    CHECK(chdir("/proc/sys") == 0);
    print_file(AT_FDCWD, "..//meminfo");
    print_file(AT_FDCWD, "../loadavg");
}

static void own_start(void)
{
    CHECK(read_rest(open("/proc/self/cmdline", O_RDONLY)) && strcmp(text, program) == 0);
    const size_t size = read_rest(open("/proc/self/auxv", O_RDONLY));
    const unsigned long entry[] = {AT_RANDOM, getauxval(AT_RANDOM)};
    CHECK(memmem(text, size, entry, sizeof entry));
}

static void memory(void)
{
    struct sysinfo info;
    CHECK(sysinfo(&info) == 0 && info.freeram > 0 && info.freeram < info.totalram);
    printf("%lu %lu %lu %lu %u\n", info.freeram, info.sharedram, info.bufferram, info.freeswap,
           info.procs);
}

const Mode modes[] = {
    MODE(dates),          MODE(wait_for_newer_file), MODE(chosen_dates), MODE(live_files),
    MODE(by_other_names), MODE(own_start),           MODE(memory),       {NULL, NULL},
};
