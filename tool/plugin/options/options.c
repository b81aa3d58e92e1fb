#include "options/options.h"

#include "options/patterns.h"
#include "protocol/plugin_options.h"
#include "protocol/unsupported.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_options.h>
#include <pub_tool_seqmatch.h>
#include <valgrind.h>

Options options = {
    .record = RECORD_GRAPH,
    .out_file = "callgrind.out.%p",
    .dump_line = True,
    .compress_strings = True,
    .compress_pos = True,
    .collect_atstart = True,
    .instrumenting = True,
    .skip_plt = True,
    .perf_map = True,
    .host_caches = True,
    .simulate_outside = True,
    .warn_unmatched = True,
    .separate_recs = 1,
    .max_contexts = 8000000,
    .code_cache = 1 << 20,
    .start_time = DEFAULT_START_TIME,
    .slow_clock = 1,
    .cpus = DEFAULT_CPUS,
};

static const HChar *const record_names[] = {"flat", "graph", "stacks"};

enum { MAX_SEPARATION = 1000 };

/* A row of the table of options, or a heading if it has no name. */
typedef struct Option {
    const HChar *name, *value, *help;
    /* `value` is what follows the = of `argument`. */
    void (*take)(const struct Option *option, const HChar *argument, const HChar *value);
    void *target;
    Long min, max;
    Trigger trigger;
} Option;

/* For each feature that the plugin lacks, the argument that asks for it, or NULL. */
static const HChar *asks_for_feature[UNSUPPORTED_FEATURES];
static Bool blocks_chosen;

