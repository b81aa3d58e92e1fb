#include "gate/formats/summary.h"

#include "base/number.h"
#include "render/change_table.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES_PER_REASON = 5 };

static const OutcomeWords sections[OUTCOMES] = {
    [OUTCOME_ERROR] = {"Errors", "in error", TONE_BAD},
    [OUTCOME_REGRESSED] = {"Regressions", "regressed", TONE_BAD},
    [OUTCOME_ACCEPTED] = {"Accepted regressions", "accepted", TONE_WARN},
    [OUTCOME_IMPROVED] = {"Improvements", "improved", TONE_GOOD},
    [OUTCOME_NEW] = {"New", "new", TONE_STRONG},
    [OUTCOME_MISSING] = {"Missing from the candidate", "missing", TONE_WARN},
    [OUTCOME_WITHIN] = {"Within limits", "within limits", TONE_STRONG},
    [OUTCOME_UNCHANGED] = {"Unchanged", "unchanged", TONE_STRONG},
};

/* The findings of one outcome. */
typedef struct {
    const Finding *items;
    size_t count;
} Section;

static size_t at_most(size_t count, size_t limit)
{
    return count < limit ? count : limit;
}

OutcomeWords account_words(Outcome outcome)
{
    return sections[outcome];
}

const char *account_ruling(const Verdict *verdict)
{
    static const char *const rulings[] = {"Passed", "Failed", "Error"};
    return rulings[verdict->ruling];
}

char *account_headline(const Verdict *verdict)
{
    Words parts = {0};
    if (verdict->errors.count)
        words_add(&parts, "not comparable");
    for (Outcome outcome = 0; outcome < OUTCOMES; outcome++)
        if (verdict->counts[outcome])
            words_add(&parts, "%s %s", number_count(verdict->counts[outcome]).text,
                      sections[outcome].tally);
    char *const tallies = words_join(&parts, ", ");
    char *const headline =
        mem_printf("%s: %s%s", account_ruling(verdict), parts.count ? tallies : "no benchmarks",
                   verdict->inexact ? " (exact: false)" : "");
    free(tallies);
    words_free(&parts);
    return headline;
}

Tone account_tone(const Verdict *verdict)
{
    return verdict->ruling == RULING_PASS ? TONE_GOOD : TONE_BAD;
}

static void say_rest(Account *account, size_t count, size_t shown, const char *what)
{
    if (shown < count)
        prose_say(&account->prose, TONE_DIM, "(%s more %s)", number_count(count - shown).text,
                  what);
}

static void say_all(Account *account, Tone tone, const Words *sentences)
{
    const size_t shown = at_most(sentences->count, account->most_rows);
    for (size_t i = 0; i < shown; i++)
        prose_say(&account->prose, tone, "%s", sentences->items[i]);
    say_rest(account, sentences->count, shown, "not shown");
}

/* A sentence for each reason, since one cause tends to touch many benchmarks. */
static void say_inexact(Account *account)
{
    typedef struct {
        Words names;
        size_t count;
    } Touched;
    Interner reasons = {0};
    VEC(Touched) by_reason = {0};
    VEC_EACH (finding, &account->verdict->findings) {
        VEC_EACH (reason, &finding->inexact) {
            const uint32_t id = interned_number(intern(&reasons, *reason, strlen(*reason)));
            if (id >= by_reason.count)
                VEC_PUSH(&by_reason, (Touched){0});
            if (by_reason.items[id].count++ < MOST_NAMES_PER_REASON)
                words_add(&by_reason.items[id].names, "%s", finding->name);
        }
    }
    Words sentences = {0};
    VEC_EACH (touched, &by_reason) {
        if (touched->count > touched->names.count)
            words_add(&touched->names, "and %zu more", touched->count - MOST_NAMES_PER_REASON);
        char *const names = words_join(&touched->names, ", ");
        words_add(&sentences, "exact: false for %s: %s", names,
                  reasons.strings.items[sentences.count]);
        free(names);
        words_free(&touched->names);
    }
    say_all(account, TONE_WARN, &sentences);
    words_free(&sentences);
    free(by_reason.items);
    interner_free(&reasons);
}

void account_caveats(Account *account)
{
    const Verdict *const verdict = account->verdict;
    say_inexact(account);
    say_all(account, TONE_BAD, &verdict->errors);
    Words mismatches = {0};
    VEC_EACH (part, &verdict->mismatches)
        words_add(&mismatches, "They differ in %s%s%s:\nbase:      %s\ncandidate: %s", part->key,
                  part->benchmark ? " for " : "", part->benchmark ? part->benchmark : "",
                  part->values[SIDE_BASE], part->values[SIDE_CANDIDATE]);
    if (verdict->mismatches.count && verdict->policy->allow_mismatch)
        prose_say(&account->prose, TONE_WARN,
                  "The fingerprints differ, which was allowed. A change may come from that and not "
                  "from the code.");
    say_all(account, TONE_WARN, &mismatches);
    words_free(&mismatches);
    say_all(account, TONE_WARN, &verdict->notes);
}

static void add_range(Table *table, const Finding *finding)
{
    const Sweep *const sweep = &finding->sweep;
    const Spread counts = sweep->counts[finding->measured[SIDE_CANDIDATE]];
    char *text;
    if (sweep->seeds == 1)
        text = mem_strdup("");
    else if (finding_is_compared(finding))
        text = mem_printf("%s to %s", number_delta(sweep->delta.min).text,
                          number_delta(sweep->delta.max).text);
    else
        text = mem_printf("%s to %s", number_count((uint64_t)counts.min).text,
                          number_count((uint64_t)counts.max).text);
    table_text(table, text);
    free(text);
}

