/* Machine code as a table for people, or as JSON. */
#ifndef IRGRIND_RENDER_CODE_TABLE_H
#define IRGRIND_RENDER_CODE_TABLE_H

#include "diff/block_pairing.h"
#include "render/table.h"

/* Two columns of numbers with these titles, then addresses and instructions; for table_free. */
Table *code_table_new(const char *first, const char *second);

/* Adds a dim row of text alone. */
void code_table_remark(Table *table, const char *text);

/* "a.c:18 in check: x++;", which stands above a line's instructions; for free(). `inlined` and
 * `text` may be NULL. */
char *code_line_heading(const char *file, uint32_t line, const char *inlined, const char *text);

/* Each block, then the instructions that changed in it among their neighbours. Blocks past `limit`
 * are summed up, unless that is 0. For table_free. */
Table *block_changes_table(const BlockChanges *blocks, size_t limit);

/* A new array of as many blocks, with all their instructions. */
json_t *block_changes_json(const BlockChanges *blocks, size_t limit);

#endif
