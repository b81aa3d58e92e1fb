/* The model's promises, on seeded random profiles, and the parts that the command line cannot show.
 */
#include "base/glob.h"
#include "base/text.h"
#include "profile/builder.h"
#include "profile/callgrind/reader.h"
#include "profile/callgrind/writer.h"
#include "profile/calltree_build.h"
#include "profile/demangle.h"
#include "profile/inclusive.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SEEDS = 300, MOST_EVENTS = 20 };

typedef struct {
    uint64_t state;
    Profile *profile;
} Dice;

static uint32_t roll(Dice *dice, size_t sides)
{
    return (uint32_t)(hash_mix(++dice->state, 1) % sides);
}

static const char *roll_name(Dice *dice)
{
    static const char *const names[] = {
        "",         "a",    "b", "c.c", "???", "(below main)", "(7) x", "f<a, b>::g() const",
        "\xff\xfe", "#:x ",
    };
    return profile_string(dice->profile, names[roll(dice, COUNT_OF(names))]);
}

static FunctionId roll_function(Dice *dice)
{
    Function function = {.inlined = roll(dice, 8) == 0};
    function.object = profile_string(dice->profile, roll(dice, 2) ? "lib.so" : "");
    function.file = profile_string(dice->profile, roll(dice, 2) ? "a b.c" : "");
    function.name = roll_name(dice);
    return profile_add_record(dice->profile, function);
}

static Place roll_place(Dice *dice)
{
    Place place = {.file = roll_name(dice)};
    place.address = (uint64_t)roll(dice, 4) << 62;
    place.line = roll(dice, 3);
    return place;
}

static void roll_body(Dice *dice, Cost lowest)
{
    Error error;
    Cost costs[MOST_EVENTS];
    const uint32_t given = roll(dice, dice->profile->events.count + 1);
    for (uint32_t event = 0; event < given; event++)
        costs[event] = lowest + roll(dice, 1000) * ((Cost)1 << 40);
    const FunctionId function = roll_function(dice);
    const Place place = roll_place(dice);
    if (roll(dice, 2)) {
        assert_true(profile_add_self(dice->profile, function, place, costs, given, &error));
        return;
    }
    Edge edge = {function, roll_function(dice), 0};
    edge.calls = roll(dice, 3);
    assert_true(profile_add_call(dice->profile, edge, place, costs, given, &error));
}

/* An earlier node of the thread, or none. */
static uint32_t roll_parent(Dice *dice, uint32_t latest)
{
    return roll(dice, 3) ? latest : NO_ID;
}

static void roll_extension(Dice *dice)
{
    Error error;
    Profile *const profile = dice->profile;
    const uint32_t given = profile_find_event(profile, "Ir") + 1;
    Cost costs[MOST_EVENTS + 1] = {0};
    costs[given - 1] = 1 + roll(dice, 20);
    const NoteKind kind = roll(dice, NOTE_KINDS);
    profile_add_note(profile, (Note){kind, roll_name(dice)});
    const FunctionId function = roll_function(dice);
    const Block block = {roll_place(dice), function, 4, profile_string(profile, "31"), 7};
    assert_true(profile_add_block(profile, block, costs, given, &error));
    const CallInstruction call = {function, roll_function(dice), 0x40, 3};
    assert_true(profile_add_call_instruction(profile, call, costs, given, &error));

    Thread thread = {.command = roll_name(dice)};
    thread.pid = profile_string(profile, roll(dice, 2) ? "12" : "");
    thread.name = roll_name(dice);
    thread.number = 1 + roll(dice, 2);
    const ThreadId id = profile_add_thread(profile, thread);
    uint32_t context = NO_ID;
    uint32_t scope = NO_ID;
    for (uint32_t i = roll(dice, 5); i > 0; i--) {
        context = roll_parent(dice, context);
        scope = roll_parent(dice, scope);
        assert_true(profile_add_context(profile, &profile->contexts,
                                        (Context){id, context, roll_function(dice), i}, costs,
                                        given, &context, &error));
        assert_true(profile_add_context(profile, &profile->scopes,
                                        (Context){id, scope, interned_number(roll_name(dice)), i},
                                        costs, given, &scope, &error));
    }
}

