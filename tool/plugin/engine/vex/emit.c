#include "engine/vex/emit.h"

#include "callstack/charge.h"
#include "callstack/transfers.h"
#include "engine/vex/faults.h"
#include "engine/vex/ir.h"
#include "pin/scheduler.h"
#include "pin/syscalls.h"

/* The first shadow area, which holds the EngineState, follows the guest state. */
#define STATE_FIELD(e, field) ((e)->layout->total_sizeB + (Int)offsetof(EngineState, field))

static IRExpr *clock_of(Emitter *e)
{
    if (!e->clock)
        e->clock = ir_get(e->out, STATE_FIELD(e, clock));
    return e->clock;
}

static IRExpr *last_site(Emitter *e)
{
    return ir_load(e->out, ir_pointer(transfer_helpers()->last_site));
}

static IRExpr *field_of(Emitter *e, IRExpr *pointer, SizeT offset)
{
    return ir_add(e->out, pointer, ir_word(offset));
}

static IRExpr *top_frame(Emitter *e)
{
    return ir_load(e->out, ir_pointer(transfer_helpers()->top));
}

/* ---- Conditions ---- */

static IRExpr *is_leaving(Emitter *e, const Function *function, IRExpr *destination)
{
    const Span span = function->span;
    IRExpr *const offset =
        ir_add(e->out, destination, ir_word(-(span.start + function->object->bias)));
    return ir_at_least(e->out, offset, ir_word(span.end - span.start));
}

static IRExpr *is_popping(Emitter *e)
{
    IRExpr *const top_sp = ir_load(e->out, field_of(e, top_frame(e), offsetof(Frame, sp)));
    return ir_at_least(e->out, ir_get(e->out, e->layout->offset_SP), top_sp);
}

/* NULL for ALWAYS. */
static IRExpr *guard_for(Emitter *e, Condition condition, const Function *function,
                         IRExpr *destination, IRExpr *exit_guard)
{
    switch (condition) {
    case ALWAYS:
        break;
    case IF_EXIT_TAKEN:
        return exit_guard;
    case IF_EXIT_NOT_TAKEN:
        return ir_let(e->out, Ity_I1, IRExpr_Unop(Iop_Not1, exit_guard));
    case IF_LEAVING:
        return is_leaving(e, function, destination);
    case IF_LEAVING_OR_POPPING: {
        IRExpr *const pops = is_popping(e);
        return ir_let(e->out, Ity_I1,
                      IRExpr_Binop(Iop_Or1, pops, is_leaving(e, function, destination)));
    }
    }
    return NULL;
}

/* ---- Actions ---- */

void emit_helper_call(Emitter *e, const HChar *name, void *helper, IRExpr **arguments,
                      IRExpr *guard)
{
    ir_call(e->out, name, helper, arguments, guard);
    e->counters = NULL; /* the helper may have changed the base */
}

#define CALL_HELPER(e, helper, arguments) emit_helper_call(e, #helper, helper, arguments, NULL)

/* Inlining the dispatcher's cache lookup after a return would gain 1.5%, but takes patching VEX's
 * machine code. */
static void call_transfer(Emitter *e, TransferHelper *helper, IRExpr *site, IRExpr *target,
                          IRExpr *guard)
{
    IRExpr *const sp = ir_get(e->out, e->layout->offset_SP);
    emit_helper_call(e, "transfer", helper, mkIRExprVec_4(site, target, sp, clock_of(e)), guard);
}

/* `offset` is in bytes, from the counter base. */
static void add_to_counter(Emitter *e, IRExpr *offset, IRExpr *amount)
{
    if (!e->counters)
        e->counters = ir_get(e->out, STATE_FIELD(e, counters));
    /* The address is computed twice so that each use folds into its instruction. */
    IRExpr *const sum =
        ir_add(e->out, ir_load(e->out, ir_add(e->out, e->counters, offset)), amount);
    ir_store(e->out, ir_add(e->out, e->counters, offset), sum);
}

void emit_increment(Emitter *e, const Run *run)
{
    add_to_counter(e, ir_word(run->counter * sizeof(ULong)), ir_word(1));
}

/* A count with a condition adds the condition's value, which needs no branch. */
static void count(Emitter *e, const Action *action, IRExpr *guard)
{
    IRExpr *const times =
        guard ? ir_let(e->out, Ity_I64, IRExpr_Unop(Iop_1Uto64, guard)) : ir_word(1);
    if (action->kind == ACTION_COUNT)
        add_to_counter(e, ir_word(action->run->counter * sizeof(ULong)), times);
    else
        CALL_HELPER(e, charge_run, mkIRExprVec_2(ir_pointer(action->run), times));

    if (e->open_run && action->run->count > 0) {
        e->open_run->Ico.U64 = (Addr)action->run;
        ir_set(e->out, &faults_open_run, ir_word(0));
        e->open_run = NULL;
    }
}

static void count_at_site(Emitter *e, UInt instructions)
{
    IRExpr *const field = field_of(e, last_site(e), offsetof(Site, counter_offset));
    add_to_counter(e, ir_load(e->out, field), ir_word(instructions));
}

