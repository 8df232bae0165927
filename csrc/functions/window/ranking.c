/* The window functions that say where a row stands in its partition. */
#include "functions/row.h"
#include "functions/window.h"

HL_INLINE const HlWindowPlace *place_of(const HlRow *row) { return &row->call->places[row->index]; }

HL_INLINE size_t partition_size(const HlWindowPlace *place) {
    return place->partition.end - place->partition.start;
}

HL_INLINE HlStatus return_count(HlRow *row, size_t count) {
    return hl_return_integer(row, hl_integer_wrap((int64_t)count, HL_INT));
}

static HlStatus row_number_row(HlRow *row) {
    return return_count(row, place_of(row)->row - place_of(row)->partition.start + 1);
}

static HlStatus rank_row(HlRow *row) {
    return return_count(row, place_of(row)->peers.start - place_of(row)->partition.start + 1);
}

static HlStatus dense_rank_row(HlRow *row) { return return_count(row, place_of(row)->dense_rank); }

static HlStatus percent_rank_row(HlRow *row) {
    const HlWindowPlace *place = place_of(row);
    return hl_return_double(row, (double)(place->peers.start - place->partition.start) /
                                     (double)hl_max(partition_size(place) - 1, 1));
}

static HlStatus cume_dist_row(HlRow *row) {
    const HlWindowPlace *place = place_of(row);
    return hl_return_double(row, (double)(place->peers.end - place->partition.start) /
                                     (double)partition_size(place));
}

/* The rows left over by an even split go one each to the first tiles. */
static HlStatus ntile_row(HlRow *row) {
    int64_t tile_count = hl_arg_integer(row, 0);
    if (hl_arg_is_null(row, 0) || tile_count <= 0) {
        return hl_call_fail(row->call, "the number of tiles must be positive");
    }
    const HlWindowPlace *place = place_of(row);
    size_t index = place->row - place->partition.start;
    size_t size = partition_size(place) / (size_t)tile_count;
    size_t larger_count = partition_size(place) % (size_t)tile_count;
    bool is_in_larger = index < larger_count * (size + 1);
    return return_count(row,
                        1 + (is_in_larger ? index / (size + 1) : (index - larger_count) / size));
}

static HlStatus row_number_batch(HlCall *call) { return hl_each_row(call, row_number_row); }
static HlStatus rank_batch(HlCall *call) { return hl_each_row(call, rank_row); }
static HlStatus dense_rank_batch(HlCall *call) { return hl_each_row(call, dense_rank_row); }
static HlStatus percent_rank_batch(HlCall *call) { return hl_each_row(call, percent_rank_row); }
static HlStatus cume_dist_batch(HlCall *call) { return hl_each_row(call, cume_dist_row); }
static HlStatus ntile_batch(HlCall *call) { return hl_each_row(call, ntile_row); }

static const HlWindowDef unranked = {0};

const HlFunction hl_ranking_functions[] = {
    {
        .signature = "row_number() -> int",
        .run = row_number_batch,
        .window = &(const HlWindowDef){.ranking = HL_RANKING_ROW_NUMBER},
        .summary = "The row's number in its partition, from 1.",
        .example = {"row_number() OVER (ORDER BY x) AS n FROM (VALUES (5), (5)) t(x) ORDER BY n "
                    "DESC LIMIT 1",
                    "2"},
    },
    {
        .signature = "rank() -> int",
        .run = rank_batch,
        .window = &(const HlWindowDef){.ranking = HL_RANKING_RANK},
        .summary = "One more than the rows that come before this one and do not tie with it. With "
                   "WITHIN GROUP, the rank that a row of the given values would have.",
        .example =
            {"rank() OVER (ORDER BY x) FROM (VALUES (5), (5), (7)) t(x) ORDER BY x DESC LIMIT 1",
             "3"},
    },
    {
        .signature = "dense_rank() -> int",
        .run = dense_rank_batch,
        .window = &(const HlWindowDef){.ranking = HL_RANKING_DENSE_RANK},
        .summary = "Like rank, but rows that tie count as one, so there are no gaps.",
        .example = {"dense_rank() OVER (ORDER BY x) FROM (VALUES (5), (5), (7)) t(x) ORDER BY x "
                    "DESC LIMIT 1",
                    "2"},
    },
    {
        .signature = "percent_rank() -> double",
        .run = percent_rank_batch,
        .window = &unranked,
        .summary = "The rank scaled to run from 0 to 1: (rank - 1) / (rows - 1).",
        .example = {"percent_rank() OVER (ORDER BY x) FROM (VALUES (5), (7), (7)) t(x) ORDER BY x "
                    "DESC LIMIT 1",
                    "0.5"},
    },
    {
        .signature = "cume_dist() -> double",
        .run = cume_dist_batch,
        .window = &unranked,
        .summary = "The share of the partition's rows that come before this one or tie with it.",
        .example = {"cume_dist() OVER (ORDER BY x) FROM (VALUES (5), (7)) t(x) ORDER BY x LIMIT 1",
                    "0.5"},
    },
    {
        .signature = "ntile(tiles int) -> int",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = ntile_batch,
        .window = &unranked,
        .summary = "Which of so many nearly equal parts of its partition the row is in, from 1.",
        .example =
            {"ntile(2) OVER (ORDER BY x) FROM (VALUES (5), (6), (7)) t(x) ORDER BY x DESC LIMIT 1",
             "2"},
    },
    {0},
};
