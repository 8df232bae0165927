/* Functions written against hivelite_udf.h, as functions of the engine. */
#pragma once

#include "functions/signature.h"

/* One entry for each of the UDF's overloads, which must outlive the arena. */
HlStatus hl_foreign_overloads(HlArena *arena, const HlUdf *udf, HlOverloads *overloads,
                              HlError *err);
