#include "report/assembly.h"

#include "base/glob.h"
#include "base/number.h"
#include "diff/normalize.h"
#include "profile/code.h"
#include "profile/dwarf/read_code.h"
#include "profile/line_costs.h"
#include "render/code_table.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_ORIGINS = 6 };

typedef struct {
    const Disassembly *code;
    Sources *sources;
    Table *table;
    VEC(uint32_t) starts; /* of each block: the index of its first instruction */
    uint32_t *block_of;   /* for each instruction */
    Groups jumps;         /* instructions, by the block that they lead to */
    Interner texts;
} Lister;

static Cost cost_of(const Profile *profile, const Block *block)
{
    const uint32_t ir = profile_find_event(profile, "Ir");
    const size_t id = (size_t)(block - profile->blocks.items);
    return ir == NO_ID ? 0 : cost_row(&profile->block_costs, id)[ir];
}

static int compare_with_target(const Instruction *instruction, const Decoded *jump)
{
    const int order = strcmp(instruction->object, jump->instruction->object);
    return order ? order : COMPARE(instruction->place.address, jump->target);
}

/* The block that the instruction leads to, or NO_ID. */
static uint32_t target_of(const void *context, uint32_t index)
{
    const Lister *const lister = context;
    const Decoded *const all = lister->code->items, *const jump = &all[index];
    size_t at;
    BINARY_SEARCH(at, lister->code->count, compare_with_target(all[at].instruction, jump) < 0);
    return jump->target && at < lister->code->count &&
                   compare_with_target(all[at].instruction, jump) == 0
               ? lister->block_of[at]
               : NO_ID;
}

static void add_heading(const Lister *lister, uint32_t number)
{
    const Profile *const profile = lister->sources->profile;
    const Block *const block = lister->code->items[lister->starts.items[number]].block;
    const uint32_t ir = profile_find_event(profile, "Ir");
    Text text;
    FILE *const out = text_open(&text);
    fprintf(out, "B%" PRIu32, number + 1);
    size_t origins = 0;
    uint32_t last = NO_ID;
    GROUP_EACH (jump, &lister->jumps, number) {
        const uint32_t origin = lister->block_of[*jump];
        if (origin != last && origins++ < MOST_ORIGINS)
            fprintf(out, "%s B%" PRIu32, origins > 1 ? "," : ", from", origin + 1);
        last = origin;
    }
    if (origins > MOST_ORIGINS)
        fprintf(out, " and %zu more", origins - MOST_ORIGINS);
    char *const heading = text_close(&text);
    table_count(lister->table, (uint64_t)cost_of(profile, block));
    table_tone(lister->table, TONE_STRONG);
    table_percent(lister->table, number_share((uint64_t)cost_of(profile, block),
                                              ir == NO_ID ? 0 : (uint64_t)profile->total[ir]));
    table_tone(lister->table, TONE_STRONG);
    table_blank(lister->table);
    table_text(lister->table, heading);
    table_tone(lister->table, TONE_STRONG);
    free(heading);
}

static void add_line(Lister *lister, const Instruction *instruction)
{
    const InlinedLine line = line_of_instruction(lister->sources->profile, instruction, false);
    char *const heading = code_line_heading(
        line.place.file, line.place.line, line.inlined,
        sources_text(lister->sources, instruction->object, line.place, &lister->texts));
    code_table_remark(lister->table, heading);
    free(heading);
}

static void add_block(Lister *lister, uint32_t number)
{
    add_heading(lister, number);
    const Instruction *before = NULL;
    for (uint32_t i = lister->starts.items[number];
         i < lister->code->count && lister->block_of[i] == number; i++) {
        const Decoded *const decoded = &lister->code->items[i];
        const Place place = decoded->instruction->place;
        if (place.line &&
            (!before || place.line != before->place.line || place.file != before->place.file))
            add_line(lister, decoded->instruction);
        before = decoded->instruction;
        table_count(lister->table, (uint64_t)decoded->block->executions);
        table_blank(lister->table);
        table_printf(lister->table, "%" PRIx64, place.address);
        table_tone(lister->table, TONE_DIM);
        const uint32_t target = target_of(lister, i);
        if (target == NO_ID)
            table_printf(lister->table, "  %s", decoded->text);
        else
            table_printf(lister->table, "  %s %s B%" PRIu32, decoded->text,
                         target <= number ? "↑" : "↓", target + 1);
    }
}

/* Says what lies between the instruction at `index` and the one before it. */
static void add_gap(const Lister *lister, uint32_t index)
{
    const Instruction *const next = lister->code->items[index].instruction;
    const Instruction *const before = lister->code->items[index - 1].instruction;
    if (next->object != before->object || next->place.address <= instruction_end(before))
        return;
    const uint64_t size = next->place.address - instruction_end(before);
    char *const remark =
        mem_printf("(%s byte%s not run)", number_count(size).text, size == 1 ? "" : "s");
    code_table_remark(lister->table, remark);
    free(remark);
}

