/* Where a report goes: to the file of -o, or to standard output. */
#ifndef IRGRIND_CLI_OUTPUT_FILE_H
#define IRGRIND_CLI_OUTPUT_FILE_H

#include "base/output.h"
#include "cli/option_table.h"
#include "render/document.h"

/* clang-format off */
#define OUTPUT_OPTION(path, help) {'o', "output", "FILE", (help), .parse = option_output, .target = &(path)}
/* clang-format on */

/* Stores a `const char *`, which is NULL for `-`: standard output. */
OptionParser option_output;

/* The name of the view or format that the ending of `path` implies, if it is one of `choices`,
 * "a|b"; else `fallback`. `path` may be NULL. */
const char *implied_choice(const char *path, const char *choices, const char *fallback);

/* The format that was `given` or, for NULL, the one of implied_choice. All names must be among
 * FORMAT_NAMES. */
Format format_chosen(const char *given, const char *path, const char *choices,
                     const char *fallback);

/* output_open, but NULL is standard output, and none of `inputs` may be replaced. Opening comes
 * before the work, so that a bad path shows at once. Call output_file_finish either way. */
bool output_file_open(Output *output, const char *path, const StrVec *inputs, Error *error);

/* Commits the file if all is `ok` so far, and else leaves what was there. Returns whether all is.
 */
bool output_file_finish(Output *output, bool ok, Error *error);

#endif
