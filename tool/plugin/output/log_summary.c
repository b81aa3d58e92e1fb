#include "output/log_summary.h"

#include "options/options.h"

/* A sum and its two parts, such as reads and writes. */
typedef struct {
    ULong first, second;
} Pair;

static Int width; /* of the widest number */

static void print_count(const HChar *label, ULong count)
{
    VG_(umsg)("%-15s%'*llu\n", label, width, count);
}

static void print_pair(const HChar *label, Pair pair, const HChar *first, const HChar *second)
{
    VG_(umsg)
    ("%-15s%'*llu  (%'*llu %s + %'*llu %s)\n", label, width, pair.first + pair.second, width,
     pair.first, first, width, pair.second, second);
}

/* The plugin has no floating point. */
static void print_percent(ULong part, ULong whole, Int decimals)
{
    const ULong scale = decimals == 2 ? 100 : 10;
    while (part > ~0ULL / 1000 / scale) {
        part /= 2;
        whole /= 2;
    }
    const ULong scaled = whole ? (part * 100 * scale + whole / 2) / whole : 0;
    VG_(umsg)
    ("%*llu.%0*llu%%", MAX(width - decimals - 1, 1), scaled / scale, decimals, scaled % scale);
}

static void print_rate(const HChar *label, ULong misses, ULong all)
{
    VG_(umsg)("%-15s", label);
    print_percent(misses, all, 2);
    VG_(umsg)("\n");
}

static void print_rates(const HChar *label, Pair misses, Pair all)
{
    VG_(umsg)("%-15s", label);
    print_percent(misses.first + misses.second, all.first + all.second, 1);
    VG_(umsg)(" (");
    print_percent(misses.first, all.first, 1);
    VG_(umsg)("   + ");
    print_percent(misses.second, all.second, 1);
    VG_(umsg)("  )\n");
}

static void print_caches(ULong instructions, const ULong *of)
{
    const Pair data = {of[EVENT_DR], of[EVENT_DW]};
    const Pair first_level = {of[EVENT_D1MR], of[EVENT_D1MW]};
    const Pair last_level = {of[EVENT_DLMR], of[EVENT_DLMW]};
    const Pair all_last_level = {last_level.first + of[EVENT_ILMR], last_level.second};
    print_count("I1  misses:", of[EVENT_I1MR]);
    print_count("LLi misses:", of[EVENT_ILMR]);
    print_rate("I1  miss rate:", of[EVENT_I1MR], instructions);
    print_rate("LLi miss rate:", of[EVENT_ILMR], instructions);
    VG_(umsg)("\n");
    print_pair("D   refs:", data, "rd", "wr");
    print_pair("D1  misses:", first_level, "rd", "wr");
    print_pair("LLd misses:", last_level, "rd", "wr");
    print_rates("D1  miss rate:", first_level, data);
    print_rates("LLd miss rate:", last_level, data);
    VG_(umsg)("\n");
    print_pair("LL refs:", (Pair){first_level.first + of[EVENT_I1MR], first_level.second}, "rd",
               "wr");
    print_pair("LL misses:", all_last_level, "rd", "wr");
    print_rates("LL miss rate:", all_last_level, (Pair){instructions + data.first, data.second});
}

static void print_branches(const ULong *of)
{
    const Pair branches = {of[EVENT_BC], of[EVENT_BI]}, missed = {of[EVENT_BCM], of[EVENT_BIM]};
    VG_(umsg)("\n");
    print_pair("Branches:", branches, "cond", "ind");
    print_pair("Mispredicts:", missed, "cond", "ind");
    print_rates("Mispred rate:", missed, branches);
}

static void print_collected(ULong instructions, const ULong *vector)
{
    VG_(umsg)("Events    : Ir");
    for (UInt column = 0; column < extra_events.count; column++)
        VG_(umsg)(" %s", event_name(extra_events.by_column[column]));
    VG_(umsg)("\nCollected : %llu", instructions);
    for (UInt column = 0; column < extra_events.count; column++)
        VG_(umsg)(" %llu", vector[column]);
    VG_(umsg)("\n\n");
}

void log_summary_print(ULong instructions, const ULong *vector)
{
    ULong by_event[EVENT_KINDS] = {0};
    for (UInt column = 0; column < extra_events.count; column++)
        by_event[extra_events.by_column[column]] = vector[column];
    HChar digits[32];
    width = (Int)VG_(sprintf)(digits, "%'llu", instructions);

    if (!options.as_cachegrind)
        print_collected(instructions, vector);
    print_count("I   refs:", instructions);
    if (options.cache_sim)
        print_caches(instructions, by_event);
    if (options.branch_sim)
        print_branches(by_event);
}
