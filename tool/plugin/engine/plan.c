/* Instructions gather into a run until control may go elsewhere or the function changes. Each run
 * is counted after it has executed, which keeps the instructions of a block that faults out of the
 * total. Then comes the transfer, if control leaves the function.
 *
 * Functions are told apart by address, not by instruction: a jump or a fall into another function
 * is a tail call, and a call that stays inside its function is no call. */
#include "engine/plan.h"

#include "callstack/work.h"
#include "count/arcs.h"
#include "count/threads.h"
#include "options/options.h"
#include "options/patterns.h"
#include "pin/scheduler.h"
#include "util/arch.h"

static void add(Plan *plan, Action action)
{
    tl_assert(plan->action_count < MAX_ACTIONS);
    plan->actions[plan->action_count++] = action;
}

static Addr offset_of(const Plan *plan, Addr address)
{
    return address - plan->function->object->bias;
}

/* ---- Counting ---- */

static void count(Plan *plan, Run *run, Condition condition)
{
    const Bool is_skipped = run->kind == RUN_SKIPPED;
    if (options.split_context || (is_skipped && (patterns_triggers() & TRIGGER_SKIP))) {
        add(plan, (Action){ACTION_CHARGE, condition, .run = run});
        return;
    }
    add(plan, (Action){ACTION_COUNT, condition, .run = run});
    if (is_skipped)
        add(plan, (Action){ACTION_COUNT_AT_SITE, .instructions = run->count});
}

static RepeatSurcharge repeat_surcharge(const Plan *plan)
{
    return work_of_repeat(plan->function, plan->current, plan->next);
}

static void surcharge(Plan *plan, Int amount, Condition condition)
{
    if (amount != 0)
        add(plan, (Action){ACTION_SURCHARGE, condition, .surcharge = amount});
}

static void close_run(Plan *plan, RunEnd end)
{
    if (plan->count == 0)
        return;
    if (plan->function) {
        const Bool is_skipped = function_is_skipped(plan->function);
        plan->last_run = run_of_code(is_skipped ? RUN_SKIPPED : RUN_CODE, plan->function,
                                     offset_of(plan, plan->start), plan->lengths, plan->count, end);
        count(plan, plan->last_run, ALWAYS);
    }
    if (threads_have_clocks())
        add(plan, (Action){ACTION_ADVANCE_CLOCK, .instructions = plan->count});
    surcharge(plan, repeat_surcharge(plan).each_count, ALWAYS);
    plan->count = 0;
}

static Bool stays_inside(const Plan *plan, Addr target)
{
    return function_spans(plan->function, target) || function_at(target) == plan->function;
}

/* Whether --collect-jumps counts a jump from the current instruction. */
static Bool is_counted_jump(const Plan *plan, Addr target)
{
    return options.collect_jumps && !plan->function->is_plt && stays_inside(plan, target);
}

static void count_jump(Plan *plan, RunKind kind, Addr target, Condition condition)
{
    Run *const run = run_of_position(kind, plan->function, offset_of(plan, plan->current),
                                     offset_of(plan, target));
    count(plan, run, condition);
}

/* ---- Transfers ---- */

static Site *current_site(const Plan *plan, Bool is_call)
{
    Site *const site = site_at(&plan->function->plain, offset_of(plan, plan->current));
    site_cache_target(site, NO_TARGET); /* the instruction may have been rewritten */
    site->is_call = is_call;
    if (site->return_to != plan->next) {
        arcs_note_change(site);
        site->return_code = 0;
    }
    site->return_to = plan->next;
    return site;
}

/* `kind` is ACTION_CALL or ACTION_JUMP, and `callee` is NULL if it is not known yet.
 *
 * A PLT stub gets no frame: its cost goes to the stored site, from which the transfer is finished
 * when the stub leaves. A flat profile stores the site wherever a stub may follow. A store that was
 * not needed does no harm, so it has no condition. */
