#include "base/options.h"

#include "base/deadline.h"
#include "base/thread.h"

enum {
    MAX_THREADS = 1024,
    MIN_MORSEL_SIZE = 16,
    DEFAULT_MORSEL_SIZE = 2 << 20,
    DEFAULT_MIN_DISTRIBUTED_SIZE = 256 << 20,
    DEFAULT_SPLIT_SIZE = 256 << 20,
    DEFAULT_BROADCAST_SIZE = 32 << 20,
    MIN_MEMORY_LIMIT = 1 << 20
};

static HlOnce once = HL_ONCE_INIT;
static size_t default_memory_limit;

static void measure_memory(void) { default_memory_limit = hl_budget_default_limit(); }

/* Digits, and perhaps a unit such as K, MB or GiB. Zero if that is not what the text is. */
static size_t parse_size(HlString text) {
    size_t size = 0;
    for (; text.length > 0 && hl_is_digit(text.data[0]) && size < SIZE_MAX / 100;
         text = hl_string_skip(text, 1)) {
        size = (size * 10) + (size_t)(text.data[0] - '0');
    }
    text = hl_string_trim(text);
    for (const char *unit = "kmgt"; text.length > 0 && *unit; unit++) {
        size = size < SIZE_MAX >> 10 ? size << 10 : 0;
        HlString rest = hl_string_skip(text, 1);
        if (hl_to_lower(text.data[0]) == *unit &&
            (rest.length == 0 || hl_string_equals_ignoring_case(rest, "b") ||
             hl_string_equals_ignoring_case(rest, "ib"))) {
            return size;
        }
    }
    return text.length == 0 ? size : 0;
}

static HlStatus read_size(const HlProperties *settings, const char *key, size_t least, size_t most,
                          size_t *value, HlError *err) {
    const char *text = hl_properties_get(settings, key, NULL);
    if (!text) {
        return HL_OK;
    }
    *value = parse_size(hl_string(text));
    if (*value >= least && *value <= most) {
        return HL_OK;
    }
    if (most == SIZE_MAX) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "%s must be a size such as 512MB, of at least %zu bytes, not '%s'", key,
                       least, text);
    }
    return hl_fail(err, HL_ERROR_SEMANTIC, "%s must be a number from %zu to %zu, not '%s'", key,
                   least, most, text);
}

HlStatus hl_options_read(const HlProperties *settings, HlOptions *options, HlError *err) {
    hl_once(&once, measure_memory);
    *options = (HlOptions){
        .thread_count = hl_processor_count(),
        .memory_limit = default_memory_limit,
        .spill_size = SIZE_MAX,
        .batch_rows = HL_BATCH_ROWS,
        .morsel_size = DEFAULT_MORSEL_SIZE,
        .min_distributed_size = DEFAULT_MIN_DISTRIBUTED_SIZE,
        .split_size = DEFAULT_SPLIT_SIZE,
        .broadcast_size = DEFAULT_BROADCAST_SIZE,
        .optimize = hl_properties_get_boolean(settings, "hivelite.optimize", true),
        .simd = hl_properties_get_boolean(settings, "hivelite.simd", true),
    };
    HL_TRY(hl_timeout_read(settings, &options->timeout, err));
    HL_TRY(read_size(settings, "hivelite.threads", 1, MAX_THREADS, &options->thread_count, err));
    HL_TRY(read_size(settings, "hivelite.memory.limit", MIN_MEMORY_LIMIT, SIZE_MAX,
                     &options->memory_limit, err));
    HL_TRY(read_size(settings, "hivelite.spill.size", 1, SIZE_MAX, &options->spill_size, err));
    HL_TRY(read_size(settings, "hivelite.batch.rows", 1, HL_BATCH_ROWS, &options->batch_rows, err));
    HL_TRY(read_size(settings, "hivelite.spark.min.size", 1, SIZE_MAX,
                     &options->min_distributed_size, err));
    HL_TRY(
        read_size(settings, "hivelite.spark.split.size", 1, SIZE_MAX, &options->split_size, err));
    HL_TRY(read_size(settings, "hivelite.spark.broadcast.size", 1, SIZE_MAX,
                     &options->broadcast_size, err));
    return read_size(settings, "hivelite.morsel.size", MIN_MORSEL_SIZE, SIZE_MAX,
                     &options->morsel_size, err);
}
