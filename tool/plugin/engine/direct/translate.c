/* A block is the program's own instructions, with these around them:
 *
 *     cmp  [code], BYTES    if the program could change them: to the dispatcher if it has
 *     inc  gs:[COUNTER]     as early as the flags are dead; else at the end, with MMX
 *     ...
 *     paddq CLOCK, LENGTH
 *     the transfer's actions, and a link for each place that it may go
 *
 * A call is a real call and a return a real return, so that the processor predicts them, but the
 * entries that they reach put the program's return address back on the stack.
 *
 * The core delivers signals and switches threads only when it has control. So some block of every
 * loop also counts in 16 bits, and visits the dispatcher when those overflow. Where it can, it uses
 * the low bits of its run's counter, and the dispatcher carries. */
#include "engine/direct/translate.h"

#include "engine/direct/actions.h"
#include "engine/direct/copy.h"
#include "engine/direct/cpu.h"
#include "engine/direct/routines.h"
#include "options/options.h"
#include "pin/scheduler.h"

static const Decoded *last_of(const Translation *t)
{
    return source_last(&t->source);
}

static void go_to(Addr target)
{
    link_to(jmp(NULL), ENTRY_BLOCK, target);
}

/* ---- The start of a block ---- */

/* Compares all bytes, in as few pieces as stay inside the block. */
static void compare_code(Operand code, Addr start, UInt size, Jump *differs)
{
    const UInt piece = size >= 4 ? 4 : 1;
    for (UInt at = 0; at < size; at += piece, differs++) {
        const UInt offset = MIN(at, size - piece);
        Int bytes = 0;
        VG_(memcpy)(&bytes, (const UChar *)start + offset, piece);
        Operand part = sized(code, piece);
        part.value += offset;
        cmp(part, imm(bytes));
        *differs = jcc(IF_NOT_EQUAL, NULL);
    }
    *differs = NULL;
}

static void emit_code_check(const SourceBlock *source)
{
    const Addr start = source->addresses[0];
    const Addr end = source->addresses[source->count];
    const Bool keeps_flags = source_flags_before(source, 0) != FLAGS_KILLED;
    const Bool is_far = !fits_32_bits((Long)end);
    if (keeps_flags)
        hold_flags();
    if (is_far) {
        spill(R11);
        mov(R11, imm((Long)start));
    }
    Jump differs[MAX_BLOCK_LENGTH * MAX_INSTRUCTION_LENGTH / 4 + 2];
    compare_code(is_far ? memory(R11, 0) : absolute(start), start, (UInt)(end - start), differs);

    /* Both ways on undo the same. */
    for (UInt is_stale = 0; is_stale <= 1; is_stale++) {
        for (const Jump *jump = differs; is_stale && *jump; jump++)
            land(*jump);
        if (keeps_flags)
            release_flags();
        if (is_far)
            unspill(R11);
        if (is_stale)
            link_exit(EXIT_STALE, start);
        cache_switch_area();
    }
}

/* A call or an indirect jump leaves this to its target, where the flags are usually dead. */
static Bool must_poll(const Translation *t)
{
    const InstructionKind kind = last_of(t)->kind;
    if (kind == KIND_RETURN) /* to an address that it has just pushed */
        return t->source.count > 1 && last_of(t)[-1].is_push;
    if (kind >= KIND_BRANCH && kind <= KIND_JUMP && last_of(t)->immediate < 0)
        return True;
    return t->is_entered && !(t->plan.function && t->plan.function->is_plt);
}

/* Adds SCRATCH to a counter of its own, and polls at 2^16, with no effect on the flags. */
static void poll_without_flags(Addr next)
{
    const Operand counter = cache_constant(0);
    paddq(SCRATCH, counter);
    movq(counter, SCRATCH);
    spill(RCX);
    pextrw(RCX, SCRATCH, 1);
    UChar *const has_not_overflowed = jrcxz();
    mov(counter, imm(0));
    unspill(RCX);
    link_to(jmp(NULL), EXIT_POLL, next)->counter = OWN_COUNTER;
    land_short(has_not_overflowed);
    unspill(RCX);
}

/* Returns whether it has counted the run as well. */
static Bool emit_poll(const Translation *t, const Run *run, Bool may_increment)
{
    const Addr start = t->source.addresses[0];
    if (may_increment) {
        inc(sized(run ? counter_of(run) : cache_constant(0), 2));
        link_to(jcc(IF_EQUAL, NULL), EXIT_POLL, start)->counter = run ? run->counter : OWN_COUNTER;
        return run != NULL;
    }
    movq(SCRATCH, SMALL_NUMBER(1));
    poll_without_flags(start);
    return False;
}

