#include "engine/direct/actions.h"

#include "callstack/transfers.h"
#include "count/arcs.h"
#include "engine/direct/cpu.h"
#include "engine/direct/routines.h"

const Action *take_action(Translation *t, ActionKind kind)
{
    const Action *const action = &t->plan.actions[t->next_action];
    if (t->next_action == t->plan.action_count || action->kind != kind)
        return NULL;
    t->next_action++;
    return action;
}

void emit_store(Operand variable, UWord value)
{
    if (fits_32_bits((Long)value)) {
        mov(variable, imm((Long)value));
    } else {
        movq(SCRATCH, cache_constant(value));
        movq(variable, SCRATCH);
    }
}

/* ---- Counting ---- */

static Operand number(UInt value)
{
    static ULong numbers[MAX_BLOCK_LENGTH + 1];
    numbers[value] = value;
    const Operand in_memory = VARIABLE(numbers[value]);
    return value > SMALL_NUMBERS ? in_memory : SMALL_NUMBER(value);
}

Operand counter_of(const Run *run)
{
    return in_gs(absolute(run->counter * sizeof(ULong)));
}

static void add_without_flags(Operand counter, Operand amount)
{
    movq(SCRATCH, counter);
    paddq(SCRATCH, amount);
    movq(counter, SCRATCH);
}

static void add_to_counter(const Run *run, UInt amount, Bool keeps_flags)
{
    if (keeps_flags)
        add_without_flags(counter_of(run), number(amount));
    else if (amount == 1)
        inc(counter_of(run));
    else
        add(counter_of(run), imm(amount));
}

void emit_count(const Run *run, Bool keeps_flags)
{
    add_to_counter(run, 1, keeps_flags);
}

static Operand last_site(void)
{
    return VARIABLE(*transfer_helpers()->last_site);
}

static void count_at_site(Operand instructions)
{
    spill(R11);
    mov(R11, last_site());
    mov(R11, FIELD(R11, Site, counter_offset));
    add_without_flags(in_gs(memory(R11, 0)), instructions);
    unspill(R11);
}

void emit_additions(Translation *t, Bool keeps_flags)
{
    const Action *action = take_action(t, ACTION_COUNT_AT_SITE);
    if (action && t->through_stub)
        add_to_counter(t->through_stub->run, action->instructions, keeps_flags);
    else if (action)
        count_at_site(number(action->instructions));
    action = take_action(t, ACTION_ADVANCE_CLOCK);
    if (action)
        paddq(CLOCK, number(action->instructions));
}

void emit_repeated_count(Translation *t, const Run *run)
{
    const Operand times = STACK_SLOT; /* which is free here */
    movq(times, RCX);
    paddq(times, number(1));
    if (run)
        add_without_flags(counter_of(run), times);
    if (take_action(t, ACTION_COUNT_AT_SITE))
        count_at_site(times);
    if (take_action(t, ACTION_ADVANCE_CLOCK))
        paddq(CLOCK, times);
}

/* ---- Work ---- */

static void keep_arguments(void)
{
    const Operand registers[ARCH_KEPT_ARGUMENTS] = {RDI, RSI, RDX};
    spill(R11);
    mov(R11, VARIABLE(*transfer_helpers()->top));
    for (SizeT i = 0; i < COUNT_OF(registers); i++)
        mov(memory(R11, (Long)(offsetof(Frame, arguments) + i * sizeof(UWord))), registers[i]);
    mov(sized(memory(R11, offsetof(Frame, flags) + 1), 1), imm(FRAME_MEASURED >> 8));
    unspill(R11);
}

void emit_repeated_surcharge(Translation *t)
{
    const Action *const each_count = take_action(t, ACTION_SURCHARGE);
    if (!each_count)
        return;
    const Action *const at_end = take_action(t, ACTION_SURCHARGE);
    spill(R10);
    spill(R11);
    hold_flags();
    movq(R11, STACK_SLOT);
    imul(R11, R11, each_count->surcharge);
    add(R11, imm(at_end->surcharge));
    and_(R11, VARIABLE(*transfer_helpers()->mask));
    mov(R10, VARIABLE(*transfer_helpers()->top));
    mov(R10, FIELD(R10, Frame, node));
    add(memory(R10, NODE_SURCHARGE_AT), R11);
    release_flags();
    unspill(R11);
    unspill(R10);
}

/* ---- Transfers ---- */

/* Writes a branch that is taken if SCRATCH is from 0 to 2^48. It overwrites RCX. */
static UChar *if_not_negative(void)
{
    pextrw(RCX, SCRATCH, 3);
    return jrcxz();
}

