// An exception that passes a destructor on its way to the handler.
#include "spin.h"

#include <irgrind.h>

SPINNER(leaf);
SPINNER(cleanup);
SPINNER(after);

struct Guard {
    ~Guard()
    {
        cleanup(2);
    }
};

static void thrower()
{
    IRGRIND_SCOPE("throwing");
    leaf(5);
    throw 1;
}

static void passer()
{
    const Guard guard;
    thrower();
}

int main()
{
    for (int i = 0; i < 10; i++) {
        try {
            passer();
        } catch (int) {
            after(3);
        }
    }
}