/* ---- Runs ---- */

/* The first instruction before which INC does no harm; or `end`. */
static UInt place_for_increment(const SourceBlock *source, UInt first, UInt end)
{
    if (source_flags_before(source, first) >= FLAGS_ONLY_CARRY_PASSES)
        return first;
    while (++first < end && source->instructions[first].flags < FLAGS_ONLY_CARRY_PASSES)
        continue;
    return first;
}

/* Writes the instructions from `first` up to `end`, which the plan's last step has closed a run of,
 * bar a transfer. Returns the mark for that. */
static Mark emit_run(Translation *t, UInt first, UInt end)
{
    const SourceBlock *const source = &t->source;
    t->next_action = 0;
    const Action *const count = take_action(t, ACTION_COUNT);
    Mark mark = {.run = count ? count->run : NULL};
    const UInt copied_end = end - (source->instructions[end - 1].kind >= KIND_BRANCH);

    /* A fault could not tell whether skipped code has been charged to its site. */
    const Run *const early = mark.run && mark.run->kind == RUN_CODE ? mark.run : NULL;
    const UInt increment_at = place_for_increment(source, first, end);
    if (first == 0 && must_poll(t))
        mark.is_counted = emit_poll(t, early, increment_at == 0);
    if (early && !mark.is_counted && increment_at < end) {
        copy_instructions(source, first, increment_at, mark);
        emit_count(early, False);
        mark.is_counted = True;
        first = increment_at;
    }
    copy_instructions(source, first, copied_end, mark);
    if (mark.run && !mark.is_counted)
        emit_count(mark.run, True);
    emit_additions(t, True);
    mark.is_counted = mark.is_clocked = True;
    return mark;
}

static void emit_repeat(Translation *t, Addr next)
{
    t->next_action = 0;
    const Action *const count = take_action(t, ACTION_COUNT);
    const Mark mark = {.run = count ? count->run : NULL, .is_repeating = True};
    emit_repeated_count(t, mark.run);
    copy_instructions(&t->source, 0, 1, mark);
    emit_repeated_surcharge(t);
    emit_transfer_actions(t, next, False);

    /* 32 repetitions take about as long as one round of a loop. */
    movq(SCRATCH, STACK_SLOT);
    psrlq(SCRATCH, 5);
    poll_without_flags(next);
    go_to(next);
}

/* ---- Transfers ---- */

static void plan_the_end(Translation *t, BlockEnd end, Addr target)
{
    Bool has_pushed = False;
    for (UInt i = 0; i < t->source.count; i++)
        has_pushed |= t->source.instructions[i].is_push;
    if (plan_is_needed())
        plan_end(&t->plan, end, target, has_pushed);
    t->next_action = 0;
}

/* Writes the last instruction as a jump that is taken where that is not. */
static Jump jump_if_not_taken(const Decoded *branch)
{
    if (branch->kind == KIND_BRANCH)
        return jcc((branch->opcode & 15) ^ 1, NULL);
    put(branch->opcode | JUMP_SIZE << 8, 2); /* over the next jump */
    return jmp(NULL);
}

static void emit_branch(Translation *t)
{
    const Decoded *const branch = last_of(t);
    const Addr target = source_target(&t->source);
    const Addr next = t->source.addresses[t->source.count];
    const Bool is_plain = branch->kind == KIND_BRANCH && t->next_action == t->plan.action_count;
    if (!is_plain) {
        const Jump not_taken = jump_if_not_taken(branch);
        emit_transfer_actions(t, target, False);
        go_to(target);
        land(not_taken);
    }
    plan_the_end(t, END_JUMP, next);
    if (is_plain && t->plan.action_count == 0) {
        link_branch(branch->opcode & 15, target, next);
        return;
    }
    if (is_plain)
        link_to(jcc(branch->opcode & 15, NULL), ENTRY_BLOCK, target);
    emit_transfer_actions(t, next, False);
    go_to(next);
}

static void load_indirect_target(const SourceBlock *source, Mark mark)
{
    spill(RCX);
    copy_indirect_target(source, mark);
    mov(VARIABLE(cpu.target), RCX);
}

static void emit_indirect_jump(Translation *t, Mark mark)
{
    load_indirect_target(&t->source, mark);
    const Bool keeps_target = !options.follow_calls && !scheduler_may_preempt();
    emit_transfer_actions(t, 0, False);
    emit_indirect_lookup(ENTRY_INDIRECT_JUMP, keeps_target ? RCX : VARIABLE(cpu.target));
    jmp_via(RCX);
}

static void emit_return_entry(Entry *entry)
{
    entry->code = here;
    emit_return_check(entry->address);
    movq(memory(RSP, -8), STACK_SLOT);
}