static void count_recursion(void)
{
    spill(R11);
    mov(R11, VARIABLE(*transfer_helpers()->top));
    mov(R11, FIELD(R11, Frame, node));
    movq(SCRATCH, FIELD(R11, Node, calls));
    psubq(SCRATCH, VARIABLE(*transfer_helpers()->mask));
    movq(FIELD(R11, Node, calls), SCRATCH);
    unspill(R11);
}

static UChar *if_staying(const Function *function)
{
    const Operand target = STACK_SLOT; /* which a jump does not need */
    const Addr bias = function->object->bias;
    movq(target, RCX);
    movq(SCRATCH, cache_constant(function->span.end - 1 + bias));
    psubq(SCRATCH, target);
    psubq(target, cache_constant(function->span.start + bias));
    por(SCRATCH, target);
    return if_not_negative();
}

/* A target from the GOT may be a further stub, which leaves its own target in the site's cache. */
static Bool has_fixed_callee(const Translation *t, Addr destination)
{
    const Function *const callee = destination ? function_called_at(destination) : NULL;
    return source_is_fixed(&t->source) && callee && !callee->is_plt;
}

static void call_helper(const Translation *t, const Action *action, Addr destination)
{
    /* The site is a call's, so that is what the helper would make of it. */
    if (action->kind == ACTION_LEAVE_PLT && t->through_stub) {
        call_helper(t, &(Action){ACTION_CALL, .site = t->through_stub}, destination);
        return;
    }
    const Bool is_for_plt = action->kind == ACTION_BIND || action->kind == ACTION_LEAVE_PLT;
    PathVariant variant = fast_path_variant(is_for_plt ? NULL : action->site->caller->function);
    if (destination)
        spill(RCX);
    if (!is_for_plt && action->site->fixed_target != destination) {
        arcs_note_change(action->site);
        action->site->fixed_target = destination;
    }
    if (action->kind == ACTION_CALL && variant == PATH_PLAIN && has_fixed_callee(t, destination))
        variant = PATH_FIXED_CALL;
    else if (destination)
        emit_store(VARIABLE(cpu.target), destination);
    mov(RCX, is_for_plt ? last_site() : imm((Long)action->site));
    emit_helper(action->kind, variant, source_flags_at(&t->source, destination) != FLAGS_KILLED);
}

/* The helper ends the thread's stay in the cache, so a call must be finished first. */
static void emit_preemption(Addr from, Addr destination, Bool is_call)
{
    unspill(RCX);
    if (is_call) {
        lea(RSP, memory(RSP, -8));
        movq(memory(RSP, 0), STACK_SLOT);
    }
    if (destination)
        emit_store(VARIABLE(cpu.target), destination);
    emit_store(VARIABLE(cpu.operand), from);
    cpu_emit_service(REASON_HELPER + ACTION_PREEMPT);
}

static void preempt_if_due(Addr from, Addr destination, Bool is_call)
{
    if (destination)
        spill(RCX);
    movq(SCRATCH, VARIABLE(cpu.last_clock));
    psubq(SCRATCH, CLOCK);
    UChar *const is_early = if_not_negative();
    const Jump is_due = jmp(NULL);
    land_short(is_early);
    if (destination)
        unspill(RCX);

    cache_switch_area();
    land(is_due);
    emit_preemption(from, destination, is_call);
    cache_switch_area();
}

static void emit_transfer_action(const Translation *t, const Action *action, Addr destination,
                                 Bool is_call)
{
    switch (action->kind) {
    case ACTION_CALL:
    case ACTION_JUMP:
    case ACTION_BIND:
    case ACTION_LEAVE_PLT:
        call_helper(t, action, destination);
        break;
    case ACTION_RECURSE:
        count_recursion();
        break;
    case ACTION_STORE_SITE:
        emit_store(last_site(), (UWord)action->site);
        break;
    case ACTION_KEEP_ARGUMENTS:
        keep_arguments();
        break;
    case ACTION_PREEMPT:
        preempt_if_due(action->address, destination, is_call);
        break;
    default: /* the others come only with instructions or options that are VEX's */
        tl_assert(0);
    }
}

void emit_transfer_actions(Translation *t, Addr destination, Bool is_call)
{
    for (; t->next_action < t->plan.action_count; t->next_action++) {
        const Action *const action = &t->plan.actions[t->next_action];
        UChar *const is_staying =
            action->condition == IF_LEAVING ? if_staying(t->plan.function) : NULL;
        emit_transfer_action(t, action, destination, is_call);
        if (is_staying)
            land_short(is_staying);
    }
}
