#include "engine/vex/instrument.h"

#include "callstack/charge.h"
#include "callstack/transfers.h"
#include "engine/vex/ir.h"
#include "engine/vex/pin_hooks.h"
#include "engine/vex/settings.h"
#include "options/options.h"
#include "options/patterns.h"
#include "pin/pin.h"
#include "pin/scheduler.h"
#include "util/arch.h"

typedef struct {
    const IRSB *in;
    IRSB *out;
    const VexGuestLayout *layout;
    IRExpr *counters, *clock; /* the guest slots, once loaded */

    Function *function; /* of the current instruction; NULL while not instrumenting */
    Addr current, next; /* that instruction and the one after it */
    Bool has_branched;  /* the current instruction has had a side exit */
    Bool has_stored;    /* any instruction has written memory */

    /* The instructions that have not been counted yet. */
    Addr start;
    UChar lengths[MAX_RUN_LENGTH];
    UInt count;
    IRConst *open_run; /* to be filled in when their run is known */
    Run *last_run;
} Builder;

#define SLOT(builder, field) ((builder)->layout->total_sizeB + (Int)offsetof(GuestSlots, field))

static IRExpr *clock_of(Builder *b)
{
    if (!b->clock)
        b->clock = ir_get(b->out, SLOT(b, clock));
    return b->clock;
}

static Addr offset_of(const Builder *b, Addr address)
{
    return address - b->function->object->bias;
}

/* Any helper may switch the thread to other counters. */
static void call_helper(Builder *b, const HChar *name, void *helper, IRExpr **arguments,
                        IRExpr *guard)
{
    ir_call(b->out, name, helper, arguments, guard);
    b->counters = NULL;
}

/* ---- Counting ---- */

static void add_to_counter(Builder *b, IRExpr *byte, IRExpr *amount)
{
    if (!b->counters)
        b->counters = ir_get(b->out, SLOT(b, counters));
    /* The address is computed twice so that each use folds into its instruction. */
    IRExpr *const sum = ir_add(b->out, ir_load(b->out, ir_add(b->out, b->counters, byte)), amount);
    addStmtToIRSB(b->out, IRStmt_Store(Iend_LE, ir_add(b->out, b->counters, byte), sum));
}

static void count(Builder *b, Run *run, IRExpr *times)
{
    const Bool is_skipped = run->kind == RUN_SKIPPED;
    if (options.split_context || (is_skipped && (patterns_triggers() & TRIGGER_SKIP))) {
        call_helper(b, "count_run", charge_run, mkIRExprVec_2(ir_word((Addr)run), times), NULL);
        return;
    }
    add_to_counter(b, ir_word(run->counter * sizeof(ULong)), times);
    if (is_skipped) {
        IRExpr *const site = ir_load(b->out, ir_word((Addr)transfer_helpers()->last_site));
        IRExpr *const byte = ir_add(b->out, site, ir_word(offsetof(Site, counter_offset)));
        add_to_counter(b, ir_load(b->out, byte), ir_word(run->count));
    }
}

/* Counting after the instructions, not before, keeps a block that faults out of the total. */
static void close_run(Builder *b, Bool ends_block)
{
    if (b->count == 0)
        return;
    if (b->function) {
        const Bool is_skipped = b->function->is_plt || (b->function->triggers & TRIGGER_SKIP);
        b->last_run = run_of_code(is_skipped ? RUN_SKIPPED : RUN_CODE, b->function,
                                  offset_of(b, b->start), b->lengths, b->count, ends_block);
        count(b, b->last_run, ir_word(1));
    }
    if (translation.keeps_clock) {
        b->clock = ir_add(b->out, clock_of(b), ir_word(b->count));
        addStmtToIRSB(b->out, IRStmt_Put(SLOT(b, clock), b->clock));
    }
    if (b->open_run) {
        b->open_run->Ico.U64 = (Addr)b->last_run;
        ir_set(b->out, &counting_open_run, ir_word(0));
        b->open_run = NULL;
    }
    b->count = 0;
}

/* ---- Transfers ---- */

static Site *current_site(const Builder *b, Bool is_call)
{
    Site *const site = site_at(&b->function->plain, offset_of(b, b->current));
    site->is_call = is_call;
    site->return_to = b->next;
    return site;
}

static void call_transfer(Builder *b, TransferHelper *helper, IRExpr *site, IRExpr *target,
                          IRExpr *guard)
{
    IRExpr *const sp = ir_get(b->out, b->layout->offset_SP);
    call_helper(b, "transfer", helper, mkIRExprVec_4(site, target, sp, clock_of(b)), guard);
}

/* A store that was not needed does no harm, so it goes unguarded. */
static void store_site(Builder *b, Bool is_call)
{
    ir_set(b->out, transfer_helpers()->last_site, ir_word((Addr)current_site(b, is_call)));
}

