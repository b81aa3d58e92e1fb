#include "engine/vex/instrument.h"

#include "engine/direct/direct_engine.h"
#include "engine/vex/accesses.h"
#include "engine/vex/emit.h"
#include "engine/vex/faults.h"
#include "engine/vex/ir.h"
#include "engine/vex/pin_hooks.h"
#include "options/options.h"

typedef struct {
    const IRSB *in;
    Bool has_stored; /* any instruction so far writes memory */
    Plan plan;
    Emitter emitter;
    AccessWalk *accesses; /* NULL unless they are needed */
} Walk;

static BlockEnd block_end_of(IRJumpKind kind)
{
    switch (kind) {
    case Ijk_Boring:
        return END_JUMP;
    case Ijk_Call:
        return END_CALL;
    case Ijk_Ret:
        return END_RETURN;
    case Ijk_Sys_syscall:
        return END_SYSCALL;
    case Ijk_ClientReq:
        return END_CLIENT_REQUEST;
    case Ijk_Yield:
        return END_SPIN_HINT;
    case Ijk_NoDecode:
    case Ijk_SigILL:
    case Ijk_SigSEGV:
    case Ijk_SigBUS:
    case Ijk_SigFPE:
    case Ijk_SigFPE_IntDiv:
    case Ijk_SigFPE_IntOvf:
        return END_FAULT;
    default:
        return END_OTHER;
    }
}

/* 0 if it is computed. */
static Addr final_target(const IRSB *in)
{
    return in->next->tag == Iex_Const ? in->next->Iex.Const.con->Ico.U64 : 0;
}

/* Where control goes if the exit at `index` is not taken. */
static Addr target_after(const IRSB *in, Int index)
{
    while (++index < in->stmts_used)
        if (in->stmts[index]->tag == Ist_IMark)
            return in->stmts[index]->Ist.IMark.addr;
    return final_target(in);
}

static void emit_step(Walk *walk, IRExpr *destination, IRExpr *exit_guard)
{
    if (walk->accesses)
        accesses_flush(walk->accesses);
    emit_actions(&walk->emitter, &walk->plan, destination, exit_guard);
}

static void before_instruction(Walk *walk, Addr address, UInt length)
{
    if (walk->plan.count > 0 && arch_may_jump(walk->plan.current, walk->plan.next)) {
        plan_untaken_branch(&walk->plan);
        emit_step(walk, ir_word(address), NULL);
    }
    const Bool begins_run = plan_instruction(&walk->plan, address, length);
    if (walk->plan.action_count > 0)
        emit_step(walk, ir_word(address), NULL);
    if (walk->accesses)
        accesses_of_instruction(walk->accesses, walk->plan.function, address, length);
    if (begins_run && faults_are_expected())
        emit_open_run(&walk->emitter);
}

static void before_exit(Walk *walk, Int index)
{
    const IRStmt *const exit = walk->in->stmts[index];
    const BlockEnd kind = block_end_of(exit->Ist.Exit.jk);
    if (kind == END_FAULT)
        return;
    Plan *const plan = &walk->plan;
    const Addr target = exit->Ist.Exit.dst->Ico.U64;
    const Addr otherwise = target_after(walk->in, index);
    /* VEX makes an atomic instruction that lost a race exit to itself. */
    const Bool is_retry = target == plan->current && otherwise == plan->next && walk->has_stored;
    /* An exclusive store that fails exits to the next instruction. */
    const Bool is_failed_store = arch_abi.reservation && target == otherwise;
    if (kind == END_JUMP && !is_retry && !is_failed_store)
        plan_branch(plan, target, otherwise);
    else
        plan_split(plan);
    emit_step(walk, ir_word(target), exit->Ist.Exit.guard);
}

static void hook_helper(IRDirty *call)
{
    void *const hook = pin_hook_for(call->cee);
    if (hook)
        call->cee = mkIRCallee(0, "pinned", hook);
}

/* The core cancels an exclusive load whenever it gets control, as it does to translate the block
 * with the store, and the program would try again. It leaves the shadow registers alone. */
static void keep_reservation(IRSB *block, const VexGuestLayout *layout)
{
    for (Int i = 0; i < block->stmts_used; i++) {
        IRStmt *const statement = block->stmts[i];
        Int *offset = NULL;
        if (statement->tag == Ist_Put)
            offset = &statement->Ist.Put.offset;
        else if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Get)
            offset = &statement->Ist.WrTmp.data->Iex.Get.offset;
        if (offset && *offset == arch_abi.reservation)
            *offset += layout->total_sizeB;
    }
}

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word)
{
    (void)extents, (void)host, (void)guest_word, (void)host_word;
    if (arch_abi.reservation)
        keep_reservation(in, layout);
    const Bool is_direct = closure->nraddr == closure->readdr && direct_takes(closure->nraddr);
    if (!plan_is_needed() && !is_direct)
        return in;

    IRSB *const out = deepCopyIRSBExceptStmts(in);
    Walk walk = {.in = in, .emitter = {.out = out, .layout = layout}};
    plan_begin(&walk.plan);
    emit_actions(&walk.emitter, &walk.plan, ir_word(closure->nraddr), NULL);
    if (is_direct) {
        direct_emit_entry(out, closure->nraddr, layout);
        return out;
    }
    if (accesses_are_needed()) {
        static AccessWalk accesses;
        accesses = (AccessWalk){.emitter = &walk.emitter};
        walk.accesses = &accesses;
    }
    for (Int i = 0; i < in->stmts_used; i++) {
        IRStmt *const statement = in->stmts[i];
        if (statement->tag == Ist_NoOp)
            continue;
        if (walk.accesses)
            accesses_of_statement(walk.accesses, statement);
        if (statement->tag == Ist_IMark && statement->Ist.IMark.len > 0)
            before_instruction(&walk, statement->Ist.IMark.addr, statement->Ist.IMark.len);
        else if (statement->tag == Ist_Exit && walk.plan.current) /* else it is the core's own */
            before_exit(&walk, i);
        else if (statement->tag == Ist_Dirty && options.levers)
            hook_helper(statement->Ist.Dirty.details);
        walk.has_stored |= statement->tag == Ist_Store || statement->tag == Ist_CAS;
        addStmtToIRSB(out, statement);
    }
    if (walk.accesses)
        accesses_of_end(walk.accesses, in);
    BlockEnd end = block_end_of(in->jumpkind);
    if (end == END_CALL && !arch_is_call(walk.plan.current))
        end = END_JUMP;
    plan_end(&walk.plan, end, final_target(in), walk.has_stored);
    emit_actions(&walk.emitter, &walk.plan, in->next, NULL);
    return out;
}