/* The site of the block's call, if that is to open a frame, at once or after a PLT stub. */
static Site *site_of_frame(const Translation *t)
{
    const Action *const action = &t->plan.actions[t->next_action];
    const Bool opens_frame = options.follow_calls && t->next_action < t->plan.action_count &&
                             (action->kind == ACTION_CALL || action->kind == ACTION_STORE_SITE);
    return opens_frame ? action->site : NULL;
}

/* The target of a transfer through the slot, or 0 if it may change. The block is dropped if the
 * slot's protection does. */
static Addr depend_on(Translation *t, Slot slot)
{
    t->depends_on.end = MAX(t->depends_on.end, slot.end);
    return slot.target;
}

/* The PLT stub that the block calls, if nothing can come between the two; else NULL. */
static const SourceBlock *find_stub(const Translation *t, Addr callee)
{
    static SourceBlock stub;
    if (t->plan.action_count != t->next_action + 1 ||
        t->plan.actions[t->next_action].kind != ACTION_STORE_SITE ||
        !span_holds(t->source.fixed, callee) || !function_at(callee)->is_plt ||
        scheduler_may_preempt() || fast_path_variant(t->plan.function) != PATH_PLAIN)
        return NULL;
    source_read(&stub, callee);
    return source_only_jumps(&stub) && source_slot(&stub).end ? &stub : NULL;
}

/* Writes the counts of a stub that the call passes over, and leaves its other actions to come. */
static void emit_stub_counts(Translation *t, const SourceBlock *stub, Addr callee, Mark mark)
{
    /* It does not count if the call faults. */
    recovery_mark(t->source.addresses[t->source.count - 1], mark);
    movq(memory(RSP, -8), STACK_SLOT);
    t->through_stub = t->plan.actions[t->next_action].site;
    if (!options.follow_calls)
        emit_transfer_actions(t, stub->addresses[0], True);

    plan_begin(&t->plan);
    for (UInt i = 0; i < stub->count; i++)
        plan_instruction(&t->plan, stub->addresses[i], stub->instructions[i].length);
    plan_end(&t->plan, END_JUMP, 0, False);
    t->next_action = 0;
    const Bool keeps_flags = source_flags_at(&t->source, callee) != FLAGS_KILLED;
    emit_count(take_action(t, ACTION_COUNT)->run, keeps_flags);
    emit_additions(t, keeps_flags);
}

/* Blocks that overlap share one real call, since a return goes to one place, and would be
 * mispredicted after any other call. */
static void emit_call(Translation *t, Addr callee, Mark mark)
{
    const Addr next = t->source.addresses[t->source.count];
    Site *const site = site_of_frame(t);
    movq(STACK_SLOT, cache_constant(next));
    const SourceBlock *const stub = find_stub(t, callee);
    const SourceBlock *const leaving = stub ? stub : &t->source;
    if (stub || !callee)
        callee = depend_on(t, source_slot(leaving));
    if (stub)
        emit_stub_counts(t, stub, callee, mark);
    Entry *entry = cache_find(ENTRY_RETURN, next);
    const UChar *const shared = entry && entry->callee == callee ? entry->call : NULL;
    if (!shared)
        entry = cache_add(ENTRY_RETURN, next);
    if (!callee) {
        load_indirect_target(leaving, mark);
        mark.spilled = RCX.base;
    }

    /* If the stack has overflowed, the first use of the slot faults. That must be in this block's
     * own code, and before the thread can be preempted. */
    const Bool keeps_target = t->next_action == t->plan.action_count;
    const ActionKind action = t->plan.actions[t->next_action].kind;
    const Bool calls_routine = !keeps_target && (action == ACTION_CALL || stub);
    if (calls_routine)
        mark.spilled = RCX.base;
    recovery_mark(t->source.addresses[t->source.count - 1], mark);
    const Bool recurses = !keeps_target && action == ACTION_RECURSE;
    if (!calls_routine && (shared || recurses || scheduler_may_preempt()))
        movq(memory(RSP, -8), STACK_SLOT);
    emit_transfer_actions(t, callee, True);
    if (!callee)
        emit_indirect_lookup(ENTRY_INDIRECT_CALL, keeps_target ? RCX : VARIABLE(cpu.target));
    if (shared) {
        jmp(shared);
    } else {
        entry->call = here;
        entry->callee = callee;
        emit_expect_return(entry, site != NULL);
        if (callee)
            link_to(call(NULL), ENTRY_CALL, callee);
        else
            call_via(RCX);
        emit_return_entry(entry);
        go_to(next);
    }
    if (site)
        site->return_code = (UInt)(Addr)entry->code;
}

