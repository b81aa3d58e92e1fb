/* Tells a regression that may come only from where a program's blocks lie. */
#ifndef IRGRIND_GATE_ADDRESS_HASHING_H
#define IRGRIND_GATE_ADDRESS_HASHING_H

#include "gate/rules.h"

/* Adds a note that suggests seeds, if the finding is a small regression under one seed and is
 * spread over code that looks like a hash table's. */
void address_hashing_check(Finding *finding);

#endif
