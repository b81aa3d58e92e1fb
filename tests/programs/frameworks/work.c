/* The code that every framework's cases call. A round is two instructions. */
#include "../spin.h"

#ifndef ROUNDS
#define ROUNDS 10000
#endif

SPINNER(checksum);
SPINNER(scan);
SPINNER(set_up);

const long checksum_rounds = ROUNDS;