static void keep_arguments(Emitter *e)
{
    IRExpr *const frame = top_frame(e);
    for (SizeT i = 0; i < ARCH_KEPT_ARGUMENTS; i++)
        ir_store(e->out, field_of(e, frame, offsetof(Frame, arguments) + i * sizeof(UWord)),
                 ir_get(e->out, (Int)arch_abi.arguments[i]));
    ir_store(e->out, field_of(e, frame, offsetof(Frame, flags) + 1),
             IRExpr_Const(IRConst_U8(FRAME_MEASURED >> 8)));
}

/* `offset` is in the top frame's node. */
static void add_if_collecting(Emitter *e, Long offset, Int amount, IRExpr *guard)
{
    IRExpr *const mask = ir_load(e->out, ir_pointer(transfer_helpers()->mask));
    IRExpr *due = ir_binary(e->out, Iop_And64, mask, ir_word((Long)amount));
    if (guard)
        due = ir_let(e->out, Ity_I64, IRExpr_ITE(guard, due, ir_word(0)));
    IRExpr *const node = ir_load(e->out, field_of(e, top_frame(e), offsetof(Frame, node)));
    IRExpr *const sum = field_of(e, node, (SizeT)offset);
    ir_store(e->out, sum, ir_add(e->out, ir_load(e->out, sum), due));
}

static void preempt(Emitter *e, Addr from, IRExpr *destination, IRExpr *guard)
{
    IRExpr *const clock = clock_of(e);
    IRExpr *due = ir_at_least(e->out, clock, ir_get(e->out, STATE_FIELD(e, deadline)));
    if (guard)
        due = ir_let(e->out, Ity_I1, IRExpr_Binop(Iop_And1, guard, due));
    emit_helper_call(e, "preempt", scheduler_preempt, mkIRExprVec_2(ir_word(from), destination),
                     due);
}

static void yield_if_due(Emitter *e, IRConst *block)
{
    IRExpr *const due = ir_at_least(e->out, ir_word(0), ir_get(e->out, STATE_FIELD(e, deadline)));
    addStmtToIRSB(e->out, IRStmt_Exit(due, Ijk_Yield, block, e->layout->offset_IP));
}

static void emit_action(Emitter *e, const Action *action, IRExpr *destination, IRExpr *guard)
{
    const TransferHelpers *const helpers = transfer_helpers();
    switch (action->kind) {
    case ACTION_COUNT:
    case ACTION_CHARGE:
        count(e, action, guard);
        break;
    case ACTION_COUNT_AT_SITE:
        count_at_site(e, action->instructions);
        break;
    case ACTION_CHARGE_JUMP:
        CALL_HELPER(e, charge_indirect_jump, mkIRExprVec_2(ir_pointer(action->site), destination));
        break;
    case ACTION_ADVANCE_CLOCK:
        e->clock = ir_add(e->out, clock_of(e), ir_word(action->instructions));
        addStmtToIRSB(e->out, IRStmt_Put(STATE_FIELD(e, clock), e->clock));
        break;
    case ACTION_CALL:
        call_transfer(e, helpers->call, ir_pointer(action->site), destination, NULL);
        break;
    case ACTION_JUMP:
        call_transfer(e, helpers->jump, ir_pointer(action->site), destination, guard);
        break;
    case ACTION_RECURSE:
        add_if_collecting(e, offsetof(Node, calls), 1, NULL);
        break;
    case ACTION_RETURN:
        call_transfer(e, helpers->ret, ir_word(action->address), destination, guard);
        break;
    case ACTION_STORE_SITE:
        ir_set(e->out, helpers->last_site, ir_pointer(action->site));
        break;
    case ACTION_BIND:
        call_transfer(e, helpers->bind, last_site(e), destination, NULL);
        break;
    case ACTION_LEAVE_PLT:
        call_transfer(e, helpers->leave_plt, last_site(e), destination, NULL);
        break;
    case ACTION_STORE_REQUEST_RUN:
        ir_set(e->out, &request_run, ir_pointer(action->run));
        break;
    case ACTION_SYSCALL:
        CALL_HELPER(e, pin_before_syscall, mkIRExprVec_1(ir_pointer(action->run)));
        break;
    case ACTION_SPIN:
        CALL_HELPER(e, scheduler_spin, mkIRExprVec_0());
        break;
    case ACTION_PREEMPT:
        preempt(e, action->address, destination, guard);
        break;
    case ACTION_KEEP_ARGUMENTS:
        keep_arguments(e);
        break;
    case ACTION_SURCHARGE:
        add_if_collecting(e, NODE_SURCHARGE_AT, action->surcharge, guard);
        break;
    case ACTION_YIELD_IF_DUE:
        yield_if_due(e, destination->Iex.Const.con);
        break;
    case ACTION_KINDS:
        break;
    }
}

void emit_actions(Emitter *e, const Plan *plan, IRExpr *destination, IRExpr *exit_guard)
{
    for (UInt i = 0; i < plan->action_count; i++) {
        const Action *const action = &plan->actions[i];
        emit_action(e, action, destination,
                    guard_for(e, action->condition, plan->function, destination, exit_guard));
    }
}

void emit_open_run(Emitter *e)
{
    e->open_run = IRConst_U64(0);
    ir_set(e->out, &faults_open_run, IRExpr_Const(e->open_run));
}
