/* Programs that meet what differs between machines. Each checks what must hold natively too. */
#define _GNU_SOURCE
#include "modes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

static struct stat status_of(const char *path)
{
    struct stat status;
    CHECK(stat(path, &status) == 0);
    return status;
}

static int are_same(struct stat one, struct stat other)
{
    return one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

static void create(const char *path)
{
    CHECK(close(open(path, O_WRONLY | O_CREAT, 0600)) == 0);
}

static void close_all(void)
{
    const long limit = sysconf(_SC_OPEN_MAX);
    for (int fd = 3; fd < limit; fd++)
        close(fd);
}

static void set_limits(void)
{
    struct rlimit files, old;
    CHECK(getrlimit(RLIMIT_NOFILE, &files) == 0);
    files.rlim_cur = files.rlim_max;
    CHECK(setrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur == files.rlim_max);
    struct rlimit few = {10, 20};
    CHECK(prlimit(0, RLIMIT_NOFILE, &few, &old) == 0 && old.rlim_cur == files.rlim_max);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){21, 20}) != 0 && errno == EINVAL);
    int last = 0;
    for (int fd; (fd = open("/dev/null", O_RDONLY)) >= 0;)
        last = fd;
    CHECK(errno == EMFILE && last == 9);
}

static void run_out_of_files(void)
{
    while (open("/dev/null", O_RDONLY) >= 0)
        continue;
}

/* These two need the folder `many`, with more entries than one call returns. */

static void seek_in_listing(void)
{
    DIR *const folder = opendir("many");
    CHECK(folder);
    for (int i = 0; i < 1500; i++)
        CHECK(readdir(folder));
    const long place = telldir(folder);
    const ino_t next = readdir(folder)->d_ino;
    while (readdir(folder))
        continue;
    seekdir(folder, place);
    CHECK(readdir(folder)->d_ino == next);

    create("many/late");
    rewinddir(folder);
    int found = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        found += strcmp(entry->d_name, "late") == 0 && entry->d_type == DT_REG &&
                 entry->d_ino == status_of("many/late").st_ino;
    CHECK(found == 1 && closedir(folder) == 0);
}

/* A second listing of the folder, halfway, must not disturb the first. */
static void remove_while_listing(void)
{
    DIR *const folder = opendir("many"), *const other = opendir("many");
    CHECK(folder && other);
    int removed = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        CHECK(entry->d_name[0] == '.' || unlinkat(dirfd(folder), entry->d_name, 0) == 0);
        CHECK(++removed != 500 || readdir(other));
    }
    CHECK(closedir(folder) == 0 && closedir(other) == 0 && rmdir("many") == 0);
}

static void same_files(void)
{
    create("one");
    create("two");
    const struct stat one = status_of("one"), two = status_of("two");
    CHECK(!are_same(one, two) && link("one", "linked") == 0 && rename("one", "moved") == 0);
    CHECK(are_same(one, status_of("linked")) && unlink("linked") == 0);
    CHECK(rename("moved", "moved") == 0 && are_same(one, status_of("moved")));
    struct statx extended;
    CHECK(statx(AT_FDCWD, "moved", 0, STATX_INO, &extended) == 0);
    CHECK(extended.stx_ino == one.st_ino &&
          makedev(extended.stx_dev_major, extended.stx_dev_minor) == one.st_dev);
    CHECK(status_of("/proc").st_dev != one.st_dev);

    const int fd = open("two", O_RDONLY);
    struct stat unlinked;
    CHECK(rename("moved", "two") == 0 && fstat(fd, &unlinked) == 0 && are_same(two, unlinked));
    CHECK(close(fd) == 0 && unlink("two") == 0);
    create("three"); /* ext4 gives it a number that it has just had back, and tmpfs does not */
    printf("%lu %lu %lu\n", one.st_ino, two.st_ino, status_of("three").st_ino);
    CHECK(unlink("three") == 0);
}

static long long nanoseconds_of(struct timespec time)
{
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

enum { DATED = 300 };

/* From two milliseconds to years apart, and not in the order of their numbers. */
static struct timespec date_of(int number)
{
    const long long rank = number < DATED / 2 ? number * 97 % (DATED / 2) : number;
    const long long milliseconds = rank < 100 ? rank * rank * 2 : rank * rank * rank * rank * 100;
    return (struct timespec){900000000 + milliseconds / 1000, milliseconds % 1000 * 1000000};
}

static void make_dated_files(void)
{
    for (int i = 0; i < DATED; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        create(name);
        CHECK(utimensat(AT_FDCWD, name, (struct timespec[]){date_of(i), date_of(i)}, 0) == 0);
    }
}

static void compare_dated_files(void)
{
    struct timespec seen[DATED];
    for (int i = 0; i < DATED; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        seen[i] = status_of(name).st_mtim;
    }
    for (int i = 0; i < DATED; i++) {
        for (int j = 0; j < DATED; j++) {
            const long long real = nanoseconds_of(date_of(i)) - nanoseconds_of(date_of(j));
            CHECK((real > 0) == (nanoseconds_of(seen[i]) > nanoseconds_of(seen[j])));
            CHECK(real < 1000000000 || seen[i].tv_sec > seen[j].tv_sec);
        }
    }
}

const Mode modes[] = {MODE(close_all),        MODE(set_limits),           MODE(run_out_of_files),
                      MODE(seek_in_listing),  MODE(remove_while_listing), MODE(same_files),
                      MODE(make_dated_files), MODE(compare_dated_files),  {0}};
