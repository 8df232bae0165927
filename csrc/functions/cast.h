/* Conversions between types. A value that does not convert becomes NULL. */
#pragma once

#include "functions/function.h"

/* Unlike Hive's argument converters, its CAST heeds hive.strict.timestamp.conversion, writes nested
 * values as text, and reads a timestamp in the session's zone. The cast that it adds to an operand
 * does all but the last. */
typedef enum HlCastRules { HL_CAST_EXPLICIT, HL_CAST_IMPLICIT, HL_CAST_OPERAND } HlCastRules;

bool hl_cast_exists(const HlType *from, const HlType *to);
/* Fails if hive.strict.timestamp.conversion forbids it. */
HlStatus hl_cast_check_strictness(const HlEnvironment *environment, const HlType *from,
                                  const HlType *to, HlError *err);

/* Converts the first `count` rows. The result may share the source's buffers. */
HlStatus hl_cast_vector(const HlVector *source, size_t count, const HlType *to, HlCastRules rules,
                        const HlEnvironment *environment, HlArena *arena, HlVector *result,
                        HlError *err);

/* A function of one argument that does the same. Fails if Hive would refuse the conversion. */
HlStatus hl_cast_bind(HlArena *arena, const HlEnvironment *environment, const HlType *from,
                      const HlType *to, HlCastRules rules, const HlBinding **binding, HlError *err);
/* Whether it is such a function from one integer type to a wider one, which changes no value. */
bool hl_cast_only_widens(const HlBinding *binding);
/* The same, or another that gives the same number or text, or else NULL. */
bool hl_cast_is_exact(const HlBinding *binding);
