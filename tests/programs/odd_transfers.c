/* Transfers that a cache of earlier ones could get wrong. */
#include "modes.h"
#include "spin.h"

#include <sys/mman.h>
#include <valgrind/valgrind.h>

enum { ROUNDS = 100 };

typedef void Code(void);
void calls_backwards(void), jumps_with_a_word(Code *target), returns_by_jump(long is_return);
void recurse(long depth);

ASSEMBLY(leaf, "ret", "");
ASSEMBLY(jump, "jmp *%rdi", "");
ASSEMBLY(calls_backwards, "std; .rept 2000; call leaf; .endr; cld; ret", "");
ASSEMBLY(jumps_with_a_word, "push %rbx; jmp *%rdi", "");
ASSEMBLY(recurse, "dec %rdi; js 1f; call recurse; 1: ret", "");
/* `jump` goes to the label 1 as a tail call, or else as its own return. */
ASSEMBLY(returns_by_jump,
         "push %rbx; mov %rsp,%rbx; test %rdi,%rdi; jz 2f; lea leaf(%rip),%rdi; call jump;"
         "lea 1f(%rip),%rdi; call jump; 1: mov %rbx,%rsp; pop %rbx; ret;"
         "2: lea 1b(%rip),%rdi; call jump; ud2",
         "");

static void sets_direction(void)
{
    for (int i = 0; i < ROUNDS; i++)
        calls_backwards();
}

static void changes_kind(void)
{
    for (int i = 0; i < 2 * ROUNDS; i++)
        returns_by_jump(i >= ROUNDS);
}

/* The code at 80 belongs to the nearest entry below it, which is 0 until 64 is called. */
static void changes_owner(void)
{
    enum { RET = 0xc3, POP_RBX = 0x5b };
    unsigned char *const code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(code != MAP_FAILED);
    code[0] = code[17] = code[64] = code[81] = RET;
    code[16] = code[80] = POP_RBX;
    for (int i = 0; i < ROUNDS; i++) {
        ((Code *)(code + (i < ROUNDS / 2 ? 0 : 64)))();
        jumps_with_a_word((Code *)(code + 80));
        jumps_with_a_word((Code *)(code + 80));
        jumps_with_a_word((Code *)(code + 16));
    }
}

static void reports_recursion(void)
{
    VALGRIND_MONITOR_COMMAND("status internal");
    recurse(1000);
    VALGRIND_MONITOR_COMMAND("status internal");
}

const Mode modes[] = {
    MODE(sets_direction), MODE(changes_kind), MODE(changes_owner), MODE(reports_recursion), {0}};
