/* Java's old calendar, which is Julian before 15 October 1582. Hive's files may count days in it.
 */
#pragma once

#include "types/time.h"

/* Each gives the day that has the same year, month and day in the other calendar. */
int64_t hl_days_from_hybrid(int64_t days);
int64_t hl_days_to_hybrid(int64_t days);

enum { HL_FIRST_GREGORIAN_DAY = -141427, HL_INT96_SIZE = 12 };

/* Parquet's INT96: the nanoseconds of the day, then its Julian day number. */
HlTime hl_time_from_int96(const char *bytes);
void hl_time_to_int96(HlTime time, char *bytes);

/* ORC's two numbers. Its seconds count from the start of 2015 on the writer's clocks, which were
 * then `offset` ahead of UTC. hivelite writes in UTC. */
enum { HL_ORC_EPOCH = 1420070400 };
HlTime hl_time_from_orc(HlTime stored, int32_t offset);
HlTime hl_time_to_orc(HlTime time);
