/* A type's name as a function: int(x) is CAST(x AS int). SHOW FUNCTIONS lists none of them. */
#include "functions/cast.h"

static HlStatus bind_conversion(HlBinding *binding, HlError *err) {
    const HlBinding *cast = NULL;
    HL_TRY(hl_cast_bind(binding->arena, binding->environment, binding->argument_types[0],
                        binding->result_type, HL_CAST_EXPLICIT, &cast, err));
    binding->flags |= HL_FUNCTION_ANY_SCALE;
    binding->run = cast->run;
    binding->data = cast->data;
    return HL_OK;
}

const HlFunction hl_conversion_functions[] = {
    {.signature = "boolean(value any) -> boolean",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "tinyint(value any) -> tinyint",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "smallint(value any) -> smallint",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "int(value any) -> int",
     .aliases = "integer",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "bigint(value any) -> bigint",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "float(value any) -> float",
     .aliases = "real",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "double(value any) -> double",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "string(value any) -> string",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "binary(value any) -> binary",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "date(value any) -> date",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "timestamp(value any) -> timestamp",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "interval_year_month(value any) -> interval_year_month",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {.signature = "interval_day_time(value any) -> interval_day_time",
     .flags = HL_FUNCTION_INTERNAL,
     .bind = bind_conversion},
    {0},
};
