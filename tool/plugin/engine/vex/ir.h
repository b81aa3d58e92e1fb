/* Shorthand for appending flat, 64-bit VEX IR to a superblock. */
#ifndef IRGRIND_PLUGIN_ENGINE_VEX_IR_H
#define IRGRIND_PLUGIN_ENGINE_VEX_IR_H

#include "util/common.h"

#include <libvex_ir.h>
#include <pub_tool_machine.h>

/* A constant. */
static inline IRExpr *ir_word(UWord value)
{
    return IRExpr_Const(IRConst_U64(value));
}

/* The address of something of the plugin's own. */
static inline IRExpr *ir_pointer(const void *pointer)
{
    return ir_word((Addr)pointer);
}

/* Computes `value` here and returns an atom for it. */
static inline IRExpr *ir_let(IRSB *out, IRType type, IRExpr *value)
{
    const IRTemp temporary = newIRTemp(out->tyenv, type);
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

/* An operation on two atoms that gives a word. */
static inline IRExpr *ir_binary(IRSB *out, IROp operation, IRExpr *a, IRExpr *b)
{
    return ir_let(out, Ity_I64, IRExpr_Binop(operation, a, b));
}

/* The sum of two atoms. */
static inline IRExpr *ir_add(IRSB *out, IRExpr *a, IRExpr *b)
{
    return ir_binary(out, Iop_Add64, a, b);
}

/* Whether a >= b, unsigned. */
static inline IRExpr *ir_at_least(IRSB *out, IRExpr *a, IRExpr *b)
{
    return ir_let(out, Ity_I1, IRExpr_Binop(Iop_CmpLE64U, b, a));
}

/* The word at that offset of the guest state. */
static inline IRExpr *ir_get(IRSB *out, Int offset)
{
    return ir_let(out, Ity_I64, IRExpr_Get(offset, Ity_I64));
}

/* The word at `address`. */
static inline IRExpr *ir_load(IRSB *out, IRExpr *address)
{
    return ir_let(out, Ity_I64, IRExpr_Load(Iend_LE, Ity_I64, address));
}

/* Stores an atom at `address`. */
static inline void ir_store(IRSB *out, IRExpr *address, IRExpr *value)
{
    addStmtToIRSB(out, IRStmt_Store(Iend_LE, address, value));
}

/* Stores a word in one of our own variables. */
static inline void ir_set(IRSB *out, const void *variable, IRExpr *value)
{
    ir_store(out, ir_pointer(variable), value);
}

/* Calls `helper` if `guard` holds or is NULL. */
static inline void ir_call(IRSB *out, const HChar *name, void *helper, IRExpr **arguments,
                           IRExpr *guard)
{
    IRDirty *const call = unsafeIRDirty_0_N(0, name, VG_(fnptr_to_fnentry)(helper), arguments);
    if (guard)
        call->guard = guard;
    addStmtToIRSB(out, IRStmt_Dirty(call));
}

#endif
