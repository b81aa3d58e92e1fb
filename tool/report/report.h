/* A profile made ready for a view: its stacks chosen, filtered and compared with a base. */
#ifndef IRGRIND_REPORT_REPORT_H
#define IRGRIND_REPORT_REPORT_H

#include "diff/normalize.h"
#include "profile/calltree_filter.h"
#include "profile/dwarf/inline_frames.h"
#include "render/document.h"

typedef enum { VIEW_FLAT, VIEW_TREE, VIEW_SCOPES, VIEW_FOLDED, VIEW_FLAME, VIEW_HTML } View;

typedef enum { SORT_COMM, SORT_DSO, SORT_SYMBOL, SORT_FILE, SORT_LINE, SORT_KEYS } SortKey;
typedef enum { ORDER_CALLER, ORDER_CALLEE } ChainOrder;

typedef struct {
    View view;
    Format format;
    Terminal terminal;
    const char *event; /* NULL: Ir, or else the profile's first */
    const char *title; /* NULL: the profiled command */
    Filter filter;
    Renames renames;
    double percent_limit;
    bool per_thread;
    bool inlined_frames; /* not with a base, whose debug information is seldom available */
    SortKey sort[SORT_KEYS];
    size_t sort_count;
    ChainOrder order;
    bool by_self; /* the tree view ranks rows by self cost, not by inclusive cost */
    bool omit_source;
    StrVec source_folders; /* each ends in a slash */
    StrVec source_maps;    /* each is OLD=NEW */
} ReportOptions;

typedef struct {
    const ReportOptions *options;
    const Profile *profile;
    CallTree tree;
    InlinedFrames inlined;
    uint32_t event;
    Cost total; /* of the tree: what percentages are of */
    Cost least; /* the smallest cost that reaches the percent limit */
    char *title;
    char *base_title; /* its file and command; NULL without a base */
    StrVec caveats;   /* sentences that a reader must not miss */
} Report;

/* The Keep flags with which the profile must be read for these options. */
unsigned report_needs(const ReportOptions *options);

/* Whether `key` is one of the flat view's. */
bool report_sorts_by(const ReportOptions *options, SortKey key);

/* Fails, saying why, if the profile cannot give this view. `base` may be NULL. `profile` gains
 * inlined frames if the options ask. It and they must outlive the report, which report_free
 * releases after success. */
bool report_prepare(Report *report, Profile *profile, const Profile *base,
                    const ReportOptions *options, Error *error);
void report_free(Report *report);

/* Whether what report_write writes has a place for the caveats. If not, the caller shows them. */
bool report_states_caveats(const Report *report);

/* Writes the view, which is any but view_html.h's. The caller checks the stream for errors. */
void report_write(const Report *report, FILE *out);

#endif
