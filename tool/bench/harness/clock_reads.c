#include "bench/harness/clock_reads.h"

#include "base/text.h"

#define CLOCK "*clock_gettime*"

void clock_reads_prepare(ClockReads reads, Benchmark *run)
{
    STRVEC_ADD_ALL(&run->options, "--collect-after=" CLOCK, "--collect-until=" CLOCK,
                   "--dump-before=" CLOCK);
    strvec_add(&run->options, "--max-triggered-dumps=%u", reads.total + 1);
}

uint32_t clock_reads_find(ClockReads reads, const Dumps *dumps)
{
    const Profile *const whole = dumps->whole;
    uint32_t found = NO_ID;
    unsigned seen = 0;
    const char *pid = NULL;
    for (uint32_t i = 0; i < whole->parts.count; i++) {
        const Part *const part = &whole->parts.items[i];
        const bool is_read = starts_with(part->trigger, "--dump-before=");
        if (!is_read && !*cost_row(&whole->part_costs, i))
            continue;
        if (pid && part->pid != pid)
            return NO_ID; /* there is no telling when the other process ran */
        pid = part->pid;
        if (is_read && seen++ == reads.start)
            found = i;
    }
    return seen == reads.total ? found : NO_ID;
}
