/* The parts of the kernel's interface that Valgrind's headers lack. */
#ifndef IRGRIND_PLUGIN_PIN_LINUX_H
#define IRGRIND_PLUGIN_PIN_LINUX_H

#include <linux/errno.h>
#include <pub_tool_vkiscnums.h>

enum { MSG_PEEK = 0x2, MSG_DONTWAIT = 0x40, MSG_WAITALL = 0x100 };
enum { POLLIN = 0x1, POLLPRI = 0x2, POLLOUT = 0x4 };
enum { SO_RCVLOWAT = 18, SO_RCVTIMEO = 20, SO_SNDTIMEO = 21, SO_DOMAIN = 39 };
enum { OPEN_PATH_ONLY = 010000000, OPEN_TEMPORARY = 020000000 };
enum { AT_SYMLINK_NOFOLLOW = 0x100 };
enum { MAP_DENYWRITE = 0x800 };
enum { RESOURCES = 16 }; /* that have limits */
enum { CLOCK_REALTIME_COARSE = 5, CLOCK_REALTIME_ALARM = 8, CLOCK_TAI = 11 };
enum { TIMER_ABSTIME = 1 };
enum { RTC_SET_TIME = 0x4024700a };
enum { FUTEX_LOCK_PI_WITH_CLOCK = 13 };

#if defined(VGA_amd64)
enum { OPEN_NO_FOLLOW = 0400000 };
#else
enum { OPEN_NO_FOLLOW = 0100000 };
#endif

/* Newer calls have one number everywhere. */
enum {
    NR_CLOSE_RANGE = 436,
    NR_OPENAT2 = 437,
    NR_FACCESSAT2 = 439,
    NR_EPOLL_PWAIT2 = 441,
    NR_FUTEX_WAITV = 449
};

/* Calls that newer ports never had get numbers that no kernel uses. */
#if defined(VGA_amd64)
#define OLD_CALL(name, index) __NR_##name
#else
#define OLD_CALL(name, index) (0x7fff0000 + (index))
#endif

enum {
    NR_ALARM = OLD_CALL(alarm, 0),
    NR_DUP2 = OLD_CALL(dup2, 1),
    NR_EPOLL_CREATE = OLD_CALL(epoll_create, 2),
    NR_EPOLL_WAIT = OLD_CALL(epoll_wait, 3),
    NR_EVENTFD = OLD_CALL(eventfd, 4),
    NR_OPEN = OLD_CALL(open, 5),
    NR_PAUSE = OLD_CALL(pause, 6),
    NR_PIPE = OLD_CALL(pipe, 7),
    NR_POLL = OLD_CALL(poll, 8),
    NR_SELECT = OLD_CALL(select, 9),
    NR_TIME = OLD_CALL(time, 10),
    NR_FORK = OLD_CALL(fork, 11),
    NR_VFORK = OLD_CALL(vfork, 12),
    NR_GETDENTS = OLD_CALL(getdents, 13),
    NR_STAT = OLD_CALL(stat, 14),
    NR_LSTAT = OLD_CALL(lstat, 15),
    NR_UNLINK = OLD_CALL(unlink, 16),
    NR_RMDIR = OLD_CALL(rmdir, 17),
    NR_RENAME = OLD_CALL(rename, 18),
    NR_UTIME = OLD_CALL(utime, 19),
    NR_UTIMES = OLD_CALL(utimes, 20),
    NR_FUTIMESAT = OLD_CALL(futimesat, 21),
};

#endif
