/* What the functions of dates and times share. */
#pragma once

#include "functions/row.h"
#include "types/calendar.h"

/* Bind hooks. Hive's time functions take text for a time but no number, and no narrowed integer.
 * The strict one refuses a bare NULL too. */
HlStatus hl_bind_times(HlBinding *binding, HlError *err);
HlStatus hl_bind_times_strictly(HlBinding *binding, HlError *err);

HL_INLINE HlStatus hl_return_date_text(HlRow *row, int64_t days) {
    char *room = NULL;
    HL_TRY(hl_row_reserve(row, HL_SCALAR_TEXT_SIZE, &room));
    return hl_return_written(row, hl_format_date(days, room));
}

/* The first day of the month, quarter or year, by how many months it has. */
HL_INLINE int64_t hl_days_floor_to_months(int64_t days, int months) {
    HlCivilDate date = hl_date_of_days(days);
    return hl_days_of_date((HlCivilDate){date.year, date.month - ((date.month - 1) % months), 1});
}
