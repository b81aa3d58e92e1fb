// Uses each macro of irgrind.h. Only `spin 100` in the scopes outer and inner is left in the dump.
#include "../../programs/spin.h"

#include <irgrind.h>

// Programs that are already built hold these numbers.
static_assert(IRGRIND_REQUEST_START == 0x49520000 && IRGRIND_REQUEST_STOP == 0x49520001);
static_assert(IRGRIND_REQUEST_ZERO == 0x49520002 && IRGRIND_REQUEST_DUMP == 0x49520003);
static_assert(IRGRIND_REQUEST_SCOPE_BEGIN == 0x49520004 && IRGRIND_REQUEST_SCOPE_END == 0x49520005);

extern "C" {
SPINNER(spin);
}

int main()
{
    long turns = 100;
    IRGRIND_OPAQUE(turns);
    IRGRIND_DO_NOT_OPTIMIZE(turns);
    IRGRIND_START;
    spin(1);
    IRGRIND_ZERO;
    IRGRIND_SCOPE_BEGIN("outer");
    {
        IRGRIND_SCOPE("inner");
        spin(turns);
    }
    IRGRIND_SCOPE_END;
    IRGRIND_STOP;
    spin(1000);
    IRGRIND_DUMP("label");
}
