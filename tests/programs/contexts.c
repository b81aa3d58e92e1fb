/* Each function calls both of the next level, the second by a tail call through a pointer, so the
 * calling contexts double with each level. Build it with -O2 -fno-ipa-icf. */
#define APART __attribute__((noinline)) static

#define FUNCTION(name, next)                           \
    APART void name(void)                              \
    {                                                  \
        void (*volatile const second)(void) = b##next; \
        a##next();                                     \
        second();                                      \
    }
#define LEVEL(level, next) FUNCTION(a##level, next) FUNCTION(b##level, next)

static volatile int leaves;

APART void a0(void)
{
    leaves++;
}

APART void b0(void)
{
    leaves--;
}

LEVEL(1, 0)
LEVEL(2, 1)
LEVEL(3, 2)
LEVEL(4, 3)
LEVEL(5, 4)
LEVEL(6, 5)
LEVEL(7, 6)
LEVEL(8, 7)
LEVEL(9, 8)
LEVEL(10, 9)
LEVEL(11, 10)
LEVEL(12, 11)
LEVEL(13, 12)
FUNCTION(a14, 13)

/* Many hot contexts, and then few for a long time. */
int main(void)
{
    for (int i = 0; i < 100; i++)
        a14();
    for (int i = 0; i < 2000000; i++)
        a3();
    return leaves;
}
