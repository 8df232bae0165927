/* Cutting a plan into fragments, from its leaves up. Each stage runs as soon as it is cut, so that
 * its true size decides how the next one reads it. */
#pragma once

#include "cluster/stage.h"

/* What becomes of a plan's rows, through the nodes that only pass them on. */
typedef struct HlReader {
    bool is_writer;
    bool keeps_state; /* A script or a user's function, which may rely on DISTRIBUTE BY. */
} HlReader;

/* Takes the plan apart. The fragment gives at least the symbols that it did. */
HlStatus hl_cut(HlJob *job, HlPlan *plan, HlReader reader, HlFragment *fragment, HlError *err);

/* Each of these is given the fragment of the node's input, and adds the node to it. */
HlStatus hl_cut_aggregate(HlJob *job, HlPlan *plan, HlFragment *fragment, HlError *err);
HlStatus hl_cut_sort(HlJob *job, HlPlan *plan, HlReader reader, HlFragment *fragment, HlError *err);
HlStatus hl_cut_join(HlJob *job, HlPlan *plan, HlFragment *left, HlFragment *right, HlError *err);
