/* Each engine thread has a conversation with a thread of the JVM, which has its own instance of the
 * function, as a task has in Hive. Rows cross a batch at a time. */
#include "java/function.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "java/protocol.h"
#include "java/values.h"

typedef struct {
    HlUdf udf;
    HlJavaFunction function;
} Adapter;

typedef struct {
    HlJavaChannel channel;
    bool is_open;
    size_t rows_awaited; /* Rows sent to a table function, whose output has not all been taken. */
} Conversation;

/* One mention of the function. */
typedef struct {
    HlString arguments; /* The end of its HL_JAVA_OPEN request. */
    /* The groups of a GROUP BY pass between threads, which therefore take turns at this one. */
    bool is_shared;
    Conversation shared;
    pthread_mutex_t turn;
    bool is_constant[];
} Site;

static void end_conversation(void *resource) {
    Conversation *conversation = resource;
    hl_java_say_goodbye(&conversation->channel, HL_JAVA_CLOSE);
    hl_java_disconnect(&conversation->channel);
}

static bool is_live(const HlUdfCall *call, size_t row) {
    return (call->live[row / 64] >> (row % 64)) & 1;
}

static int begin_open(HlUdfCall *call, HlJavaChannel *channel) {
    const HlJavaFunction *function = call->udf->data;
    int code = hl_java_connect(call, function->address, channel);
    hl_java_begin(channel, HL_JAVA_OPEN);
    hl_java_put(channel, function->identity.data, function->identity.length);
    hl_java_put_count(channel, (size_t)gettid());
    return code;
}

/* ---- Binding ---- */

static int put_arguments(HlUdfCall *call, HlJavaChannel *channel, Site *site) {
    hl_java_put_byte(channel, call->is_windowed);
    const char *key = NULL;
    const char *value = NULL;
    for (size_t i = 0; call->host->setting(call, i, &key, &value); i++) {
        hl_java_put_byte(channel, true);
        hl_java_put_text(channel, key);
        hl_java_put_text(channel, value);
    }
    hl_java_put_byte(channel, false);
    hl_java_put_count(channel, call->argument_count);
    int code = HL_UDF_OK;
    for (size_t i = 0; i < call->argument_count && code == HL_UDF_OK; i++) {
        const HlColumn *argument = &call->arguments[i];
        site->is_constant[i] = argument->validity != NULL;
        hl_java_put_text(channel, call->host->type_name(call, argument->type));
        hl_java_put_byte(channel, site->is_constant[i]);
        code = site->is_constant[i] ? hl_java_put_value(call, channel, argument, 0) : HL_UDF_OK;
    }
    return code;
}

/* A copy with a terminator, or null. */
static char *keep(HlUdfCall *call, HlString bytes) {
    char *copy = call->host->allocate_lasting(call, bytes.length + 1);
    if (copy) {
        memcpy(copy, bytes.data, bytes.length);
        copy[bytes.length] = '\0';
    }
    return copy;
}

static int learn_type(HlUdfCall *call, HlJavaChannel *channel, Site *site) {
    if (begin_open(call, channel) != HL_UDF_OK) {
        return HL_UDF_ERROR;
    }
    size_t start = channel->request.length;
    if (put_arguments(call, channel, site) != HL_UDF_OK ||
        hl_java_ask(call, channel) != HL_UDF_OK) {
        return HL_UDF_ERROR;
    }
    site->arguments = (HlString){channel->request.data + start, channel->request.length - start};
    site->arguments.data = keep(call, site->arguments);
    const char *type = site->arguments.data ? keep(call, hl_java_take_string(channel)) : NULL;
    call->result->type = type ? call->host->parse_type(call, type) : NULL;
    return call->result->type ? HL_UDF_OK : HL_UDF_ERROR;
}

