/* A JIT in small, which names its code in a perf map. */
#include "modes.h"
#include "spin.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

typedef void Code(long rounds);

static char path[32];
static int map;
static unsigned char *page;

/* 2 instructions per round, and 1 more. */
static Code *generate(size_t offset)
{
    if (!page) {
        page = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1,
                    0);
        snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
        map = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
        CHECK(map >= 0 && strncmp(path, "/tmp/perf-", 10) == 0);
    }
    return (Code *)install_code(page + offset, spinner_code, sizeof spinner_code);
}

static Code *named(size_t offset, const char *name)
{
    Code *const code = generate(offset);
    CHECK(dprintf(map, "%lx %zx %s\n", (unsigned long)code, sizeof spinner_code, name) > 0);
    return code;
}

static void jumps(void)
{
    named(0, "first")(10);
    named(16, "second");
    const unsigned jump = PER_ARCH(0x02eb, 0x14000001); /* 4 bytes on, to `second` */
    CHECK(dprintf(map, "%p 4 stub\n", (void *)(page + 12)) > 0);
    ((Code *)install_code(page + 12, &jump, sizeof jump))(20);
}

static void reuses(void)
{
    const char *const names[] = {NULL, "old", "new"};
    for (long i = 0; i < 3; i++)
        (names[i] ? named(0, names[i]) : generate(0))(10 * (i + 1));
}

static void tiers(void)
{
    named(0, "JS:~get size /my app/a.js:7:3")(10);
    named(16, "JS:*get size file:///my%20app/a.js?v=2:7:3")(20);
    named(32, "JS:^ /my app/a.js:9:1")(30);
    named(48, "py::Box.size:/my:app/a.py")(40);
}

static void garbles(void)
{
    Code *const code = generate(0);
    CHECK(dprintf(map, "nonsense\n\n10 \nffffffffffffffff 10 wraps\n10 10 %09000d\n%lx c in ", 0,
                  (unsigned long)code) > 0);
    CHECK(dprintf(map, "pieces\n") > 0);
    code(10);
}

static void overflows(void)
{
    named(0, "early")(10);
    CHECK(lseek(map, 256 << 20, SEEK_SET) > 0);
    named(0, "late")(20);
}

static void leaves_no_file(void)
{
    CHECK(access(path, F_OK) != 0);
}

static void removes_file(void)
{
    CHECK(unlink(path) == 0);
}

const Mode modes[] = {MODE(jumps),     MODE(reuses),         MODE(tiers),        MODE(garbles),
                      MODE(overflows), MODE(leaves_no_file), MODE(removes_file), {0}};
