/* What functions that compare their arguments share. Each of these is for a `bind`. */
#pragma once

#include "functions/function.h"

/* Converts the listed arguments to the one type in which Hive compares them. */
HlStatus hl_binding_make_comparable(HlBinding *binding, HlSelection arguments, HlError *err);

/* The type in which `=` compares two of the arguments. Unlike the above, it reads a constant in the
 * light of what it is compared with, and takes a BOOLEAN as a number. */
HlStatus hl_binding_pair_type(const HlBinding *binding, size_t left, size_t right,
                              const HlType **type, HlError *err);

/* Refuses to compare types that would lose digits, unless the settings allow it. */
HlStatus hl_binding_check_type_safety(const HlBinding *binding, size_t left, size_t right,
                                      HlError *err);

/* Refuses to compare a number with a timestamp, unless the settings allow it. */
HlStatus hl_binding_check_time_conversion(const HlBinding *binding, size_t left, size_t right,
                                          HlError *err);

HlStatus hl_binding_refuse_comparison(const HlBinding *binding, const HlType *left,
                                      const HlType *right, HlError *err);
