#include "options/options.h"

#include "options/patterns.h"
#include "protocol/unsupported.h"

#include <pub_tool_options.h>
#include <pub_tool_seqmatch.h>

Options options = {
    .record = RECORD_GRAPH,
    .out_file = "callgrind.out.%p",
    .dump_line = True,
    .compress_strings = True,
    .compress_pos = True,
    .collect_atstart = True,
    .instrumenting = True,
    .skip_plt = True,
    .separate_recs = 1,
    .max_contexts = 2000000,
    .start_time = DEFAULT_START_TIME,
    .cpus = DEFAULT_CPUS,
};

static const HChar *const record_names[] = {"flat", "graph", "stacks"};

static const struct {
    const HChar *name;
    Bool *value;
} switches[] = {
    {"--dump-line", &options.dump_line},
    {"--dump-instr", &options.dump_instr},
    {"--dump-blocks", &options.dump_blocks},
    {"--defer-lines", &options.defer_lines},
    {"--compress-strings", &options.compress_strings},
    {"--compress-pos", &options.compress_pos},
    {"--combine-dumps", &options.combine_dumps},
    {"--collect-atstart", &options.collect_atstart},
    {"--collect-jumps", &options.collect_jumps},
    {"--trace-jump", &options.collect_jumps},
    {"--instr-atstart", &options.instrumenting},
    {"--instr-at-start", &options.instrumenting}, /* cachegrind's spelling */
    {"--separate-threads", &options.separate_threads},
    {"--check-ir", &options.check_ir},
    {"--skip-plt", &options.skip_plt},
    {"--skip-direct-rec", &options.skip_direct_rec},
};

enum { MAX_SEPARATION = 1000 };

static const struct {
    const HChar *name;
    Long *value;
    Long min, max;
} numbers[] = {
    {"--dump-every-bb", &options.dump_every_bb, 0, 1LL << 62},
    {"--separate-callers", &options.separate_callers, 0, MAX_SEPARATION},
    {"--separate-recs", &options.separate_recs, 0, MAX_SEPARATION},
    {"--max-contexts", &options.max_contexts, 1, 1LL << 30},
    {"--seed", &options.seed, 0, 1LL << 62},
    {"--start-time", &options.start_time, 0, MAX_START_TIME},
    {"--cpus", &options.cpus, 1, MAX_CPUS},
};

static const struct {
    const HChar *name;
    Trigger trigger;
} pattern_options[] = {
    {"--toggle-collect", TRIGGER_TOGGLE},   {"--collect-in", TRIGGER_COLLECT_IN},
    {"--dump-before", TRIGGER_DUMP_BEFORE}, {"--dump-after", TRIGGER_DUMP_AFTER},
    {"--zero-before", TRIGGER_ZERO_BEFORE}, {"--fn-skip", TRIGGER_SKIP},
};

/* For each feature that the plugin lacks, the argument that asks for it, or NULL. */
static const HChar *asks_for_feature[UNSUPPORTED_FEATURES];
static Bool blocks_chosen;

/* What follows `name=` in the argument, or NULL if it is another option. */
static const HChar *value_of(const HChar *argument, const HChar *name)
{
    const SizeT length = VG_(strlen)(name);
    return starts_with(argument, name) && argument[length] == '=' ? argument + length + 1 : NULL;
}

__attribute__((noreturn)) static void refuse(const HChar *argument, const HChar *reason)
{
    VG_(fmsg)("%s: %s\n", argument, reason);
    VG_(exit)(1);
}

static Bool parse_switch(const HChar *argument, const HChar *value)
{
    if (!VG_STREQ(value, "yes") && !VG_STREQ(value, "no"))
        refuse(argument, "the value must be yes or no");
    return value[0] == 'y';
}

/* The digits must be followed by `stop`. More than 19 of them could overflow unnoticed. */
static Long parse_number(const HChar *argument, const HChar *digits, HChar stop, Long min, Long max)
{
    HChar *end;
    const ULong number = VG_(strtoull10)(digits, &end);
    if (end == digits || *end != stop || end - digits > 19 || number < (ULong)min ||
        number > (ULong)max)
        refuse(argument, format_string("expected a whole number from %lld to %lld", min, max));
    return (Long)number;
}

