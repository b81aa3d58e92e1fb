/* The writers behind report_write, each in the file of its name; docs/reports.md says what they
 * show. */
#ifndef IRGRIND_REPORT_VIEWS_H
#define IRGRIND_REPORT_VIEWS_H

#include "report/report.h"

void view_flat(const Report *report, FILE *out);
void view_tree(const Report *report, FILE *out);
void view_scopes(const Report *report, FILE *out);
void view_folded(const Report *report, FILE *out);
void view_flame(const Report *report, FILE *out);

/* Starts the document of a view that is one table, by saying what it is of. */
Document view_document(const Report *report, const char *view, FILE *out);

/* Adds a cell with a cost's share of the total and, `with_cost`, one with the cost. */
void view_add_share(const Report *report, Table *table, Cost cost, bool with_cost);

/* Calls `visit` for each stack that reaches the percent limit, spelt `a;b;c` in `length` bytes. */
typedef void StackVisitor(void *context, const TreeNode *node, const char *stack, size_t length);
void view_each_stack(const Report *report, StackVisitor *visit, void *context);

#endif
