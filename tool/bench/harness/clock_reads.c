#include "bench/harness/clock_reads.h"

#include "base/text.h"

#define CLOCK "*clock_gettime*"

void clock_reads_prepare(ClockReads reads, Benchmark *run)
{
    STRVEC_ADD_ALL(&run->options, "--collect-after=" CLOCK, "--collect-until=" CLOCK,
                   "--dump-before=" CLOCK);
    strvec_add(&run->options, "--max-triggered-dumps=%u", reads.total + 1);
}

uint32_t clock_reads_find(ClockReads reads, const RunOutput *run)
{
    const Profile *const whole = run->dumps->whole;
    uint32_t found = NO_ID;
    unsigned seen = 0;
    for (uint32_t i = 0; i < whole->parts.count; i++)
        if (starts_with(whole->parts.items[i].trigger, "--dump-before=") && seen++ == reads.start)
            found = i;
    return seen == reads.total && !run_output_spans_processes(run) ? found : NO_ID;
}
