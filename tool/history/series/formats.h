/* The forms that a timeline can take; docs/history.md describes them. The caller checks the stream
 * for errors. */
#ifndef IRGRIND_HISTORY_SERIES_FORMATS_H
#define IRGRIND_HISTORY_SERIES_FORMATS_H

#include "history/series/timeline.h"
#include "render/document.h"

/* As text or Markdown: each benchmark's steps, what was not counted, and a table of all. */
void timeline_write_document(const Timeline *timeline, Document *document);

/* Only the benchmarks that have drifted most, in few enough bytes to follow a gate's comment. */
void timeline_write_drift(const Timeline *timeline, Document *document);

/* A new object with all of it. */
json_t *timeline_json(const Timeline *timeline);

/* One page, with a chart for each benchmark and metric. */
void timeline_write_html(const Timeline *timeline, FILE *out);

#endif
