/* The dates lever's stand-ins for the dates that files had before the run. They keep the order of
 * the real ones and nothing else, so `make` finds the same files out of date. */
#ifndef IRGRIND_PLUGIN_PIN_OLD_DATES_H
#define IRGRIND_PLUGIN_PIN_OLD_DATES_H

#include "pin/clock.h"

/* Earlier than any other. It is in 2004. */
#define OLDEST_DATE (1100000000 * SECOND)

/* The stand-in for a real date, the same in all the run's processes. Dates that are a second or
 * more apart differ in their seconds. */
ULong old_date_for(ULong real_date);

#endif
