#include "render/code_table.h"

#include "base/escape.h"
#include "base/number.h"
#include "render/change_table.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CONTEXT = 2, MOST_INSTRUCTIONS = 24 };

Table *code_table_new(const char *first, const char *second)
{
    Table *const table = table_new();
    table_column(table, first, NULL, COLUMN_NUMBER);
    table_column(table, second, NULL, COLUMN_NUMBER);
    table_column(table, "Address", NULL, COLUMN_NUMBER);
    table_column(table, "Instruction", NULL, COLUMN_CODE);
    return table;
}

void code_table_remark(Table *table, const char *text)
{
    for (int i = 0; i < 3; i++)
        table_blank(table);
    table_text(table, text);
    table_tone(table, TONE_DIM);
}

char *code_line_heading(const char *file, uint32_t line, const char *inlined, const char *text)
{
    enum { INLINED_WIDTH = 40 };
    char *const name = inlined ? text_shorten_name(inlined, INLINED_WIDTH) : NULL;
    char *const heading =
        mem_printf("%s:%" PRIu32 "%s%s%s%s", basename(file), line, name ? " in " : "",
                   name ? name : "", text ? ": " : "", text ? text : "");
    free(name);
    return heading;
}

static Tone tone_of(const Change *change)
{
    return change_delta(change) > 0 ? TONE_BAD : change_delta(change) < 0 ? TONE_GOOD : TONE_PLAIN;
}

static void add_delta(Table *table, const Change *change)
{
    if (change_delta(change))
        table_delta(table, change_delta(change));
    else
        table_blank(table);
    table_tone(table, tone_of(change));
}

static void add_instruction(Table *table, const InstructionChange *instruction)
{
    const Change *const change = &instruction->change;
    const bool is_paired = change->on[SIDE_BASE] && change->on[SIDE_CANDIDATE];
    add_delta(table, change);
    if (is_paired && change_delta(change))
        table_printf(table, "%s → %s", number_count((uint64_t)change->cost[SIDE_BASE]).text,
                     number_count((uint64_t)change->cost[SIDE_CANDIDATE]).text);
    else
        table_count(table, (uint64_t)change->cost[change_shown_side(change)]);
    table_printf(table, "%" PRIx64, instruction->address);
    table_tone(table, TONE_DIM);
    table_printf(table, "%c %s",
                 is_paired               ? ' '
                 : change->on[SIDE_BASE] ? '-'
                                         : '+',
                 instruction->text);
    table_tone(table, is_paired ? TONE_PLAIN : tone_of(change));
}

static bool is_near_change(const BlockChange *block, size_t index)
{
    for (size_t i = index > CONTEXT ? index - CONTEXT : 0;
         i <= index + CONTEXT && i < block->instructions.count; i++)
        if (change_delta(&block->instructions.items[i].change))
            return true;
    return false;
}

static void add_instructions(Table *table, const BlockChange *block)
{
    char *above = NULL; /* the heading in force */
    size_t shown = 0, skipped = 0;
    for (size_t i = 0; i < block->instructions.count; i++) {
        if (shown == MOST_INSTRUCTIONS || !is_near_change(block, i)) {
            skipped++;
            continue;
        }
        if (skipped)
            code_table_remark(table, "  …");
        const Change *const change = &block->instructions.items[i].change;
        const uint32_t line = change->line[change_shown_side(change)];
        char *const heading = code_line_heading(change->file, line, change->inlined, change->text);
        if (line && (!above || strcmp(heading, above) != 0))
            code_table_remark(table, heading);
        add_instruction(table, &block->instructions.items[i]);
        free(above);
        above = heading;
        shown++;
        skipped = 0;
    }
    if (skipped)
        code_table_remark(table, "  …");
    free(above);
}

static void add_block(Table *table, const BlockChange *block)
{
    const Change *const change = &block->change;
    add_delta(table, change);
    table_blank(table);
    table_printf(table, "%" PRIx64, block->address[change_shown_side(change)]);
    table_tone(table, TONE_STRONG);
    if (change->on[SIDE_BASE] && change->on[SIDE_CANDIDATE])
        table_printf(table, "Block, was %" PRIx64, block->address[SIDE_BASE]);
    else
        table_printf(table, "Block, %s", change_status(change));
    table_tone(table, TONE_STRONG);
    add_instructions(table, block);
}

Table *block_changes_table(const BlockChanges *blocks, size_t limit)
{
    Table *const table = code_table_new("Delta", "Runs");
    const size_t shown = rows_shown(blocks->count, limit);
    for (size_t i = 0; i < shown; i++) {
        if (i)
            code_table_remark(table, "");
        add_block(table, &blocks->items[i]);
    }
    if (shown == blocks->count)
        return table;
    Change rest = {0};
    for (size_t i = shown; i < blocks->count; i++)
        for (Side side = 0; side < SIDES; side++)
            change_add_cost(&rest, side, blocks->items[i].change.cost[side]);
    code_table_remark(table, "");
    add_delta(table, &rest);
    table_blank(table);
    table_blank(table);
    table_more(table, blocks->count - shown);
    return table;
}

static json_t *address_json(bool known, uint64_t address)
{
    return known ? json_sprintf("0x%" PRIx64, address) : json_null();
}

static json_t *block_json(const BlockChange *block)
{
    json_t *const instructions = json_array();
    VEC_EACH (instruction, &block->instructions) {
        json_t *const row = change_json(&instruction->change);
        json_object_set_new(row, "address", address_json(true, instruction->address));
        json_object_set_new(row, "instruction", escape_json(instruction->text));
        json_array_append_new(instructions, row);
    }
    const Change *const change = &block->change;
    json_t *const row = costs_json(change->cost[SIDE_BASE], change->cost[SIDE_CANDIDATE]);
    json_object_set_new(row, "status", json_string(change_status(change)));
    json_object_set_new(row, "base_address",
                        address_json(change->on[SIDE_BASE], block->address[SIDE_BASE]));
    json_object_set_new(row, "candidate_address",
                        address_json(change->on[SIDE_CANDIDATE], block->address[SIDE_CANDIDATE]));
    json_object_set_new(row, "instructions", instructions);
    return row;
}

json_t *block_changes_json(const BlockChanges *blocks, size_t limit)
{
    json_t *const rows = json_array();
    for (size_t i = 0; i < rows_shown(blocks->count, limit); i++)
        json_array_append_new(rows, block_json(&blocks->items[i]));
    return rows;
}