/* `callee` is NULL if it is not known yet. */
static void leave_function(Builder *b, const Function *callee, IRExpr *target, Bool is_call,
                           IRExpr *guard)
{
    if ((callee && callee->is_plt) || (!callee && !options.follow_calls))
        store_site(b, is_call);
    else if (options.follow_calls)
        call_transfer(b, is_call ? transfer_helpers()->call : transfer_helpers()->jump,
                      ir_word((Addr)current_site(b, is_call)), target, guard);
}

static Bool stays_inside(const Builder *b, Addr target)
{
    return function_spans(b->function, target) || function_at(target) == b->function;
}

static void jump_to(Builder *b, Addr target, IRExpr *guard)
{
    if (stays_inside(b, target))
        return;
    const Function *const callee = function_at(target);
    if (!(b->function->is_plt && callee && callee->is_plt))
        leave_function(b, callee, ir_word(target), False, guard);
}

/* Whether the address, which is not known yet, lies outside the current function's span. */
static IRExpr *is_outside(Builder *b, IRExpr *address)
{
    const Span span = b->function->span;
    IRExpr *const offset =
        ir_add(b->out, address, ir_word(-(span.start + b->function->object->bias)));
    return ir_at_least(b->out, offset, ir_word(span.end - span.start));
}

static void call_itself(Builder *b, Addr target)
{
    if (!options.follow_calls || options.split_context || (b->function->triggers & TRIGGER_SKIP)) {
        leave_function(b, b->function, ir_word(target), True, NULL);
        return;
    }
    b->function->recurses = True;
    call_helper(b, "recurse", transfer_helpers()->recurse,
                mkIRExprVec_1(ir_word((Addr)current_site(b, True))), NULL);
}

static void return_to(Builder *b, IRExpr *target)
{
    const TransferHelpers *const helpers = transfer_helpers();
    IRExpr *guard = NULL;
    if (b->function->recurses) {
        IRExpr *const top = ir_load(b->out, ir_word((Addr)helpers->top));
        IRExpr *const top_sp = ir_load(b->out, ir_add(b->out, top, ir_word(offsetof(Frame, sp))));
        IRExpr *const ends_frame =
            ir_at_least(b->out, ir_get(b->out, b->layout->offset_SP), top_sp);
        guard = ir_let(b->out, Ity_I1, IRExpr_Binop(Iop_Or1, ends_frame, is_outside(b, target)));
    }
    call_transfer(b, helpers->ret, ir_word(b->current), target, guard);
}

/* A call to the next instruction reads the program counter; one into the middle of its own
 * function is a retpoline. Neither will return. */
static void call_to(Builder *b, Addr target)
{
    if (!function_spans(b->function, target))
        leave_function(b, function_called_at(target), ir_word(target), True, NULL);
    else if (offset_of(b, target) == b->function->span.start)
        call_itself(b, target);
}

static void jump_indirectly(Builder *b, IRExpr *target)
{
    const TransferHelpers *const helpers = transfer_helpers();
    if (b->function->is_plt) {
        /* Of a PLT's stubs, only the one that leads to the lazy binder pushes something. */
        if (options.follow_calls)
            call_transfer(b, b->has_stored ? helpers->bind : helpers->leave_plt,
                          ir_load(b->out, ir_word((Addr)helpers->last_site)), target, NULL);
        return;
    }
    if (options.collect_jumps)
        call_helper(b, "count_jump", charge_indirect_jump,
                    mkIRExprVec_2(ir_word((Addr)current_site(b, False)), target), NULL);

    /* Most indirect jumps are a switch, which stays inside and needs no helper. */
    leave_function(b, NULL, target, False, is_outside(b, target));
}

static Run *jump_counter(const Builder *b, RunKind kind, Addr target)
{
    return run_of_position(kind, b->function, offset_of(b, b->current), offset_of(b, target));
}

/* Where control goes if the exit at `index` is not taken, or 0. */
static Addr other_way(const Builder *b, Int index)
{
    while (++index < b->in->stmts_used)
        if (b->in->stmts[index]->tag == Ist_IMark)
            return b->in->stmts[index]->Ist.IMark.addr;
    return b->in->next->tag == Iex_Const ? b->in->next->Iex.Const.con->Ico.U64 : 0;
}

/* VEX may invert a branch, so that the exit is the way straight on. */
static void count_branch(Builder *b, Int index, Addr exit_target, IRExpr *guard)
{
    const Bool inverted = exit_target == b->next;
    const Addr target = inverted ? other_way(b, index) : exit_target;
    if (target == b->current || b->function->is_plt || !stays_inside(b, target))
        return;
    IRExpr *const taken = inverted ? ir_let(b->out, Ity_I1, IRExpr_Unop(Iop_Not1, guard)) : guard;
    count(b, jump_counter(b, RUN_BRANCH, target), ir_word(1));
    count(b, jump_counter(b, RUN_TAKEN, target),
          ir_let(b->out, Ity_I64, IRExpr_Unop(Iop_1Uto64, taken)));
}

/* ---- The statements ---- */

static Bool is_fault(IRJumpKind kind)
{
    return kind == Ijk_NoDecode || kind == Ijk_SigILL || kind == Ijk_SigSEGV ||
           kind == Ijk_SigBUS || kind == Ijk_SigFPE || kind == Ijk_SigFPE_IntDiv ||
           kind == Ijk_SigFPE_IntOvf;
}