static void emit_ret(Translation *t, Mark mark)
{
    const Int popped = last_of(t)->immediate;
    recovery_mark(t->source.addresses[t->source.count - 1], mark);
    movq(STACK_SLOT, memory(RSP, popped));
    if (popped) {
        movq(SCRATCH, memory(RSP, 0));
        movq(memory(RSP, popped), SCRATCH);
        lea(RSP, memory(RSP, popped));
    }
    const Action *const action = take_action(t, ACTION_RETURN);
    if (action && action->condition == IF_LEAVING_OR_POPPING)
        emit_recursive_return(t->plan.function);
    if (action)
        emit_store(VARIABLE(cpu.operand), action->address);
    emit_return(action ? t->plan.function : NULL);
}

/* ---- Blocks ---- */

static void plan_the_branch(Translation *t, Addr target, Addr otherwise)
{
    if (plan_is_needed())
        plan_branch(&t->plan, target, otherwise);
}

/* Writes the last run, which starts at `first`, and what follows it. */
static void emit_end(Translation *t, UInt first)
{
    const UInt count = t->source.count;
    const Addr next = t->source.addresses[count];
    const InstructionKind kind = last_of(t)->kind;
    const Addr target = kind <= KIND_STORE_MXCSR ? next
                        : kind <= KIND_CALL      ? source_target(&t->source)
                                                 : 0;
    switch (kind) {
    case KIND_REPEAT:
        plan_the_branch(t, next, t->source.addresses[0]);
        emit_repeat(t, next);
        break;
    case KIND_BRANCH:
    case KIND_LOOP:
        plan_the_branch(t, target, next);
        emit_run(t, first, count);
        emit_branch(t);
        break;
    case KIND_CALL:
    case KIND_INDIRECT_CALL:
        plan_the_end(t, END_CALL, target);
        emit_call(t, target, emit_run(t, first, count));
        break;
    case KIND_INDIRECT_JUMP:
        plan_the_end(t, END_JUMP, 0);
        emit_indirect_jump(t, emit_run(t, first, count));
        break;
    case KIND_RETURN:
        plan_the_end(t, END_RETURN, 0);
        emit_ret(t, emit_run(t, first, count));
        break;
    default:
        plan_the_end(t, END_JUMP, target);
        emit_run(t, first, count);
        emit_transfer_actions(t, target, False);
        go_to(target);
    }
}

static void emit_block(Translation *t)
{
    const SourceBlock *const source = &t->source;
    if (!source_is_fixed(source))
        emit_code_check(source);
    /* The dispatcher does what ACTION_YIELD_IF_DUE asks, since only a helper can make it due. */
    plan_begin(&t->plan);
    t->plan.action_count = 0;
    UInt first = 0;
    for (UInt i = 0; i < source->count && plan_is_needed(); i++) {
        plan_instruction(&t->plan, source->addresses[i], source->instructions[i].length);
        if (t->plan.action_count > 0) {
            t->next_action = 0;
            if (i > first)
                emit_run(t, first, i);
            emit_transfer_actions(t, source->addresses[i], False);
            first = i;
        }
    }
    emit_end(t, first);
}

static Entry *translate_block(Addr address, Bool is_entered)
{
    static Translation t;
    source_read(&t.source, address);
    Entry *const block = cache_add(ENTRY_BLOCK, address);
    t.is_entered = block->is_entered |= is_entered;
    t.depends_on = t.source.fixed;
    t.through_stub = NULL;
    /* Otherwise a count comes before the first link. */
    if (!options.instrumenting)
        put(0x0000441f0f, JUMP_SIZE); /* nop */
    if (t.source.count == 0)
        link_exit(EXIT_TO_VEX, address);
    else
        emit_block(&t);
    cache_watch(block, MAX((UInt)(t.source.addresses[t.source.count] - address), 1), t.depends_on);
    return block;
}

Entry *translate(LinkKind kind, Addr address)
{
    if (kind == ENTRY_BLOCK)
        return translate_block(address, False);
    Entry *const entry = cache_add(kind, address);
    if (kind == ENTRY_RETURN)
        emit_return_entry(entry);
    if (kind == ENTRY_INDIRECT_JUMP || kind == ENTRY_INDIRECT_CALL)
        emit_indirect_check(kind, address);
    if (kind == ENTRY_CALL || kind == ENTRY_INDIRECT_CALL)
        movq(memory(RSP, 0), STACK_SLOT);

    /* A return that comes here had no call of ours, so it too may close a loop. */
    Entry *const block = cache_find(ENTRY_BLOCK, address);
    if (block && !block->is_entered)
        cache_drop(block);
    if (block && block->code)
        go_to(address);
    else
        translate_block(address, True);
    return entry;
}
