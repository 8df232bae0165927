#include "functions/cast_zoned.h"

#include "functions/row.h"
#include "types/zone.h"

static HlStatus from_zoned_row(HlRow *row) {
    HlTime local = hl_zone_to_local(row->call->binding->environment->zone, hl_arg_time(row, 0));
    return hl_result_type(row)->kind == HL_DATE ? hl_return_integer(row, hl_time_to_days(local))
                                                : hl_return_time(row, local);
}

static HlStatus to_zoned_row(HlRow *row) {
    HlTime local = hl_arg_type(row, 0)->kind == HL_DATE ? hl_time_from_days(hl_arg_integer(row, 0))
                                                        : hl_arg_time(row, 0);
    return hl_return_time(row, hl_zone_to_instant(row->call->binding->environment->zone, local));
}

HlStatus hl_cast_zoned(HlCall *call) {
    return call->result->type->kind == HL_TIMESTAMP_LOCAL ? hl_each_row(call, to_zoned_row)
                                                          : hl_each_row(call, from_zoned_row);
}
