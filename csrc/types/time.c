#include "types/time.h"

HlTime hl_time_from_nanoseconds(HlInt128 nanoseconds) {
    HlTime whole = {.seconds = (int64_t)(nanoseconds / HL_NANOSECONDS_PER_SECOND)};
    return hl_time_add(whole,
                       (HlTime){.nanoseconds = (int64_t)(nanoseconds % HL_NANOSECONDS_PER_SECOND)});
}

HlTime hl_time_add(HlTime left, HlTime right) {
    int64_t nanoseconds = left.nanoseconds + right.nanoseconds;
    return (HlTime){
        .nanoseconds = hl_floor_modulo(nanoseconds, HL_NANOSECONDS_PER_SECOND),
        .seconds = (int64_t)((uint64_t)left.seconds + (uint64_t)right.seconds +
                             (uint64_t)hl_floor_divide(nanoseconds, HL_NANOSECONDS_PER_SECOND)),
    };
}

HlTime hl_time_negate(HlTime time) {
    return hl_time_add((HlTime){0},
                       (HlTime){-time.nanoseconds, (int64_t)(0 - (uint64_t)time.seconds)});
}