static void add_omitted(const Lister *lister, size_t count)
{
    char *const remark =
        mem_printf("(%s cheaper block%s)", number_count(count).text, count == 1 ? "" : "s");
    if (count)
        code_table_remark(lister->table, remark);
    free(remark);
}

Table *assembly_table(const Disassembly *code, Sources *sources, Cost least)
{
    Lister lister = {code, sources, code_table_new("Ir", "Share"),
                     .block_of = mem_alloc(code->count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < code->count; i++) {
        if (!i || code->items[i].block != code->items[i - 1].block)
            VEC_PUSH(&lister.starts, i);
        lister.block_of[i] = (uint32_t)lister.starts.count - 1;
    }
    lister.jumps = groups_make(code->count, lister.starts.count, target_of, &lister);
    size_t omitted = 0;
    for (uint32_t number = 0; number < lister.starts.count; number++) {
        const uint32_t first = lister.starts.items[number];
        if (cost_of(sources->profile, code->items[first].block) < least) {
            omitted++;
            continue;
        }
        add_omitted(&lister, omitted);
        if (number && !omitted)
            add_gap(&lister, first);
        if (number)
            code_table_remark(lister.table, "");
        add_block(&lister, number);
        omitted = 0;
    }
    add_omitted(&lister, omitted);
    groups_free(&lister.jumps);
    interner_free(&lister.texts);
    free(lister.starts.items);
    free(lister.block_of);
    return lister.table;
}

/* A symbol that is to be listed. */
typedef struct {
    FunctionId function;
    Cost cost;
    Disassembly code;
    char *no_code; /* why there is none, or NULL */
} Symbol;

typedef VEC(Symbol) Symbols;

static int by_cost(const void *left, const void *right)
{
    const Symbol *const a = left, *const b = right;
    return a->cost != b->cost ? COMPARE(b->cost, a->cost) : COMPARE(a->function, b->function);
}

/* Those that have blocks, by their own name or that of the function that they are a clone of. */
static Symbols find_symbols(const Profile *profile, const char *glob)
{
    Groups blocks = GROUPS_BY(&profile->blocks, function, profile->functions.count);
    Symbols symbols = {0};
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const char *const name = profile->functions.items[id].name;
        char *const plain = normalize_function(name, NULL);
        Cost cost = 0;
        GROUP_EACH (block, &blocks, id)
            cost += cost_of(profile, &profile->blocks.items[*block]);
        if (group_size(&blocks, id) && (glob_match(glob, name) || glob_match(glob, plain)))
            VEC_PUSH(&symbols, (Symbol){id, .cost = cost});
        free(plain);
    }
    groups_free(&blocks);
    VEC_SORT(&symbols, by_cost);
    return symbols;
}

static void write_symbols(Document *document, const Profile *profile, const Symbols *symbols)
{
    Sources sources = {.profile = profile};
    VEC_EACH (symbol, symbols) {
        const Function *const function = &profile->functions.items[symbol->function];
        document_heading(document, 2, TONE_STRONG, "%s [%s]: %s instructions", function->name,
                         function->object, number_count((uint64_t)symbol->cost).text);
        if (symbol->no_code)
            document_sentence(document, TONE_WARN, "%s.", symbol->no_code);
        else
            document_table(document, assembly_table(&symbol->code, &sources, 0));
    }
    sources_free(&sources);
}

bool assembly_write(Document *document, Profile *profile, const char *glob, Error *error)
{
    const Symbols symbols = find_symbols(profile, glob);
    bool *const wanted = mem_alloc(profile->functions.count, sizeof *wanted);
    VEC_EACH (symbol, &symbols)
        wanted[symbol->function] = true;
    profile_read_code(profile, wanted);
    free(wanted);

    Disassembler *const disassembler = disassembler_open(profile, error);
    if (disassembler && !symbols.count)
        error_set(error, "no function that ran matches '%s'%s", glob,
                  strchr(glob, '*') ? "" : "; add * for the rest of a name");
    bool has_code = false;
    for (size_t i = symbols.count; disassembler && i-- > 0;) { /* the first's error stands */
        Symbol *const symbol = &symbols.items[i];
        if (disassemble(&symbol->code, disassembler, symbol->function, error))
            has_code = true;
        else
            symbol->no_code = mem_strdup(error->message);
    }
    if (has_code)
        write_symbols(document, profile, &symbols);
    disassembler_close(disassembler);
    VEC_EACH (symbol, &symbols) {
        free(symbol->code.items);
        free(symbol->no_code);
    }
    free(symbols.items);
    return has_code;
}