static Profile *random_profile(uint64_t seed, Cost lowest)
{
    Dice dice = {seed << 32, profile_new(KEEP_ALL)};
    Profile *const profile = dice.profile;
    for (uint32_t i = roll(&dice, MOST_EVENTS) + 1; i > 0; i--) {
        char name[16];
        snprintf(name, sizeof name, "E%" PRIu32, roll(&dice, MOST_EVENTS));
        const uint32_t event = profile_add_event(profile, profile_string(profile, name));
        profile->events.items[event].label = roll_name(&dice);
    }
    Part *const part = profile_add_part(profile);
    part->command = roll_name(&dice);
    part->extension = roll(&dice, 2);
    for (uint32_t i = roll(&dice, 60); i > 0; i--)
        roll_body(&dice, lowest);
    if (part->extension) {
        profile_add_event(profile, profile_string(profile, "Ir"));
        profile_add_object(
            profile, (Object){profile_string(profile, "lib.so"), profile_string(profile, "ab12")});
        profile_add_object(profile,
                           (Object){profile_string(profile, ""), profile_string(profile, "")});
        for (uint32_t i = roll(&dice, 6); i > 0; i--)
            roll_extension(&dice);
    }
    return profile;
}

static char *written(const Profile *profile)
{
    Text text;
    profile_write(profile, text_open(&text));
    return text_close(&text);
}

static void read_text(Profile *profile, const char *text)
{
    Error error;
    if (!profile_read_bytes(profile, "text", text, strlen(text), NULL, &error))
        fail_msg("%s", error.message);
}

static Profile *parsed(unsigned keep, const char *text)
{
    Profile *const profile = profile_new(keep);
    read_text(profile, text);
    return profile;
}

/* A digest of all that a profile says. It depends on no id and no order. */

static uint64_t with_text(uint64_t hash, const char *text)
{
    return hash_mix(hash, hash_bytes(text, strlen(text)));
}

static uint64_t with_numbers(uint64_t hash, int64_t first, int64_t second)
{
    return hash_mix(hash_mix(hash, (uint64_t)first), (uint64_t)second);
}

static uint64_t with_function(uint64_t hash, const Profile *profile, FunctionId id)
{
    const Function *const f = &profile->functions.items[id];
    return with_text(with_text(with_text(hash + f->inlined, f->object), f->file), f->name);
}

static uint64_t with_place(uint64_t hash, Place place)
{
    return hash_mix(with_text(hash + place.line, place.file), place.address);
}

static uint64_t with_costs(uint64_t hash, const CostTable *table, size_t row)
{
    return hash_mix(hash,
                    hash_bytes((const char *)cost_row(table, row), table->width * sizeof(Cost)));
}

static uint64_t of_edge(const Profile *profile, EdgeId id)
{
    const Edge edge = profile->edges.items[id];
    const uint64_t hash = with_costs((uint64_t)edge.calls, &profile->edge_costs, id);
    return with_function(with_function(hash, profile, edge.caller), profile, edge.callee);
}

static uint64_t of_thread(const Profile *profile, ThreadId id)
{
    const Thread thread = profile->threads.items[id];
    return with_text(with_text(with_text(thread.number, thread.name), thread.pid), thread.command);
}

static uint64_t of_context(const Profile *profile, const ContextTree *tree, uint32_t id)
{
    uint64_t hash = of_thread(profile, tree->nodes.items[id].thread);
    for (; id != NO_ID; id = tree->nodes.items[id].parent) {
        const Context node = tree->nodes.items[id];
        hash = with_costs(with_numbers(hash, node.calls, 0), &tree->self_costs, id);
        hash = tree == &profile->scopes
                   ? with_text(hash, profile->strings.strings.items[node.frame])
                   : with_function(hash, profile, node.frame);
    }
    return hash;
}

static uint64_t digest_of_graph(const Profile *p)
{
    uint64_t sum = with_text(p->parts.items[0].extension, p->parts.items[0].command);
    for (uint32_t id = 0; id < p->events.count; id++)
        sum += with_text(with_text(with_numbers(0, id, p->total[id]), p->events.items[id].name),
                         p->events.items[id].label);
    for (FunctionId id = 0; id < p->functions.count; id++)
        sum += with_costs(with_function(0, p, id), &p->self_costs, id);
    for (EdgeId id = 0; id < p->edges.count; id++)
        sum += of_edge(p, id);
    return sum;
}

