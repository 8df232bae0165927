/* Hash aggregation, of any size. Each task groups the rows that it is given in a table of its own.
 * A morsel of the result is one partition of the hashes, gathered from all the tables as it is
 * read. A small result is one morsel, in key order, as Hive's single reducer gives it. */
#pragma once

#include "exec/pipeline.h"

typedef struct HlGrouping HlGrouping;
/* Takes batches that have certain columns, for some of a grouping's calls. */
typedef struct HlGroupFeed HlGroupFeed;

/* `rival_count` groupings, this one included, are fed side by side and share the memory. */
HlGrouping *hl_grouping_new(HlExecution *execution, HlSymbolList keys, HlAggregateCallList calls,
                            size_t rival_count);
/* In a small result, whatever the settings say. */
void hl_grouping_put_nulls_first(HlGrouping *grouping);
/* Make every feed before using any. `is_fed` has an entry for each call. A row whose `presence`,
 * if that is given, is NULL makes its group exist but goes to no call. */
const HlGroupFeed *hl_grouping_feed(HlGrouping *grouping, const HlSymbolList *columns,
                                    const bool *is_fed, const HlSymbol *presence);
HlStatus hl_group_feed_add(const HlGroupFeed *feed, const HlTask *task, const HlBatch *batch,
                           HlSelection rows, HlArena *scratch, HlError *err);
/* Ends the feeding, and gives `pipeline` the result's morsels. */
HlStatus hl_grouping_finish(HlGrouping *grouping, HlPipeline *pipeline, HlError *err);

/* One task's source of the result: the keys, then the calls' results. */
typedef struct HlGroupReader HlGroupReader;

HlGroupReader *hl_group_reader_new(const HlGrouping *grouping, HlTask *task);
HlStatus hl_group_reader_step(HlGroupReader *reader, HlStep *step, HlError *err);
