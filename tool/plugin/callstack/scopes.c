#include "callstack/scopes.h"

#include "util/notes.h"
#include "util/pairmap.h"

static Node *innermost(Thread *thread)
{
    const SizeT depth = thread->open_scopes.count;
    return depth ? thread->open_scopes.items[depth - 1] : &thread->scopes.root;
}

void scopes_flush(Thread *thread)
{
    const ULong now = thread_collected(thread);
    Node *const scope = innermost(thread);
    scope->self += now - thread->scope_entered;
    thread->scope_entered = now;
    tree_mark_dirty(&thread->scopes, scope);
}

static Function *function_for(const HChar *text)
{
    static PairMap by_name;
    const Name *const name = name_intern(text[0] ? text : "(unnamed)");
    Function *function = pairmap_find(&by_name, name, 0);
    if (!function) {
        function = function_synthetic(name->text);
        pairmap_add(&by_name, name, 0, function);
    }
    return function;
}

void scopes_begin(Thread *thread, const HChar *name)
{
    threads_start_clocks();
    scopes_flush(thread);
    Node *const scope = tree_enter(&thread->scopes, innermost(thread), function_for(name), True);
    scope->calls += thread->collected_mask != 0;
    ARRAY_PUSH(&thread->open_scopes, scope);
}

void scopes_end(Thread *thread)
{
    scopes_flush(thread);
    if (thread->open_scopes.count > 0)
        thread->open_scopes.count--;
    else
        note_warning("IRGRIND_SCOPE_END with no open scope was ignored");
}

void scopes_finish(Thread *thread)
{
    scopes_flush(thread);
    if (thread->open_scopes.count > 0)
        note_warning("the scope '%s' was never ended, and was closed when its thread did",
                     innermost(thread)->function->plain.name->text);
    thread->open_scopes.count = 0;
}