static Record parse_record(const HChar *argument, const HChar *value)
{
    for (UInt record = 0; record < COUNT_OF(record_names); record++)
        if (VG_STREQ(value, record_names[record]))
            return record;
    refuse(argument, "the value must be flat, graph or stacks");
}

static Levers parse_levers(const HChar *argument, const HChar *value)
{
    Levers levers = 0;
    if (VG_STREQ(value, "yes"))
        value = PLUGIN_LEVER_NAMES;
    if (!VG_STREQ(value, "no") &&
        !(*value && VG_(parse_enum_set)(PLUGIN_LEVER_NAMES, True, value, &levers)))
        refuse(argument, "the value must be yes, no, or some of " PLUGIN_LEVER_NAMES);
    return levers;
}

/* --separate-callersN=PATTERN and --separate-recsN=PATTERN */
static Bool take_separation(const HChar *argument, const HChar *name, Trigger trigger)
{
    if (!starts_with(argument, name))
        return False;
    const HChar *const digits = argument + VG_(strlen)(name);
    const Long depth = parse_number(argument, digits, '=', 0, MAX_SEPARATION);
    patterns_add(trigger, argument, (UInt)depth);
    return True;
}

static Bool take_from_tables(const HChar *argument)
{
    const HChar *value;
    for (SizeT i = 0; i < COUNT_OF(switches); i++) {
        if ((value = value_of(argument, switches[i].name))) {
            *switches[i].value = parse_switch(argument, value);
            blocks_chosen |= switches[i].value == &options.dump_blocks;
            return True;
        }
    }
    for (SizeT i = 0; i < COUNT_OF(numbers); i++) {
        if ((value = value_of(argument, numbers[i].name))) {
            *numbers[i].value = parse_number(argument, value, '\0', numbers[i].min, numbers[i].max);
            return True;
        }
    }
    for (SizeT i = 0; i < COUNT_OF(pattern_options); i++) {
        if (value_of(argument, pattern_options[i].name)) {
            patterns_add(pattern_options[i].trigger, argument, 0);
            if (pattern_options[i].trigger & (TRIGGER_TOGGLE | TRIGGER_COLLECT_IN))
                options.collect_atstart = False;
            return True;
        }
    }
    return False;
}

static Bool take_unsupported(const HChar *argument)
{
    for (SizeT i = 0; i < COUNT_OF(unsupported_options); i++) {
        const UnsupportedOption *const option = &unsupported_options[i];
        if (option->feature != FEATURE_UNKNOWN_OPTION &&
            VG_(string_match)(option->glob, argument)) {
            asks_for_feature[option->feature] = option->enables ? argument : NULL;
            return True;
        }
    }
    return False;
}

static Bool take(const HChar *argument)
{
    const HChar *value;
    if ((value = value_of(argument, "--callgrind-out-file")))
        options.out_file = value;
    else if ((value = value_of(argument, "--record")))
        options.record = parse_record(argument, value);
    else if ((value = value_of(argument, "--deterministic")))
        options.levers = parse_levers(argument, value);
    else if ((value = value_of(argument, "--resume-after-exec")))
        options.resume = value;
    else
        return take_from_tables(argument) || take_unsupported(argument) ||
               take_separation(argument, "--separate-callers", TRIGGER_SEPARATE_CALLERS) ||
               take_separation(argument, "--separate-recs", TRIGGER_SEPARATE_RECS);
    return True;
}

Bool options_take(const HChar *argument)
{
    /* The core also offers options that change while the program runs. None of ours can. */
    return VG_(Clo_Mode)() == cloP && VG_(check_clom)(cloP, argument, argument, take(argument));
}

void options_finish(void)
{
    for (UInt feature = 0; feature < UNSUPPORTED_FEATURES; feature++)
        if (asks_for_feature[feature])
            refuse(asks_for_feature[feature],
                   feature == FEATURE_CACHE_SIM
                       ? "irgrind counts only instructions. Simulate caches with "
                         "--tool=callgrind, or put --cache-sim=no last."
                       : "irgrind counts only instructions. Use --tool=callgrind for this event.");

    if (options.defer_lines)
        options.dump_instr = options.dump_line = True;
    if (!options.dump_line && !options.dump_instr) {
        print_message("a profile needs some position, so --dump-line=no is ignored");
        options.dump_line = True;
    }
    if (!blocks_chosen)
        options.dump_blocks = options.record == RECORD_STACKS;
    options.split_context =
        options.separate_callers > 0 || options.separate_recs > 1 ||
        (patterns_triggers() & (TRIGGER_SEPARATE_CALLERS | TRIGGER_SEPARATE_RECS));
    options.follow_calls =
        options.record != RECORD_FLAT || options.split_context || patterns_triggers();
}