static void leave_function(Plan *plan, ActionKind kind, const Function *callee, Condition condition)
{
    const Bool is_call = kind == ACTION_CALL;
    if (callee ? callee->is_plt : !options.follow_calls)
        add(plan, (Action){ACTION_STORE_SITE, .site = current_site(plan, is_call)});
    else if (options.follow_calls)
        add(plan, (Action){kind, condition, .site = current_site(plan, is_call)});
}

static void jump_to(Plan *plan, Addr target, Condition condition)
{
    if (stays_inside(plan, target))
        return;
    const Function *const callee = function_at(target);
    if (!(plan->function->is_plt && callee && callee->is_plt))
        leave_function(plan, ACTION_JUMP, callee, condition);
}

static void jump_indirectly(Plan *plan, Bool has_stored)
{
    if (plan->function->is_plt) {
        /* Of a PLT's stubs, only the one that leads to the lazy binder pushes something. */
        if (options.follow_calls)
            add(plan, (Action){.kind = has_stored ? ACTION_BIND : ACTION_LEAVE_PLT});
        return;
    }
    if (options.collect_jumps)
        add(plan, (Action){ACTION_CHARGE_JUMP, .site = current_site(plan, False)});

    /* Most indirect jumps are a switch, which stays inside and needs no helper. */
    leave_function(plan, ACTION_JUMP, NULL, IF_LEAVING);
}

/* Direct recursion is counted without a frame, unless the depth decides who is charged. */
static Bool is_plain_recursion(const Plan *plan, Addr target)
{
    const Function *const function = plan->function;
    return function && options.follow_calls && !options.split_context &&
           !function_is_skipped(function) && function_spans(function, target) &&
           offset_of(plan, target) == function->span.start;
}

static void recurse(Plan *plan)
{
    /* Generated code cannot compare a goroutine's stack pointer with a frame's. */
    plan->function->recurses = !plan->function->object->elf.is_go;
    current_site(plan, True); /* a snapshot needs it, and must make no run */
    if (options.record == RECORD_STACKS)
        add(plan, (Action){.kind = ACTION_RECURSE});
}

/* A call to the next instruction reads the program counter; one into the middle of its own
 * function is a retpoline. Neither will return, so neither gets an action. */
static void call_to(Plan *plan, Addr target)
{
    if (is_plain_recursion(plan, target))
        recurse(plan);
    else if (!function_spans(plan->function, target))
        leave_function(plan, ACTION_CALL, function_called_at(target), ALWAYS);
    else if (offset_of(plan, target) == plan->function->span.start)
        leave_function(plan, ACTION_CALL, plan->function, ALWAYS);
}

static void transfer_at_end(Plan *plan, BlockEnd end, Addr target, Bool has_stored)
{
    if (end == END_RETURN && options.follow_calls) {
        const Condition condition = plan->function->recurses ? IF_LEAVING_OR_POPPING : ALWAYS;
        add(plan, (Action){ACTION_RETURN, condition, .address = plan->current});
    } else if (end == END_CALL && !target) {
        leave_function(plan, ACTION_CALL, NULL, ALWAYS);
    } else if (end == END_CALL) {
        call_to(plan, target);
    } else if (end == END_JUMP && !target) {
        jump_indirectly(plan, has_stored);
    } else if (end == END_JUMP) {
        if (!plan->has_branched && target != plan->next && is_counted_jump(plan, target))
            count_jump(plan, RUN_JUMP, target, ALWAYS);
        jump_to(plan, target, ALWAYS);
    }
}

/* A thread is preempted only after a jump or a call to an address no higher than its own. Every
 * loop has one, and unlike the end of a block, it is the same place in any engine. */
static void preempt_if_backward(Plan *plan, Addr target, Condition condition)
{
    if (scheduler_may_preempt() && target <= plan->current &&
        !(target == plan->current && arch_repeats(plan->next)))
        add(plan, (Action){ACTION_PREEMPT, condition, .address = plan->current});
}

/* ---- The steps ---- */

Bool plan_is_needed(void)
{
    return options.instrumenting || options.levers;
}