static int bind_function(HlUdfCall *call) {
    const HlJavaFunction *function = call->udf->data;
    Site *site = call->bound =
        call->host->allocate_lasting(call, sizeof *site + call->argument_count);
    if (!site || function->revive(call, function) != HL_UDF_OK) {
        return HL_UDF_ERROR;
    }
    *site = (Site){.is_shared = function->kind == HL_JAVA_AGGREGATE && !call->is_windowed,
                   .shared.channel.socket = -1,
                   .turn = PTHREAD_MUTEX_INITIALIZER};
    call->host->defer(call, end_conversation, &site->shared);
    HlJavaChannel channel;
    int code = learn_type(call, &channel, site);
    hl_java_say_goodbye(&channel, HL_JAVA_FORGET);
    hl_java_disconnect(&channel);
    return code;
}

/* ---- A thread's conversation ---- */

static int open_function(HlUdfCall *call) {
    Site *site = call->bound;
    if (site->is_shared) {
        call->state = &site->shared;
        return HL_UDF_OK;
    }
    Conversation *conversation = call->state =
        call->host->allocate_lasting(call, sizeof *conversation);
    if (!conversation) {
        return HL_UDF_ERROR;
    }
    *conversation = (Conversation){.channel.socket = -1};
    return HL_UDF_OK;
}

static void close_function(HlUdfCall *call) {
    const Site *site = call->bound;
    if (!site->is_shared) {
        end_conversation(call->state);
    }
}

static int in_turn(HlUdfCall *call, int (*talk)(HlUdfCall *call)) {
    enum { PAUSE_MICROSECONDS = 200 };
    Site *site = call->bound;
    if (!site->is_shared) {
        return talk(call);
    }
    while (pthread_mutex_trylock(&site->turn) != 0) {
        if (call->host->poll(call) != HL_UDF_OK) {
            return HL_UDF_ERROR;
        }
        usleep(PAUSE_MICROSECONDS);
    }
    int code = site->shared.is_open && !site->shared.channel.is_answered
                   ? call->host->fail(call, "it failed on another thread")
                   : talk(call);
    pthread_mutex_unlock(&site->turn);
    return code;
}

/* The conversation starts with its first request, so a thread that gets no rows costs nothing. */
static HlJavaChannel *begin(HlUdfCall *call, char request) {
    Conversation *conversation = call->state;
    HlJavaChannel *channel = &conversation->channel;
    if (!conversation->is_open) {
        const Site *site = call->bound;
        hl_java_disconnect(channel);
        if (begin_open(call, channel) != HL_UDF_OK) {
            return NULL;
        }
        hl_java_put(channel, site->arguments.data, site->arguments.length);
        if (hl_java_ask(call, channel) != HL_UDF_OK) {
            return NULL;
        }
        conversation->is_open = true;
    }
    hl_java_begin(channel, request);
    return channel;
}

/* A group is known by its address, which a later group may take over. So the JVM is also told
 * whether it has met this one, which is all that the group's own byte holds. */
static void put_group(HlJavaChannel *channel, void *group) {
    bool *is_known = group;
    hl_java_put(channel, &(uint64_t){(uintptr_t)group}, sizeof(uint64_t));
    hl_java_put_byte(channel, *is_known);
    *is_known = true;
}

static size_t count_live(const HlUdfCall *call, size_t first) {
    size_t count = 0;
    for (size_t row = first; row < call->row_count; row++) {
        count += is_live(call, row);
    }
    return count;
}

/* Sends the live rows from `first` on. Null on failure. */
static HlJavaChannel *ask_about_rows(HlUdfCall *call, char request, size_t first) {
    const Site *site = call->bound;
    HlJavaChannel *channel = begin(call, request);
    if (!channel) {
        return NULL;
    }
    hl_java_put_count(channel, count_live(call, first));
    int code = HL_UDF_OK;
    for (size_t row = first; row < call->row_count; row++) {
        if (!is_live(call, row)) {
            continue;
        }
        if (request == HL_JAVA_ITERATE) {
            put_group(channel, call->groups[row]);
        }
        for (size_t i = 0; i < call->argument_count && code == HL_UDF_OK; i++) {
            code = site->is_constant[i]
                       ? HL_UDF_OK
                       : hl_java_put_value(call, channel, &call->arguments[i], row);
        }
    }
    return code == HL_UDF_OK && hl_java_ask(call, channel) == HL_UDF_OK ? channel : NULL;
}

