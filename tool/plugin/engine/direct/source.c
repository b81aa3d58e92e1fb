#include "engine/direct/source.h"

#include "util/client.h"
#include "util/private_core.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_options.h>

/* NULL unless code can be read and run there, and is not one of the core's redirections. */
static const NSegment *segment_for(Addr address)
{
    const NSegment *const segment = VG_(am_find_nsegment)(address);
    const Bool is_code =
        segment && (segment->kind & (SkAnonC | SkFileC | SkShmC)) && segment->hasR && segment->hasX;
    return is_code && !core_redirects(address) ? segment : NULL;
}

static Decoded decode_before(Addr address, Addr end)
{
    return decode((const UChar *)address, end - address);
}

Bool source_is_system_call(Addr address)
{
    UChar code[2] = {0};
    copy_from_client(code, address, sizeof code);
    return code[0] == 0x0f && code[1] == 0x05;
}

static Bool goes_straight_on(const Decoded *instruction)
{
    return instruction->kind == KIND_PLAIN || instruction->kind == KIND_STORE_MXCSR;
}

void source_read(SourceBlock *block, Addr address)
{
    const NSegment *const segment = segment_for(address);
    block->count = 0;
    block->addresses[0] = address;
    block->fixed = (Span){0, 0};
    if (!segment)
        return;
    if (segment->kind == SkFileC && !segment->hasW && !core_checks_all_code())
        block->fixed = (Span){segment->start, segment->end + 1};

    while (block->count < (UInt)VG_(clo_vex_control).guest_max_insns) {
        const Decoded instruction = decode_before(address, segment->end + 1);
        /* What a client request counts, and the time that RDTSC reads, depend on where their block
         * starts. So VEX gets the whole of it, cut as it would cut it. */
        if (instruction.kind == KIND_FOR_VEX && !source_is_system_call(address))
            block->count = 0;
        if (instruction.kind == KIND_FOR_VEX || (instruction.kind == KIND_REPEAT && block->count))
            return;
        address += instruction.length;
        block->instructions[block->count++] = instruction;
        block->addresses[block->count] = address;
        if (!goes_straight_on(&instruction))
            return;
    }
}

Bool source_is_direct(Addr address)
{
    SourceBlock block;
    source_read(&block, address);
    return block.count > 0;
}

Slot source_slot(const SourceBlock *block)
{
    const Decoded *const last = source_last(block);
    if (!source_is_fixed(block) || !last->is_rip_relative || last->uses_fs)
        return (Slot){0};
    const Addr slot = operand_address(block->addresses[block->count - 1], last);
    const NSegment *const code = VG_(am_find_nsegment)(block->fixed.start);
    const NSegment *const data = VG_(am_find_nsegment)(slot);
    if (!data || data->kind != SkFileC || data->dev != code->dev || data->ino != code->ino ||
        !data->hasR || slot < code->start || slot % sizeof(Addr))
        return (Slot){0};
    Slot found = {.end = VG_PGROUNDUP(slot + sizeof(Addr))};
    if (!data->hasW)
        copy_from_client(&found.target, slot, sizeof found.target);
    return found;
}

Bool source_only_jumps(const SourceBlock *block)
{
    static const UChar endbr64[] = {0xf3, 0x0f, 0x1e, 0xfa};
    const UInt first = block->count == 2 && block->instructions[0].length == sizeof endbr64 &&
                       VG_(memcmp)((const void *)block->addresses[0], endbr64, sizeof endbr64) == 0;
    return block->count == first + 1 && block->instructions[first].kind == KIND_INDIRECT_JUMP;
}

static Bool is_direct_transfer(const Decoded *instruction)
{
    return instruction->kind == KIND_JUMP || instruction->kind == KIND_CALL;
}

/* The effect of one stretch of code, which reads no flag, and then another. */
static FlagsUse followed_by(FlagsUse first, FlagsUse second)
{
    return first == FLAGS_ONLY_CARRY_PASSES && second != FLAGS_KILLED ? first : second;
}

static Bool is_final(FlagsUse use)
{
    return use == FLAGS_READ || use == FLAGS_KILLED;
}

FlagsUse source_flags_at(const SourceBlock *block, Addr address)
{
    enum { LOOK_AHEAD = 16 }; /* instructions, enough for a function's prologue */
    FlagsUse use = FLAGS_PASS;
    for (UInt i = 0; i < LOOK_AHEAD && span_holds(block->fixed, address); i++) {
        const Decoded instruction = decode_before(address, block->fixed.end);
        if (!goes_straight_on(&instruction) && !is_direct_transfer(&instruction))
            break;
        use = followed_by(use, instruction.flags);
        if (is_final(instruction.flags))
            return use;
        address +=
            instruction.length + (goes_straight_on(&instruction) ? 0 : instruction.immediate);
    }
    return followed_by(use, FLAGS_READ);
}

FlagsUse source_flags_before(const SourceBlock *block, UInt index)
{
    FlagsUse use = FLAGS_PASS;
    for (UInt i = index; i < block->count; i++) {
        use = followed_by(use, block->instructions[i].flags);
        if (is_final(block->instructions[i].flags))
            return use;
    }
    const Decoded *const last = source_last(block);
    if (!is_direct_transfer(last) && !goes_straight_on(last))
        return followed_by(use, FLAGS_READ);
    const Addr next = block->addresses[block->count];
    return followed_by(
        use, source_flags_at(block, goes_straight_on(last) ? next : source_target(block)));
}
