/* A type's name as a function: int(x) is CAST(x AS int). SHOW FUNCTIONS lists none of them. */
#include "functions/function.h"

enum { FLAGS = HL_FUNCTION_CASTS | HL_FUNCTION_INTERNAL };

/* The argument's conversion does all the work. */
static HlStatus bind_conversion(HlBinding *binding, HlError *) {
    binding->argument_types[0] = binding->result_type;
    binding->run = hl_call_return_argument;
    return HL_OK;
}

const HlFunction hl_conversion_functions[] = {
    {.signature = "boolean(value any) -> boolean", .flags = FLAGS, .bind = bind_conversion},
    {.signature = "tinyint(value any) -> tinyint", .flags = FLAGS, .bind = bind_conversion},
    {.signature = "smallint(value any) -> smallint", .flags = FLAGS, .bind = bind_conversion},
    {.signature = "int(value any) -> int",
     .aliases = "integer",
     .flags = FLAGS,
     .bind = bind_conversion},
    {.signature = "bigint(value any) -> bigint", .flags = FLAGS, .bind = bind_conversion},
    {.signature = "float(value any) -> float",
     .aliases = "real",
     .flags = FLAGS,
     .bind = bind_conversion},
    {.signature = "double(value any) -> double", .flags = FLAGS, .bind = bind_conversion},
    {.signature = "string(value any) -> string", .flags = FLAGS, .bind = bind_conversion},
    {.signature = "binary(value any) -> binary", .flags = FLAGS, .bind = bind_conversion},
    {.signature = "date(value any) -> date", .flags = FLAGS, .bind = bind_conversion},
    {.signature = "timestamp(value any) -> timestamp", .flags = FLAGS, .bind = bind_conversion},
    {.signature = "interval_year_month(value any) -> interval_year_month",
     .flags = FLAGS,
     .bind = bind_conversion},
    {.signature = "interval_day_time(value any) -> interval_day_time",
     .flags = FLAGS,
     .bind = bind_conversion},
    {0},
};
