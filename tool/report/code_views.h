/* What a page shows of its functions below the line: disassembly, and the change from the base by
 * line and by instruction. */
#ifndef IRGRIND_REPORT_CODE_VIEWS_H
#define IRGRIND_REPORT_CODE_VIEWS_H

#include "diff/path_pairing.h"
#include "render/frame_list.h"
#include "report/report.h"

/* A new object: CodeViews in web/code.js. The candidate is the report's profile, and the base may
 * be NULL. Both gain the code that is shown. */
json_t *code_views_json(const Report *report, Profile *const profiles[SIDES], FrameList *frames);

#endif