static uint64_t digest(const Profile *p)
{
    uint64_t sum = digest_of_graph(p);
    VEC_EACH (at, &p->positions)
        sum += with_costs(with_place(with_function(at->given, p, at->function), at->place),
                          &p->position_costs, (size_t)(at - p->positions.items));
    VEC_EACH (at, &p->sites)
        sum += with_costs(
            with_place(with_numbers(of_edge(p, at->edge), at->calls, at->given), at->place),
            &p->site_costs, (size_t)(at - p->sites.items));
    VEC_EACH (note, &p->notes)
        sum += with_text(note->kind, note->text);
    VEC_EACH (object, &p->objects)
        sum += with_text(with_text(0, object->path), object->build_id);
    VEC_EACH (block, &p->blocks)
        sum += with_numbers(
            with_text(with_place(with_function(block->size, p, block->function), block->place),
                      block->lengths),
            block->executions, *cost_row(&p->block_costs, (size_t)(block - p->blocks.items)));
    VEC_EACH (call, &p->call_instructions)
        sum += with_numbers(
            with_function(with_function(call->address, p, call->caller), p, call->callee),
            call->calls,
            *cost_row(&p->call_instruction_costs, (size_t)(call - p->call_instructions.items)));
    for (uint32_t id = 0; id < p->threads.count; id++)
        sum += of_thread(p, id);
    for (uint32_t id = 0; id < p->contexts.nodes.count; id++)
        sum += of_context(p, &p->contexts, id);
    for (uint32_t id = 0; id < p->scopes.nodes.count; id++)
        sum += of_context(p, &p->scopes, id);
    return sum;
}

static void writing_then_reading_changes_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *const profile = random_profile(seed, -1000);
        char *const text = written(profile);
        Profile *const again = parsed(KEEP_ALL, text);
        if (digest(again) != digest(profile))
            fail_msg("seed %" PRIu64 " came back changed from:\n%s", seed, text);

        Profile *const lean = parsed(0, text);
        char *const lean_text = written(lean);
        Profile *const lean_again = parsed(0, lean_text);
        assert_int_equal(lean->positions.count + lean->sites.count + lean->blocks.count +
                             lean->contexts.nodes.count,
                         0);
        assert_int_equal(digest_of_graph(lean_again), digest_of_graph(profile));
        free(lean_text);
        free(text);
        Profile *const all[] = {profile, again, lean, lean_again};
        for (size_t i = 0; i < COUNT_OF(all); i++)
            profile_free(all[i]);
    }
}

/* Of the functions' self costs, the calls' costs and the total, in one number. */
static uint64_t weigh(const Profile *profile, const char *name)
{
    const uint32_t event = profile_find_event(profile, name);
    if (event == NO_ID)
        return 0;
    uint64_t sum = (uint64_t)profile->total[event];
    for (FunctionId id = 0; id < profile->functions.count; id++)
        sum += (uint64_t)cost_row(&profile->self_costs, id)[event] * with_function(0, profile, id);
    for (EdgeId id = 0; id < profile->edges.count; id++)
        sum += (uint64_t)cost_row(&profile->edge_costs, id)[event] *
               with_function(1, profile, profile->edges.items[id].callee);
    return sum;
}

static void merging_adds_costs_by_event_name(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed += 2) {
        Profile *const sides[] = {random_profile(seed, -1000), random_profile(seed + 1, -1000)};
        Profile *const merged = profile_new(KEEP_ALL);
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            char *const text = written(sides[i]);
            read_text(merged, text);
            free(text);
        }
        assert_int_equal(merged->parts.count, 2);
        VEC_EACH (event, &merged->events)
            assert_int_equal(weigh(merged, event->name),
                             weigh(sides[0], event->name) + weigh(sides[1], event->name));
        profile_free(merged);
        profile_free(sides[0]);
        profile_free(sides[1]);
    }
}

static void inclusive_costs_lie_between_self_and_total(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *const profile = random_profile(seed, 0);
        Inclusive inclusive = inclusive_compute(profile);
        for (FunctionId id = 0; id < profile->functions.count; id++)
            for (size_t event = 0; event < profile->events.count; event++)
                assert_in_range(cost_row(&inclusive.costs, id)[event],
                                cost_row(&profile->self_costs, id)[event], profile->total[event]);
        inclusive_free(&inclusive);
        profile_free(profile);
    }
}

