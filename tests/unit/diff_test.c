/* What holds for the comparison of any two profiles, on seeded random ones. */
#include "diff/function_detail.h"
#include "profile/builder.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SEEDS = 300, MOST_RECORDS = 80 };

#define PICK(dice, list) ((list)[roll(dice, COUNT_OF(list))])

/* What differs between two builds of one source. */
typedef struct {
    const char *checkout, *hash;
    unsigned clone;
} Build;

static const Build here = {"/home/a/app", "0123456789abcdef", 0};
static const Build there = {"/tmp/ci/7/work", "fedcba9876543210", 3};

typedef struct {
    uint64_t state;
    Build build;
    Profile *profile;
} Dice;

static uint32_t roll(Dice *dice, size_t sides)
{
    return (uint32_t)(hash_mix(++dice->state, 1) % sides);
}

/* Takes `text`. */
static const char *kept(const Dice *dice, char *text)
{
    const char *const copy = profile_string(dice->profile, text);
    free(text);
    return copy;
}

static const char *roll_file(Dice *dice)
{
    static const char *const files[] = {"a.c", "lib/a.c", "b.c", "list.h", "src/lib.rs"};
    if (roll(dice, 6) == 0)
        return profile_string(dice->profile, "???");
    return kept(dice, mem_printf("%s/%s", dice->build.checkout, PICK(dice, files)));
}

static FunctionId roll_function(Dice *dice)
{
    static const char *const names[] = {"f", "g", "app::h", "0x1040", "0x1080", "", "\xff"};
    static const char *const suffixes[] = {"", "", "", ".cold", "'2"};
    static const char *const objects[] = {"app", "libz"};
    const char *const name = PICK(dice, names);
    Function function = {.file = roll_file(dice)};
    function.object = kept(
        dice, mem_printf("%s/%s-%s", dice->build.checkout, PICK(dice, objects), dice->build.hash));
    function.name =
        kept(dice, *name && roll(dice, 5) == 0 ? mem_printf("%s.isra.%u", name, dice->build.clone)
                                               : mem_printf("%s%s", name, PICK(dice, suffixes)));
    return profile_add_record(dice->profile, function);
}

static Profile *random_profile(uint64_t seed, Build build)
{
    Error error;
    Dice dice = {seed << 32, build, profile_new(KEEP_LINES)};
    profile_add_event(dice.profile, profile_string(dice.profile, "Ir"));
    profile_add_part(dice.profile)->detail = CALLS_EDGES;
    for (uint32_t i = roll(&dice, MOST_RECORDS); i > 0; i--) {
        const FunctionId function = roll_function(&dice);
        Place place = {.file = roll_file(&dice)};
        place.line = roll(&dice, 6);
        const Cost cost = roll(&dice, 4); /* small, so that unrelated costs are often equal */
        if (roll(&dice, 3)) {
            assert_true(profile_add_self(dice.profile, function, place, &cost, 1, &error));
        } else {
            const Edge edge = {function, roll_function(&dice), 1};
            assert_true(profile_add_call(dice.profile, edge, place, &cost, 1, &error));
        }
    }
    return dice.profile;
}

static Diff compared(const Profile *base, const Profile *candidate, bool inclusive)
{
    Diff diff;
    Error error;
    if (!diff_profiles(&diff, base, candidate, (DiffOptions){.inclusive = inclusive}, &error))
        fail_msg("%s", error.message);
    return diff;
}

static Details all_details(const Diff *diff, Profile *base, Profile *candidate)
{
    bool *const chosen = details_choose(diff, "*");
    const Details details =
        details_of(diff, (Profile *[]){base, candidate}, (DetailOptions){.chosen = chosen});
    free(chosen);
    return details;
}

static Cost sum_of_deltas(const Changes *changes)
{
    Cost sum = 0;
    VEC_EACH (change, changes)
        sum += change_delta(change);
    return sum;
}

static void assert_no_change(Build base_build, Build candidate_build)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *const base = random_profile(seed, base_build);
        Profile *const candidate = random_profile(seed, candidate_build);
        for (int inclusive = 0; inclusive <= 1; inclusive++) {
            Diff diff = compared(base, candidate, inclusive);
            const Changes ranked = diff_ranked(&diff);
            Details details = all_details(&diff, base, candidate);
            if (ranked.count || details.functions.count)
                fail_msg("seed %d has a change", (int)seed);
            details_free(&details);
            free(ranked.items);
            diff_free(&diff);
        }
        profile_free(base);
        profile_free(candidate);
    }
}

static void a_diff_with_itself_is_empty(void **state)
{
    (void)state;
    assert_no_change(here, here);
}

static void a_diff_with_a_rebuild_elsewhere_is_empty(void **state)
{
    (void)state;
    assert_no_change(here, there);
}

static void rows_and_lines_add_up(void **state)
{
    (void)state;
    size_t rows = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Profile *const base = random_profile(seed, here);
        Profile *const candidate = random_profile(seed + SEEDS, there);
        Diff diff = compared(base, candidate, false);
        const Changes ranked = diff_ranked(&diff);
        assert_int_equal(sum_of_deltas(&ranked), candidate->total[0] - base->total[0]);
        for (size_t i = 1; i < ranked.count; i++)
            assert_true(llabs(change_delta(&ranked.items[i - 1])) >=
                        llabs(change_delta(&ranked.items[i])));
        rows += ranked.count;
        Details details = all_details(&diff, base, candidate);
        VEC_EACH (detail, &details.functions)
            assert_int_equal(sum_of_deltas(&detail->lines), change_delta(&detail->whole));
        details_free(&details);
        free(ranked.items);
        diff_free(&diff);
        profile_free(base);
        profile_free(candidate);
    }
    assert_true(rows > SEEDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diff_with_itself_is_empty),
        cmocka_unit_test(a_diff_with_a_rebuild_elsewhere_is_empty),
        cmocka_unit_test(rows_and_lines_add_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
