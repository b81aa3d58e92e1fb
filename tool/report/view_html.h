/* The html view. It prepares its own reports, one for each event. */
#ifndef IRGRIND_REPORT_VIEW_HTML_H
#define IRGRIND_REPORT_VIEW_HTML_H

#include "report/report.h"

/* Writes a page of the event that the options name, or else of all that can be shown. It takes what
 * report_prepare takes and fails as that does, before anything is written. */
bool view_html(Profile *profile, Profile *base, const ReportOptions *options, FILE *out,
               Error *error);

#endif
