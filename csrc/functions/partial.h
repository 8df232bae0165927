/* Running an aggregate in two steps, on different machines. */
#pragma once

#include "functions/function.h"

typedef struct HlAggregateSteps {
    const HlBinding *partial; /* Takes the aggregate's arguments, and gives each group's state. */
    const HlBinding *final;   /* Takes such states, and gives the aggregate's result. */
} HlAggregateSteps;

bool hl_aggregate_can_split(const HlBinding *binding);
/* Either step can be split again. */
HlAggregateSteps hl_aggregate_split(HlArena *arena, const HlBinding *binding);
