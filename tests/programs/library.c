/* Built twice, with different names and lines for one function at one offset. */
#include "spin.h"

#define NAMED(name) SPINNER(name)
NAMED(NAME);

void enter(long n);

void enter(long n)
{
    NAME(n);
}