void plan_begin(Plan *plan)
{
    *plan = (Plan){0};
    if (scheduler_may_preempt())
        add(plan, (Action){.kind = ACTION_YIELD_IF_DUE});
}

Bool plan_instruction(Plan *plan, Addr address, UInt length)
{
    plan->action_count = 0;
    if (address != plan->next || plan->count == MAX_RUN_LENGTH)
        close_run(plan, address != plan->next ? RUN_MAY_JUMP : RUN_GOES_ON);
    if (options.instrumenting && !(plan->function && function_spans(plan->function, address))) {
        Function *const function = function_at(address);
        if (plan->function && function != plan->function) {
            close_run(plan, RUN_MAY_JUMP);
            jump_to(plan, address, ALWAYS);
        }
        plan->function = function;
    }
    if (plan->function && offset_of(plan, address) == plan->function->span.start &&
        plan->function->role.function)
        add(plan, (Action){.kind = ACTION_KEEP_ARGUMENTS});
    if (plan->count == 0)
        plan->start = address;
    plan->lengths[plan->count++] = (UChar)length;
    plan->current = address;
    plan->next = address + length;
    plan->has_branched = False;
    return plan->count == 1 && plan->function;
}

static void follow_branch(Plan *plan, Addr target, Addr otherwise)
{
    plan->has_branched = True;

    /* An instruction that repeats itself, as with a `rep` prefix, is no jump. */
    const Bool is_inverted = target == plan->next;
    const Addr jumps_to = is_inverted ? otherwise : target;
    if (jumps_to != plan->current && is_counted_jump(plan, jumps_to)) {
        count_jump(plan, RUN_BRANCH, jumps_to, ALWAYS);
        count_jump(plan, RUN_TAKEN, jumps_to, is_inverted ? IF_EXIT_NOT_TAKEN : IF_EXIT_TAKEN);
    }
    jump_to(plan, target, IF_EXIT_TAKEN);
}

void plan_branch(Plan *plan, Addr target, Addr otherwise)
{
    plan->action_count = 0;
    close_run(plan, RUN_MAY_JUMP);
    if (target == plan->next)
        surcharge(plan, repeat_surcharge(plan).at_end, IF_EXIT_TAKEN);
    if (plan->function)
        follow_branch(plan, target, otherwise);
    preempt_if_backward(plan, target, IF_EXIT_TAKEN);
}

void plan_split(Plan *plan)
{
    plan->action_count = 0;
    close_run(plan, RUN_GOES_ON);
}

void plan_untaken_branch(Plan *plan)
{
    plan->action_count = 0;
    close_run(plan, RUN_MAY_JUMP);
}

void plan_end(Plan *plan, BlockEnd end, Addr target, Bool has_stored)
{
    plan->action_count = 0;
    if (end == END_FAULT && target == plan->current && plan->count > 0)
        plan->count--;
    if (end == END_CALL)
        close_run(plan, is_plain_recursion(plan, target) ? RUN_CALLS_ITSELF : RUN_MAY_JUMP);
    else if (target != plan->next || arch_may_jump(plan->current, target))
        close_run(plan, RUN_MAY_JUMP);
    else
        close_run(plan, RUN_GOES_ON);
    if (target == plan->next)
        surcharge(plan, repeat_surcharge(plan).at_end, ALWAYS);

    if (end == END_CLIENT_REQUEST)
        add(plan, (Action){ACTION_STORE_REQUEST_RUN, .run = plan->last_run});
    else if (end == END_SYSCALL && options.levers)
        add(plan, (Action){ACTION_SYSCALL, .run = plan->last_run});
    else if (end == END_SPIN_HINT && scheduler_may_preempt())
        add(plan, (Action){.kind = ACTION_SPIN});
    else if (plan->function)
        transfer_at_end(plan, end, target, has_stored);
    if (end == END_JUMP || end == END_CALL)
        preempt_if_backward(plan, target, ALWAYS);
}