static void begin_instruction(Builder *b, Addr address, UInt length)
{
    if (address != b->next || b->count == MAX_RUN_LENGTH)
        close_run(b, address != b->next);
    if (options.instrumenting && !(b->function && function_spans(b->function, address))) {
        Function *const function = function_at(address);
        if (b->function && function != b->function) {
            close_run(b, True);
            jump_to(b, address, NULL);
        }
        b->function = function;
    }
    if (b->count == 0) {
        b->start = address;
        if (translation.expects_faults && b->function) {
            b->open_run = IRConst_U64(0);
            ir_set(b->out, &counting_open_run, IRExpr_Const(b->open_run));
        }
    }
    b->lengths[b->count++] = (UChar)length;
    b->current = address;
    b->next = address + length;
    b->has_branched = False;
}

static void before_exit(Builder *b, Int index)
{
    const IRStmt *const exit = b->in->stmts[index];
    if (is_fault(exit->Ist.Exit.jk))
        return;
    /* An atomic instruction that lost a race exits to itself. That is no branch of the program's.
     */
    const Addr target = exit->Ist.Exit.dst->Ico.U64;
    const Bool is_branch =
        exit->Ist.Exit.jk == Ijk_Boring &&
        (target != b->current || other_way(b, index) != b->next || !b->has_stored);
    close_run(b, is_branch);
    if (!is_branch || !b->function)
        return;
    b->has_branched = True;
    if (options.collect_jumps)
        count_branch(b, index, target, exit->Ist.Exit.guard);
    jump_to(b, target, exit->Ist.Exit.guard);
}

static void transfer_at_end(Builder *b, IRJumpKind kind, IRExpr *next, Addr target)
{
    if (kind == Ijk_Ret && options.follow_calls) {
        return_to(b, next);
    } else if (kind == Ijk_Call && !target) {
        leave_function(b, NULL, next, True, NULL);
    } else if (kind == Ijk_Call) {
        call_to(b, target);
    } else if (kind == Ijk_Boring && !target) {
        jump_indirectly(b, next);
    } else if (kind == Ijk_Boring) {
        if (options.collect_jumps && !b->has_branched && target != b->next &&
            !b->function->is_plt && stays_inside(b, target))
            count(b, jump_counter(b, RUN_JUMP, target), ir_word(1));
        jump_to(b, target, NULL);
    }
}

static void end_superblock(Builder *b)
{
    const IRJumpKind kind = b->in->jumpkind;
    IRExpr *const next = b->in->next;
    const Addr target = next->tag == Iex_Const ? next->Iex.Const.con->Ico.U64 : 0;
    if (is_fault(kind) && target == b->current && b->count > 0)
        b->count--;
    close_run(b, target != b->next || kind == Ijk_Call);

    if (kind == Ijk_ClientReq)
        ir_set(b->out, &request_run, ir_word((Addr)b->last_run));
    if (kind == Ijk_Sys_syscall && options.levers)
        call_helper(b, "pin_before_syscall", pin_before_syscall,
                    mkIRExprVec_1(ir_word((Addr)b->last_run)), NULL);
    if (kind == Ijk_Yield && scheduler_may_preempt())
        call_helper(b, "scheduler_spin", scheduler_spin, mkIRExprVec_0(), NULL);
    if (b->function)
        transfer_at_end(b, kind, next, target);
}

static void hook_helper(IRDirty *call)
{
    void *const hook = pin_hook_for(call->cee);
    if (hook)
        call->cee = mkIRCallee(0, "pinned", hook);
}

static void yield_if_due(Builder *b, Addr address)
{
    IRExpr *const due = ir_at_least(b->out, clock_of(b), ir_get(b->out, SLOT(b, deadline)));
    addStmtToIRSB(b->out, IRStmt_Exit(due, Ijk_Yield, IRConst_U64(address), b->layout->offset_IP));
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word)
{
    (void)extents, (void)host, (void)guest_word, (void)host_word;
    if (!options.instrumenting && !options.levers)
        return in;

    Builder b = {.in = in, .out = deepCopyIRSBExceptStmts(in), .layout = layout};
    if (scheduler_may_preempt())
        yield_if_due(&b, closure->nraddr);
    for (Int i = 0; i < in->stmts_used; i++) {
        IRStmt *const statement = in->stmts[i];
        if (statement->tag == Ist_NoOp)
            continue;
        if (statement->tag == Ist_IMark && statement->Ist.IMark.len > 0)
            begin_instruction(&b, statement->Ist.IMark.addr, statement->Ist.IMark.len);
        else if (statement->tag == Ist_Exit && b.current)
            before_exit(&b, i);
        else if (statement->tag == Ist_Dirty && options.levers)
            hook_helper(statement->Ist.Dirty.details);
        b.has_stored |= statement->tag == Ist_Store || statement->tag == Ist_CAS;
        addStmtToIRSB(b.out, statement);
    }
    end_superblock(&b);
    return b.out;
}
