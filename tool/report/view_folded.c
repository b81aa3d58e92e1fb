/* The folded view: a line `a;b;c N` for each stack. */
#include "report/views.h"

#include <inttypes.h>

static void write_stack(void *out, const TreeNode *node, const char *stack, size_t length)
{
    if (node->self == 0)
        return;
    fwrite(stack, 1, length, out);
    fprintf(out, " %" PRId64 "\n", node->self);
}

static void write_stack_pair(void *out, const TreeNode *node, const char *stack, size_t length)
{
    if (node->self == 0 && node->base_self == 0)
        return;
    fwrite(stack, 1, length, out);
    fprintf(out, " %" PRId64 " %" PRId64 "\n", node->base_self, node->self);
}

void view_folded(const Report *report, FILE *out)
{
    view_each_stack(report, report->tree.differential ? write_stack_pair : write_stack, out);
}
