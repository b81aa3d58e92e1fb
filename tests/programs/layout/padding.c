/* What an unrelated edit might add to a program: a constant, a variable, a function with a name,
 * and a block that is allocated at start-up. Only their sizes differ from build to build. */
#include <stdlib.h>

#ifndef NAME
#define NAME unused
#define CONSTANT 1
#define VARIABLE 1
#define HEAP 1
#endif

const char unread_text[CONSTANT] = {1};
char unread_variable[VARIABLE] = {1};
void *volatile unread_block;

int NAME(int value);

int NAME(int value)
{
    return value * CONSTANT;
}

__attribute__((constructor)) static void allocate(void)
{
    unread_block = malloc(HEAP);
}
