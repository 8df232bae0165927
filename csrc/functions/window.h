/* Functions that exist only with OVER. Any aggregate works there too, and needs nothing from here.
 */
#pragma once

#include "functions/function.h"
#include "rows/sort_key.h"

/* Some consecutive rows, from `start` up to but not including `end`. */
typedef struct HlRowSpan {
    size_t start;
    size_t end;
} HlRowSpan;

/* Where a row stands. Only the differences between these row numbers mean anything. */
typedef struct HlWindowPlace {
    size_t row;
    HlRowSpan partition;
    HlRowSpan peers; /* The rows that tie with it in the window's order. */
    HlRowSpan frame;
    size_t dense_rank;
} HlWindowPlace;

/* How many rows in a row one step of a path takes. */
typedef enum HlPathRepeat { HL_PATH_ONCE, HL_PATH_ONE_OR_MORE, HL_PATH_ANY_NUMBER } HlPathRepeat;

/* A function computes its result, as a `run` kernel whose call has `places`, or has `pick`, or
 * follows a path. */
typedef struct HlWindowDef {
    /* The row whose first argument is the result. With HL_NOT_FOUND the result is the current row's
     * third argument, or NULL if there is none. */
    size_t (*pick)(const HlBinding *binding, const HlWindowPlace *place);
    /* Its result depends on the frame. A constant TRUE as its second argument, which IGNORE NULLS
     * stands for, trims from the frame's ends the rows whose first argument is NULL. */
    bool reads_frame;
    /* Its result is the array of its first argument in the rows that a path takes from this one.
     * The other arguments are the steps' conditions, and its binding's data their repeats. */
    bool follows_path;
    HlRanking ranking; /* Lets a filter on the result become a limit on each partition. */
} HlWindowDef;
