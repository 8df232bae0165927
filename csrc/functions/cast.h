/* Conversions between types. A value that does not convert becomes NULL. */
#pragma once

#include "functions/function.h"

/* Hive's CAST and its argument converters disagree about times as numbers: only CAST heeds
 * hive.strict.timestamp.conversion and the session's zone. Only it writes nested values as text. */
typedef enum HlCastRules { HL_CAST_EXPLICIT, HL_CAST_IMPLICIT } HlCastRules;

bool hl_cast_exists(const HlType *from, const HlType *to);

/* Converts the first `count` rows. The result may share the source's buffers. */
HlStatus hl_cast_vector(const HlVector *source, size_t count, const HlType *to, HlCastRules rules,
                        const HlEnvironment *environment, HlArena *arena, HlVector *result,
                        HlError *err);

/* A function of one argument that does the same. Fails if Hive would refuse the conversion. */
HlStatus hl_cast_bind(HlArena *arena, const HlEnvironment *environment, const HlType *from,
                      const HlType *to, HlCastRules rules, const HlBinding **binding, HlError *err);
