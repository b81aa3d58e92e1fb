/* The writers behind report_write; docs/reports.md says what each shows. */
#ifndef IRGRIND_REPORT_VIEWS_H
#define IRGRIND_REPORT_VIEWS_H

#include "report/report.h"

void view_flat(const Report *report, FILE *out);   /* flat.c */
void view_tree(const Report *report, FILE *out);   /* tree.c */
void view_scopes(const Report *report, FILE *out); /* collapsed.c */
void view_folded(const Report *report, FILE *out); /* collapsed.c */
void view_flame(const Report *report, FILE *out);  /* svg.c */
void view_html(const Report *report, FILE *out);   /* html.c */

#endif
