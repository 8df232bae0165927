/* One function of each kind. example.py has the same three. */
#include <hivelite_udf.h>

/* ---- A scalar function with two overloads ---- */

static int add_integers(HlUdfCall *call, size_t row) {
    int64_t sum = 0;
    for (size_t i = 0; i < call->argument_count; i++) {
        const HlColumn *value = &call->arguments[i];
        sum += hl_udf_is_null(value, row) ? 0 : hl_udf_integer(value, row);
    }
    return hl_udf_set_integer(call->result, row, sum);
}

static int add_doubles(HlUdfCall *call, size_t row) {
    double sum = 0;
    for (size_t i = 0; i < call->argument_count; i++) {
        const HlColumn *value = &call->arguments[i];
        sum += hl_udf_is_null(value, row) ? 0 : hl_udf_double(value, row);
    }
    return hl_udf_set_double(call->result, row, sum);
}

static const HlUdf doubles_overload = {
    .signature = "(double...) -> double",
    .row = add_doubles,
    .flags = HL_UDF_DETERMINISTIC | HL_UDF_SEES_NULLS,
};

HL_UDF(example_add, .signature = "(int...) -> int", .row = add_integers,
       .flags = HL_UDF_DETERMINISTIC | HL_UDF_SEES_NULLS, .overload = &doubles_overload,
       .summary = "The sum of the arguments that are not NULL.");

/* ---- An aggregate ---- */

typedef struct {
    double total;
    int64_t count;
} Mean;

static int mean_iterate(HlUdfCall *call, void *group, size_t row) {
    Mean *mean = group;
    mean->total += hl_udf_double(&call->arguments[0], row);
    mean->count++;
    return HL_UDF_OK;
}

static int mean_merge(HlUdfCall *call, void *group, const void *partial, size_t size) {
    if (size != sizeof(Mean)) {
        return call->host->fail(call, "the partial result is not a mean");
    }
    Mean *mean = group;
    const Mean *other = partial;
    mean->total += other->total;
    mean->count += other->count;
    return HL_UDF_OK;
}

static int mean_terminate(HlUdfCall *call, void *group, size_t row) {
    const Mean *mean = group;
    return mean->count == 0
               ? hl_udf_set_null(call->result, row)
               : hl_udf_set_double(call->result, row, mean->total / (double)mean->count);
}

HL_UDF(example_avg, .signature = "(value double) -> double", .group_size = sizeof(Mean),
       .iterate = mean_iterate, .merge = mean_merge, .terminate = mean_terminate,
       .summary = "The mean of the values that are not NULL.");

/* ---- A table function ---- */

static int next_word(HlUdfCall *call, size_t row, size_t out) {
    HlString text = hl_udf_string(&call->arguments[0], row);
    size_t start = call->position;
    while (start < text.length && text.data[start] == ' ') {
        start++;
    }
    size_t end = start;
    while (end < text.length && text.data[end] != ' ') {
        end++;
    }
    if (start == end) {
        return HL_UDF_DONE;
    }
    call->position = end;
    hl_udf_set_string(&call->result->children[0], out, (HlString){text.data + start, end - start});
    return hl_udf_set_integer(&call->result->children[1], out, (int64_t)(end - start));
}

HL_UDF(example_words, .signature = "(text string) -> struct<word:string,length:bigint>",
       .next = next_word, .summary = "A row for each word of a text.");