static void assert_inclusive(const char *text, const Cost expected[4])
{
    Profile *const profile = parsed(0, text);
    Inclusive inclusive = inclusive_compute(profile);
    assert_memory_equal(inclusive.costs.values, expected, 4 * sizeof(Cost));
    assert_int_equal(inclusive.cycle[0], NO_ID);
    assert_int_not_equal(inclusive.cycle[1], NO_ID);
    assert_int_equal(inclusive.cycle[1], inclusive.cycle[2]);
    assert_int_equal(inclusive.cycle[3], NO_ID);
    inclusive_free(&inclusive);
    profile_free(profile);
}

/* main (1) calls a (2), b (4), a (8), b (16) and leaf (32), each within the one before. */
static void mutual_recursion_is_exact_for_irgrind_and_bounded_for_others(void **state)
{
    (void)state;
#define RECURSION(a_to_b, b_to_a)                        \
    "events: Ir\nfn=main\n0 1\ncfn=a\ncalls=1 0\n0 62\n" \
    "fn=a\n0 10\ncfn=b\ncalls=2 0\n0 " a_to_b "\n"       \
    "fn=b\n0 20\ncfn=a\ncalls=1 0\n0 " b_to_a "\ncfn=leaf\ncalls=1 0\n0 32\nfn=leaf\n0 32\n"
    assert_inclusive(RECURSION("60", "0") "#:irgrind 1\n", (Cost[]){63, 62, 60, 32});
    assert_inclusive(RECURSION("108", "56"), (Cost[]){63, 62, 62, 32});
#undef RECURSION
}

static void a_million_edges_in_one_cycle_need_no_deep_stack(void **state)
{
    (void)state;
    enum { FUNCTIONS = 250000, CALLEES = 4 };
    Error error;
    Profile *const profile = parsed(0, "events: Ir\n");
    const Place place = {profile_string(profile, ""), 0, 0};
    for (FunctionId id = 0; id < FUNCTIONS; id++) {
        const char *const name = intern(&profile->strings, (const char *)&id, sizeof id);
        profile_add_function(profile, (Function){place.file, place.file, name, 0, false, 0});
        assert_true(profile_add_self(profile, id, place, &(Cost){1}, 1, &error));
        for (uint32_t step = 1; step <= CALLEES; step++)
            assert_true(profile_add_call(profile, (Edge){id, (id + step) % FUNCTIONS, 1}, place,
                                         &(Cost){FUNCTIONS}, 1, &error));
    }
    Inclusive inclusive = inclusive_compute(profile);
    for (FunctionId id = 0; id < FUNCTIONS; id++) {
        assert_int_equal(inclusive.cycle[id], 0);
        assert_int_equal(cost_row(&inclusive.costs, id)[0], FUNCTIONS);
    }
    inclusive_free(&inclusive);
    profile_free(profile);
}

static void dumps_of_a_thread_add_up_and_processes_stay_apart(void **state)
{
    (void)state;
#define DUMP(pid, note)                                                                  \
    "pid: " pid "\ncmd:  app\ndesc: Trigger: Client Request: x\nevents: Ir\nfn=f\n0 5\n" \
    "#:irgrind 1\n#:record stacks\n#:" note "\n#:unmatched g*\n#:from-the-future 1\n"    \
    "#:object 1 - \n#:file 1 \n#:function 1 1 1 f\n#:thread 1 worker\n#:node 0 1 1 5\ntotals: 5\n"
    Profile *const profile =
        parsed(KEEP_STACKS, DUMP("1", "unmatched f*") DUMP("1", "cpu x") DUMP("2", "matched f*"));
#undef DUMP
    assert_int_equal(profile->parts.count, 3);
    assert_string_equal(profile->parts.items[2].trigger, "Client Request: x");
    assert_int_equal(profile->functions.count, 1);
    assert_int_equal(profile->threads.count, 2);
    assert_string_equal(profile->threads.items[1].command, "app");
    assert_int_equal(*cost_row(&profile->contexts.self_costs, 0), 10);
    assert_int_equal(*cost_row(&profile->contexts.self_costs, 1), 5);
    assert_string_equal(profile_note(profile, NOTE_CPU), "x");
    assert_false(profile_pattern_missed(profile, &profile->notes.items[0]));
    assert_true(profile_pattern_missed(profile, &profile->notes.items[1]));

    assert_int_equal(profile_call_detail(profile), CALLS_STACKS);
    read_text(profile, "events: Ir\n");
    assert_int_equal(profile_call_detail(profile), CALLS_EDGES);
    profile_free(profile);
}

