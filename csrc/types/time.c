#include "types/time.h"

HlTime hl_time_from_nanoseconds(HlInt128 nanoseconds) {
    HlTime whole = {.seconds = (int64_t)(nanoseconds / HL_NANOSECONDS_PER_SECOND)};
    return hl_time_add(whole,
                       (HlTime){.nanoseconds = (int64_t)(nanoseconds % HL_NANOSECONDS_PER_SECOND)});
}
