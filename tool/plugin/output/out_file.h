/* The file that a part is being written to. The core's own buffered files hide write errors. */
#ifndef IRGRIND_PLUGIN_OUTPUT_OUT_FILE_H
#define IRGRIND_PLUGIN_OUTPUT_OUT_FILE_H

#include "util/names.h"

/* Opens `path` to replace it or to add to it, and starts the numbering of PartIds afresh. Errors
 * are kept for out_file_close. Returns whether the file is empty. */
Bool out_file_open(const HChar *path, Bool append);

/* Finishes the part. Returns 0, or the errno of the first failure; then the file has been cut back
 * to what it held before, so that half a part is not mistaken for a whole one. */
Int out_file_close(void);

/* Writes one character. */
void put_char(HChar c);

/* Writes a string as it is. */
void put_text(const HChar *text);

/* Writes a string with its control characters as '?'. */
void put_printable(const HChar *text);

/* Writes a space and a decimal number. */
void put_field(ULong number);

/* Writes a decimal number. */
void put_decimal(ULong number);

/* Writes `0x` and a number. */
void put_hex(ULong number);

/* Writes as printf does, slowly. */
void put_format(const HChar *format, ...) PRINTF_CHECK(1, 2);

/* Gives `part_id` the id after `last` if it has none in this part. Returns whether it did, in which
 * case the caller must declare it. */
Bool out_file_assign_id(PartId *part_id, PartId *last);

/* What an errno means, for the errors that writing a file can give. */
const HChar *out_file_error_text(Int error);

#endif