static void contexts_give_exact_stacks_of_any_event(void **state)
{
    (void)state;
    enum { MAIN, OTHER, LEAF };
    Profile *const profile = parsed(KEEP_STACKS, "events: Ir Dr\nfn=main\nfn=other\nfn=leaf\n0 10 "
                                                 "8\n#:irgrind 1\n#:record stacks\n#:thread 1 t\n");
    profile->events.items[1].in_extension = true;
    const struct {
        Context node;
        Cost costs[2];
    } contexts[] = {{{0, NO_ID, MAIN, 1}, {0, 0}},
                    {{0, 0, LEAF, 1}, {5, 1}},
                    {{0, NO_ID, OTHER, 1}, {0, 0}},
                    {{0, 2, LEAF, 1}, {5, 7}}};
    Error error;
    uint32_t id;
    for (size_t i = 0; i < COUNT_OF(contexts); i++)
        assert_true(profile_add_context(profile, &profile->contexts, contexts[i].node,
                                        contexts[i].costs, 2, &id, &error));

    CallTree tree;
    assert_true(calltree_of_calls(&tree, profile, (StackOptions){.event = "Dr"}, &error));
    assert_int_equal(tree.detail, CALLS_STACKS);
    assert_string_equal(calltree_frame_at(&tree, 1)->name, "other");
    assert_int_equal(tree.nodes.items[1].total, 7);
    assert_int_equal(tree.nodes.items[TREE_ROOT].total, 8);
    calltree_free(&tree);
    profile_free(profile);
}

static void globs_match_whole_names(void **state)
{
    (void)state;
    assert_true(glob_match("*", ""));
    assert_true(glob_match("ns::*(?nt)", "ns::a::f(int)(int)"));
    assert_true(glob_match("operator[]*", "operator[](int)"));
    assert_false(glob_match("f", "f()"));
    assert_false(glob_match("f?", "f"));
    assert_false(
        glob_match("*a*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
}

static void mangled_names_are_spelt_out(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"_ZN2ns1fEPKci", "ns::f(char const*, int)"},
        {"_Znwm@@GLIBCXX_3.4", "operator new(unsigned long)@@GLIBCXX_3.4"},
        {"_Z1fv.cold'2'main'_Z1gv", "f() [clone .cold]'2'main'g()"},
        {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
        {"_RNvCs1234_7mycrate3foo", "mycrate::foo"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *const plain = demangle(cases[i][0]);
        assert_string_equal(plain, cases[i][1]);
        free(plain);
    }
    assert_null(demangle("i"));
    assert_null(demangle("_Zebra"));
    /* Each of its types is a pair of the one before. */
    assert_null(demangle("_Z1f1pIiiES_IS0_S0_ES_IS1_S1_ES_IS2_S2_ES_IS3_S3_ES_IS4_S4_ES_IS5_S5_E"
                         "S_IS6_S6_ES_IS7_S7_ES_IS8_S8_ES_IS9_S9_ES_ISA_SA_ES_ISB_SB_ES_ISC_SC_E"
                         "S_ISD_SD_ES_ISE_SE_ES_ISF_SF_ES_ISG_SG_E"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_then_reading_changes_nothing),
        cmocka_unit_test(merging_adds_costs_by_event_name),
        cmocka_unit_test(inclusive_costs_lie_between_self_and_total),
        cmocka_unit_test(mutual_recursion_is_exact_for_irgrind_and_bounded_for_others),
        cmocka_unit_test(a_million_edges_in_one_cycle_need_no_deep_stack),
        cmocka_unit_test(dumps_of_a_thread_add_up_and_processes_stay_apart),
        cmocka_unit_test(contexts_give_exact_stacks_of_any_event),
        cmocka_unit_test(globs_match_whole_names),
        cmocka_unit_test(mangled_names_are_spelt_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