static int take_result(HlUdfCall *call, size_t row) {
    Conversation *conversation = call->state;
    return hl_java_refill(call, &conversation->channel) == HL_UDF_OK
               ? hl_java_take_value(call, &conversation->channel, call->result, row)
               : HL_UDF_ERROR;
}

/* ---- The three kinds ---- */

static int evaluate(HlUdfCall *call) {
    int code = ask_about_rows(call, HL_JAVA_EVALUATE, 0) ? HL_UDF_OK : HL_UDF_ERROR;
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        code = is_live(call, row) ? take_result(call, row) : HL_UDF_OK;
    }
    return code;
}

static int iterate_rows(HlUdfCall *call) {
    return ask_about_rows(call, HL_JAVA_ITERATE, 0) ? HL_UDF_OK : HL_UDF_ERROR;
}

static int iterate(HlUdfCall *call) { return in_turn(call, iterate_rows); }

static int terminate_groups(HlUdfCall *call) {
    HlJavaChannel *channel = begin(call, HL_JAVA_TERMINATE);
    if (!channel) {
        return HL_UDF_ERROR;
    }
    hl_java_put_count(channel, call->row_count);
    for (size_t row = 0; row < call->row_count; row++) {
        put_group(channel, call->groups[row]);
    }
    int code = hl_java_ask(call, channel);
    for (size_t row = 0; row < call->row_count && code == HL_UDF_OK; row++) {
        code = take_result(call, row);
    }
    return code;
}

/* The engine asks about each of the call's groups in turn. The first answers for all. */
static int terminate(HlUdfCall *call, void *, size_t row) {
    return row == 0 ? in_turn(call, terminate_groups) : HL_UDF_OK;
}

static int take_output_row(HlUdfCall *call, size_t out) {
    Conversation *conversation = call->state;
    if (hl_java_refill(call, &conversation->channel) != HL_UDF_OK) {
        return HL_UDF_ERROR;
    }
    if (hl_java_take_byte(&conversation->channel)) {
        return hl_java_take_value(call, &conversation->channel, call->result, out);
    }
    conversation->rows_awaited--;
    return HL_UDF_DONE;
}

/* The JVM is given the rest of the batch at once, and gets ahead only as far as the socket holds.
 */
static int process(HlUdfCall *call, size_t row, size_t out) {
    Conversation *conversation = call->state;
    if (conversation->rows_awaited == 0) {
        if (!ask_about_rows(call, HL_JAVA_PROCESS, row)) {
            return HL_UDF_ERROR;
        }
        conversation->rows_awaited = count_live(call, row);
    }
    return take_output_row(call, out);
}

static int finish(HlUdfCall *call, size_t out) {
    Conversation *conversation = call->state;
    if (conversation->rows_awaited == 0) {
        HlJavaChannel *channel = begin(call, HL_JAVA_FINISH);
        if (!channel || hl_java_ask(call, channel) != HL_UDF_OK) {
            return HL_UDF_ERROR;
        }
        conversation->rows_awaited = 1;
    }
    return take_output_row(call, out);
}

HlStatus hl_java_function(HlJavaFunction function, HlUdfHandle *handle, HlError *err) {
    static const HlUdf kinds[] = {
        [HL_JAVA_SCALAR] = {.batch = evaluate},
        [HL_JAVA_AGGREGATE] = {.group_size = sizeof(bool),
                               .batch = iterate,
                               .terminate = terminate},
        [HL_JAVA_TABLE] = {.next = process, .finish = finish},
    };
    Adapter *adapter = malloc(sizeof *adapter);
    if (!adapter) {
        return hl_fail(err, HL_ERROR_MEMORY, "there is no memory for the function");
    }
    *adapter = (Adapter){kinds[function.kind], function};
    HlUdf *udf = &adapter->udf;
    udf->abi_version = HL_UDF_ABI_VERSION;
    udf->flags = function.flags | HL_UDF_SEES_NULLS;
    udf->signature = "(arguments any...) -> ?";
    udf->summary = function.summary;
    udf->bind = bind_function;
    udf->open = open_function;
    udf->close = close_function;
    udf->data = &adapter->function;
    *handle = (HlUdfHandle){udf, free, adapter};
    return HL_OK;
}
