#include "output/blocks.h"

void instructions_add(Instructions *instructions, const Cost *cost)
{
    const Run *const run = cost->run;
    const SourceLine *const lines = run_lines(cost->run);
    SizeT at;
    BINARY_SEARCH(at, instructions->count, instructions->items[at].offset < run->offset);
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
        instructions->items[at].ends_block |= run_ends_block(run) && i + 1 == run->count;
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