const HChar *options_record_name(void)
{
    return record_names[options.record];
}

const HChar *options_lever_names(void)
{
    static HChar chosen[sizeof PLUGIN_LEVER_NAMES];
    HChar *end = chosen;
    Levers lever = 1;
    for (const HChar *c = PLUGIN_LEVER_NAMES; *c; c++) {
        lever <<= *c == ',';
        if ((options.levers & lever) && (*c != ',' || end > chosen))
            *end++ = *c;
    }
    *end = '\0';
    return chosen;
}

void options_usage(void)
{
    static const HChar usage[] =
        "  what is recorded:\n"
        "    --record=flat|graph|stacks  self costs; also calls; also whole stacks [graph]\n"
        "    --max-contexts=N            merge calling contexts beyond N [2000000]\n"
        "    --collect-jumps=no|yes      count jumps too [no]\n"
        "    --skip-plt=no|yes           give the cost of PLT stubs to their callers [yes]\n"
        "    --fn-skip=GLOB              give a function's cost and calls to its callers\n"
        "    --skip-direct-rec=no|yes    leave out a function's calls to itself [no]\n"
        "    --separate-threads=no|yes   write a file per thread [no]\n"
        "    --separate-callers=N        name functions after N callers, as f'caller [0]\n"
        "    --separate-callersN=GLOB    the same for some functions\n"
        "    --separate-recs=N           tell N levels of recursion apart, as f'2 [1]\n"
        "    --separate-recsN=GLOB       the same for some functions\n"
        "  when it is recorded:\n"
        "    --collect-in=GLOB           while a match is active, and in what it starts\n"
        "    --toggle-collect=GLOB       flip collection on entering and leaving a match\n"
        "    --collect-atstart=no|yes    collect from the start [yes, unless a GLOB says when]\n"
        "    --instr-atstart=no|yes      instrument from the start [yes]\n"
        "    --zero-before=GLOB          forget the costs so far on entering a match\n"
        "  the profile:\n"
        "    --callgrind-out-file=FILE   takes %p, %n and %q{VARIABLE} [callgrind.out.%p]\n"
        "    --dump-line=no|yes          costs per source line [yes]\n"
        "    --dump-instr=no|yes         costs per instruction [no]\n"
        "    --dump-blocks=no|yes        costs per basic block [yes with stacks, else no]\n"
        "    --compress-strings=no|yes   write a name once, then its number [yes]\n"
        "    --compress-pos=no|yes       write positions as differences [yes]\n"
        "    --combine-dumps=no|yes      write all parts to one file [no]\n"
        "    --dump-before=GLOB          write a part on entering a match\n"
        "    --dump-after=GLOB           write a part on leaving a match\n"
        "    --dump-every-bb=N           write a part about every N blocks [0: never]\n"
        "  the same count every time:\n"
        "    --deterministic=no|yes|LIST pin all or some of " PLUGIN_LEVER_NAMES " [no]\n"
        "                                (with entropy, keys that the program makes are "
        "predictable)\n"
        "    --seed=N                    picks the random bytes and the stack offset [0]\n"
        "    --start-time=SECONDS        the date at start-up, since 1970 [1893456000: 2030]\n"
        "    --cpus=N                    the CPUs that the program sees [4]\n";
    VG_(printf)("%s", usage);
}

void options_debug_usage(void)
{
    static const HChar usage[] =
        "    --defer-lines=no|yes        read no DWARF; leave lines to `irgrind bench` [no]\n"
        "    --check-ir=no|yes           let VEX type-check every superblock [no]\n"
        "    --resume-after-exec=STATE   how a traced program hands over to the next\n";
    VG_(printf)("%s", usage);
}