static void add_row(Table *table, const Finding *finding, bool with_range)
{
    for (Side side = 0; side < SIDES; side++) {
        if (finding->measured[side])
            table_count(table, (uint64_t)finding->sweep.counts[side].median);
        else
            table_blank(table);
    }
    if (finding_is_compared(finding)) {
        const Tone tone =
            finding->outcome < OUTCOME_NEW ? sections[finding->outcome].tone : TONE_DIM;
        table_delta(table, finding->sweep.delta.median);
        table_tone(table, tone);
        table_change(table, finding_percent(finding));
        table_tone(table, tone);
    } else {
        table_blank(table);
        table_text(table, finding->results[SIDE_CANDIDATE] ? "new" : "missing");
    }
    if (with_range)
        add_range(table, finding);
    char *const label =
        mem_printf("%s%s", finding->name, finding->inexact.count ? " (exact: false)" : "");
    table_text(table, label);
    free(label);
}

static void write_table(Account *account, Section section)
{
    const size_t shown = at_most(section.count, account->most_rows);
    bool with_range = false;
    for (size_t i = 0; i < shown; i++)
        with_range |= section.items[i].sweep.seeds > 1;
    Table *const table = table_new();
    changes_add_columns(table);
    if (with_range)
        table_column(table, "Range over seeds", NULL, COLUMN_NUMBER);
    table_column(table, "Benchmark", NULL, COLUMN_NAME);
    for (size_t i = 0; i < shown; i++)
        add_row(table, &section.items[i], with_range);
    if (shown)
        prose_table(&account->prose, table);
    else
        table_free(table);
    say_rest(account, section.count, shown, "not listed");
}

static void say_sweep(Account *account, const Sweep *sweep)
{
    Number numbers[SIDES][3];
    for (Side side = 0; side < SIDES; side++) {
        numbers[side][0] = number_count((uint64_t)sweep->counts[side].median);
        numbers[side][1] = number_count((uint64_t)sweep->counts[side].min);
        numbers[side][2] = number_count((uint64_t)sweep->counts[side].max);
    }
    const Number *const base = numbers[SIDE_BASE], *const candidate = numbers[SIDE_CANDIDATE];
    prose_say(&account->prose, TONE_DIM,
              "Over %zu seeds, the base has median %s (%s to %s), the candidate %s (%s to %s).",
              sweep->seeds, base[0].text, base[1].text, base[2].text, candidate[0].text,
              candidate[1].text, candidate[2].text);
}

void account_explain(Account *account, const Finding *finding)
{
    say_all(account, TONE_PLAIN, &finding->reasons);
    if (finding_is_compared(finding) && finding->sweep.seeds > 1)
        say_sweep(account, &finding->sweep);
    say_all(account, TONE_WARN, &finding->notes);
    const Growth *const growth = &finding->growth;
    if (growth->path.count) {
        const Cost delta = cost_delta(growth->cost[SIDE_BASE], growth->cost[SIDE_CANDIDATE]);
        char *const label = mem_printf("Call path that grew most (%s):", number_delta(delta).text);
        prose_path(&account->prose, label, &growth->path);
        free(label);
    }
    const ChangeLayout layout = {finding->sweep.seeds > 1 ? "Function, under seed 0" : "Function",
                                 account->most_functions, false};
    if (finding->functions.count)
        prose_table(&account->prose, changes_table(&finding->functions, layout));
}

static bool is_illustrated(const Account *account, const Finding *finding)
{
    return account->illustrate && finding_is_compared(finding) &&
           finding->outcome != OUTCOME_UNCHANGED && finding->outcome != OUTCOME_ERROR;
}

static void write_explanations(Account *account, Section section)
{
    size_t count = 0;
    for (const Finding *finding = section.items; finding < section.items + section.count;
         finding++) {
        const bool has_more =
            finding->reasons.count || finding->functions.count || is_illustrated(account, finding);
        if (!has_more || count++ >= account->most_explained)
            continue;
        prose_heading(&account->prose, 3, TONE_STRONG, "%s", finding->name);
        account_explain(account, finding);
        if (is_illustrated(account, finding))
            account->illustrate(&account->prose, account->verdict, finding);
    }
    say_rest(account, count, at_most(count, account->most_explained), "not explained");
}

/* A loosened limit matters most where it lets a change pass, so notes are never folded away. */
static void write_loose_notes(Account *account)
{
    Words notes = {0};
    VEC_EACH (finding, &account->verdict->findings) {
        if (finding->reasons.count || finding->functions.count)
            continue;
        VEC_EACH (note, &finding->notes)
            words_add(&notes, "%s: %s", finding->name, *note);
    }
    if (notes.count)
        prose_heading(&account->prose, 2, TONE_WARN, "Notes");
    say_all(account, TONE_PLAIN, &notes);
    words_free(&notes);
}

void account_sections(Account *account)
{
    size_t first = 0;
    for (Outcome outcome = 0; outcome < OUTCOMES; first += account->verdict->counts[outcome++]) {
        if (outcome == OUTCOME_WITHIN)
            write_loose_notes(account);
        const size_t count = account->verdict->counts[outcome];
        if (!count || (outcome == OUTCOME_UNCHANGED && !account->with_unchanged))
            continue;
        const Section section = {&account->verdict->findings.items[first], count};
        char *const title =
            mem_printf("%s (%s)", sections[outcome].title, number_count(count).text);
        if (outcome >= OUTCOME_WITHIN)
            prose_fold(&account->prose, title);
        else
            prose_heading(&account->prose, 2, sections[outcome].tone, "%s", title);
        free(title);
        if (outcome != OUTCOME_ERROR)
            write_table(account, section);
        write_explanations(account, section);
        if (outcome >= OUTCOME_WITHIN)
            prose_unfold(&account->prose);
    }
}
