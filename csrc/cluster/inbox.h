/* The blocks that a process has received of one stage. They are read in the order of the tasks that
 * sent them, so that answers do not depend on which task was first. */
#pragma once

#include "cluster/block.h"
#include "exec/pipeline.h"

typedef struct HlInbox HlInbox;

HlInbox *hl_inbox_new(HlArena *arena);
HlStatus hl_inbox_add(HlInbox *inbox, HlString block, HlError *err);
/* Ends the adding, and gives the number of blocks. */
size_t hl_inbox_close(HlInbox *inbox);
/* A block without its header. It borrows from the inbox and from `scratch`. */
HlStatus hl_inbox_read(const HlInbox *inbox, size_t index, HlArena *scratch, HlString *contents,
                       HlError *err);

/* Gives the rows of an HL_PLAN_RECEIVE's inbox. */
extern const HlOperatorDef hl_receive_operator;
