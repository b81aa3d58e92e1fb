#include "output/blocks.h"

static SizeT first_at_or_after(const Instructions *instructions, Addr offset)
{
    SizeT low = 0;
    for (SizeT high = instructions->count; low < high;) {
        const SizeT middle = low + (high - low) / 2;
        if (instructions->items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void instructions_add(Instructions *instructions, const Cost *cost)
{
    const Run *const run = cost->run;
    const SourceLine *const lines = run_lines(cost->run);
    SizeT at = first_at_or_after(instructions, run->offset);
    Addr offset = run->offset;
    for (UInt i = 0; i < run->count; offset += run->lengths[i++]) {
        while (at < instructions->count && instructions->items[at].offset < offset)
            at++;
        if (at == instructions->count || instructions->items[at].offset != offset) {
            ARRAY_PUSH(instructions, (Instruction){0});
            for (SizeT j = instructions->count - 1; j > at; j--)
                instructions->items[j] = instructions->items[j - 1];
            instructions->items[at] = (Instruction){offset, 0, lines[i], run->lengths[i], False};
        }
        /* A JIT may have put several here. Which came first depends on the engine. */
        instructions->items[at].length = MIN(instructions->items[at].length, run->lengths[i]);
        instructions->items[at].executions += cost->count;
        instructions->items[at].ends_block |= run->ends_block && i + 1 == run->count;
    }
}

/* An instruction that was jumped to has run more often than the one before it. */
SizeT instructions_in_block(const Instructions *instructions, SizeT first)
{
    SizeT end = first + 1;
    for (; end < instructions->count; end++) {
        const Instruction *const before = &instructions->items[end - 1];
        if (before->ends_block || before[1].offset != before->offset + before->length ||
            before[1].executions != before->executions)
            break;
    }
    return end - first;
}
