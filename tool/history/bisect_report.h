/* What a bisection found, with the gate's explanation; docs/history.md describes it. */
#ifndef IRGRIND_HISTORY_BISECT_REPORT_H
#define IRGRIND_HISTORY_BISECT_REPORT_H

#include "gate/formats/formats.h"
#include "history/bisect.h"
#include "render/document.h"

/* `format` is text, Markdown or JSON. The caller checks `out` for errors. */
void bisection_write(const Bisection *bisection, Format format, VerdictStyle style, FILE *out);

#endif