__attribute__((noreturn)) static void refuse(const HChar *argument, const HChar *reason)
{
    VG_(fmsg)("%s: %s\n", argument, reason);
    VG_(exit)(1);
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

static void take_switch(const Option *option, const HChar *argument, const HChar *value)
{
    if (!VG_STREQ(value, "yes") && !VG_STREQ(value, "no"))
        refuse(argument, "the value must be yes or no");
    *(Bool *)option->target = value[0] == 'y';
    blocks_chosen |= option->target == &options.dump_blocks;
}

static void take_number(const Option *option, const HChar *argument, const HChar *value)
{
    *(Long *)option->target = parse_number(argument, value, '\0', option->min, option->max);
}

static void take_text(const Option *option, const HChar *argument, const HChar *value)
{
    (void)argument;
    *(const HChar **)option->target = value;
}

/* For a name that ends in N, `value` starts at that number. */
static void take_pattern(const Option *option, const HChar *argument, const HChar *value)
{
    const Bool has_depth = option->trigger & (TRIGGER_SEPARATE_CALLERS | TRIGGER_SEPARATE_RECS);
    patterns_add(option->trigger, argument,
                 has_depth ? (UInt)parse_number(argument, value, '=', 0, MAX_SEPARATION) : 0);
    if (option->trigger &
        (TRIGGER_TOGGLE | TRIGGER_COLLECT_IN | TRIGGER_COLLECT_DURING | TRIGGER_COLLECT_AFTER))
        options.collect_atstart = False;
}

static void take_record(const Option *option, const HChar *argument, const HChar *value)
{
    (void)option;
    for (options.record = 0; options.record < COUNT_OF(record_names); options.record++)
        if (VG_STREQ(value, record_names[options.record]))
            return;
    refuse(argument, "the value must be flat, graph or stacks");
}

static void take_engine(const Option *option, const HChar *argument, const HChar *value)
{
    (void)option;
    if (!VG_STREQ(value, "direct") && !VG_STREQ(value, "vex"))
        refuse(argument, "the value must be direct or vex");
    options.engine = value[0] == 'd' ? ENGINE_DIRECT : ENGINE_VEX;
}

static void take_levers(const Option *option, const HChar *argument, const HChar *value)
{
    (void)option;
    options.levers = VG_STREQ(value, "yes") ? PLUGIN_LEVERS : 0;
    if (!options.levers && !VG_STREQ(value, "no") &&
        !(*value && VG_(parse_enum_set)(PLUGIN_LEVER_NAMES, True, value, &options.levers)))
        refuse(argument, "the value must be yes, no, or some of " PLUGIN_LEVER_NAMES);
}

static Bool is_power_of_two(ULong number)
{
    return number > 0 && (number & (number - 1)) == 0;
}

static void take_geometry(const Option *option, const HChar *argument, const HChar *value)
{
    enum { MAX_WAYS = 1 << 16, MAX_LINE_SIZE = 1 << 16 };
    const HChar *const ways = VG_(strchr)(value, ',');
    const HChar *const line = ways ? VG_(strchr)(ways + 1, ',') : NULL;
    if (!line)
        refuse(argument, "expected SIZE,WAYS,LINE");
    const Geometry geometry = {
        (ULong)parse_number(argument, value, ',', 1, 1LL << 31),
        (UInt)parse_number(argument, ways + 1, ',', 1, MAX_WAYS),
        (UInt)parse_number(argument, line + 1, '\0', MIN_LINE_SIZE, MAX_LINE_SIZE)};
    const ULong set_size = (ULong)geometry.ways * geometry.line;
    if (!is_power_of_two(geometry.line) || geometry.size % set_size != 0 ||
        !is_power_of_two(geometry.size / set_size))
        refuse(argument, "LINE and the number of sets, SIZE / WAYS / LINE, must be powers of two");
    *(Geometry *)option->target = geometry;
    options.cache_sim |= !options.as_cachegrind;
}

static void take_systime(const Option *option, const HChar *argument, const HChar *value)
{
    static const struct {
        const HChar *name;
        Long nanoseconds;
    } units[] = {{"no", 0}, {"yes", 1000000}, {"msec", 1000000}, {"usec", 1000}, {"nsec", 1}};
    (void)option;
    for (SizeT i = 0; i < COUNT_OF(units); i++) {
        if (VG_STREQ(value, units[i].name)) {
            options.systime_unit = units[i].nanoseconds;
            return;
        }
    }
    refuse(argument, "the value must be no, yes, msec, usec or nsec");
}

/* clang-format off */
#define GEOMETRY(level) take_geometry, .target = &options.geometries[level]
#define SWITCH(field) take_switch, .target = &options.field
#define NUMBER(field, least, most) take_number, &options.field, .min = (least), .max = (most)
#define TEXT(field) take_text, .target = &options.field
#define PATTERN(kind) take_pattern, .trigger = (kind)
#define CUSTOM(function) .take = (function)
#define AS_HEADING(title) {.help = (title)},
#define AS_OPTION(name, value, help, storage) {name, value, help, storage},
/* clang-format on */

static const Option user_options[] = {PLUGIN_OPTIONS(AS_HEADING, AS_OPTION)};

/* Those without help are other tools' spellings. */
static const Option debug_options[] = {
    {"defer-lines", "no|yes", "read no DWARF; leave lines to `irgrind bench` [no]",
     SWITCH(defer_lines)},
    {"check-ir", "no|yes", "let VEX type-check every superblock [no]", SWITCH(check_ir)},
    {"code-cache", "KIB", "flush the direct engine's code at this size, if below 96 MiB",
     NUMBER(code_cache, 64, 1 << 20)},
    {"audit-log", "FILE", "append each exec and fatal signal, for `irgrind bench`",
     TEXT(audit_log)},
    {"audit-files", "no|yes", "and each file that is used [no]", SWITCH(audit_files)},
    {"slow-clock", "N", "let N instructions take a nanosecond, and timers N times as long [1]",
     NUMBER(slow_clock, 1, 1000)},
    {"max-triggered-dumps", "N", "of --dump-before and --dump-after [0: any]",
     NUMBER(max_triggered_dumps, 0, 1LL << 30)},
    {"warn-unmatched", "no|yes", "warn of a GLOB that matched nothing [yes]",
     SWITCH(warn_unmatched)},
    {"resume-after-exec", "STATE", "how a traced program hands over to the next", TEXT(resume)},
    {"host-caches", "no|yes", "simulate the host's caches where none is given [yes]",
     SWITCH(host_caches)},
    {"cachegrind-out-file", NULL, NULL, TEXT(out_file)},
    {"simulate-cache", NULL, NULL, SWITCH(cache_sim)},
    {"L2", NULL, NULL, GEOMETRY(CACHE_LL)},
    {"trace-jump", NULL, NULL, SWITCH(collect_jumps)},
    {"instr-at-start", NULL, NULL, SWITCH(instrumenting)},
};

static Bool take_from(const Option *table, SizeT count, const HChar *argument)
{
    for (const Option *option = table; starts_with(argument, "--") && option < table + count;
         option++) {
        if (!option->name)
            continue;
        const SizeT length = VG_(strlen)(option->name);
        const Bool is_numbered = option->name[length - 1] == 'N';
        const HChar *const name = argument + 2;
        if (VG_(strncmp)(name, option->name, length - is_numbered) == 0 &&
            (is_numbered || name[length] == '=')) {
            option->take(option, argument, is_numbered ? name + length - 1 : name + length + 1);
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
    const Bool bears_on_unsupported = take_unsupported(argument);
    return take_from(user_options, COUNT_OF(user_options), argument) ||
           take_from(debug_options, COUNT_OF(debug_options), argument) || bears_on_unsupported;
}

void options_start(void)
{
    options.as_cachegrind = VG_STREQ(core_option("--tool="), "cachegrind");
    if (!options.as_cachegrind)
        return;
    options.record = RECORD_FLAT;
    options.out_file = "cachegrind.out.%p";
    options.compress_strings = options.compress_pos = options.skip_plt = False;
    options.cache_sim = __VALGRIND_MAJOR__ == 3 && __VALGRIND_MINOR__ < 21;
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
            refuse(asks_for_feature[feature], "irgrind lacks this; use --tool=callgrind for it");

    options.host_caches &= !(options.levers & LEVER_CPU);
    if (options.defer_lines)
        options.dump_instr = options.dump_line = True;
    if (!options.dump_line && !options.dump_instr) {
        print_message("a profile needs some position, so --dump-line=no is ignored");
        options.dump_line = True;
    }
    if (options.record != RECORD_STACKS &&
        (options.steady || options.allocations || options.syscalls)) {
        print_message("--steady, --allocations and --syscalls are ignored without --record=stacks");
        options.steady = options.allocations = options.syscalls = False;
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

static void print_usage(const Option *table, SizeT count)
{
    enum { INDENT = 4, WIDTH = 28 };
    for (const Option *option = table; option < table + count && option->help; option++) {
        if (!option->name) {
            VG_(printf)("  %s:\n", option->help);
            continue;
        }
        const UInt used = VG_(printf)("    --%s=%s", option->name, option->value);
        VG_(printf)("%*s", (Int)(INDENT + WIDTH - used), "");
        for (const HChar *c = option->help; *c; c++)
            VG_(printf)("%c%*s", *c, *c == '\n' ? INDENT + WIDTH : 0, "");
        VG_(printf)("\n");
    }
}

void options_usage(void)
{
    print_usage(user_options, COUNT_OF(user_options));
}

void options_debug_usage(void)
{
    print_usage(debug_options, COUNT_OF(debug_options));
}
