/* One conversation with the JVM: frames on a socket, each a 32-bit length and then its bytes.
 * protocol.h says what they hold. Functions that return an int fail as an HlUdfHost's do. */
#pragma once

#include <string.h>

#include "hivelite_udf.h"

typedef struct HlJavaBytes {
    char *data;
    size_t length;
    size_t capacity;
} HlJavaBytes;

typedef struct HlJavaChannel {
    int socket;
    HlJavaBytes request;
    HlJavaBytes reply;
    size_t position;  /* What has been taken of the reply. */
    bool is_starved;  /* The request ran out of memory, which sending it will report. */
    bool is_answered; /* The JVM is waiting for the next request. */
} HlJavaChannel;

/* Close it even if this fails. */
int hl_java_connect(HlUdfCall *call, const char *address, HlJavaChannel *channel);
void hl_java_disconnect(HlJavaChannel *channel);

void hl_java_begin(HlJavaChannel *channel, char request);
bool hl_java_make_room(HlJavaChannel *channel, size_t size);

static inline void hl_java_put(HlJavaChannel *channel, const void *data, size_t size) {
    HlJavaBytes *request = &channel->request;
    if (size > 0 &&
        (size <= request->capacity - request->length || hl_java_make_room(channel, size))) {
        memcpy(request->data + request->length, data, size);
        request->length += size;
    }
}

static inline void hl_java_put_byte(HlJavaChannel *channel, int byte) {
    hl_java_put(channel, &(char){(char)byte}, 1);
}

static inline void hl_java_put_count(HlJavaChannel *channel, size_t count) {
    hl_java_put(channel, &(uint32_t){(uint32_t)count}, sizeof(uint32_t));
}

static inline void hl_java_put_string(HlJavaChannel *channel, HlString text) {
    hl_java_put_count(channel, text.length);
    hl_java_put(channel, text.data, text.length);
}

static inline void hl_java_put_text(HlJavaChannel *channel, const char *text) {
    hl_java_put_string(channel, (HlString){text, strlen(text)});
}

/* Sends the request, and receives the first frame of its reply. */
int hl_java_ask(HlUdfCall *call, HlJavaChannel *channel);
/* Receives the next frame of the reply, if this one has all been taken. */
int hl_java_refill(HlUdfCall *call, HlJavaChannel *channel);
/* Sends a last request if the JVM is waiting for one, and gives it a few seconds to answer. */
void hl_java_say_goodbye(HlJavaChannel *channel, char request);

/* Past the end of the frame this gives null, and those below give zeros and empty strings. */
static inline const char *hl_java_advance(HlJavaChannel *channel, size_t size) {
    if (size > channel->reply.length - channel->position) {
        return NULL;
    }
    channel->position += size;
    return channel->reply.data + channel->position - size;
}

/* Of up to eight bytes. */
static inline void hl_java_take(HlJavaChannel *channel, void *data, size_t size) {
    const void *taken = hl_java_advance(channel, size);
    memcpy(data, taken ? taken : &(uint64_t){0}, size);
}

static inline int hl_java_take_byte(HlJavaChannel *channel) {
    uint8_t byte = 0;
    hl_java_take(channel, &byte, sizeof byte);
    return byte;
}

static inline size_t hl_java_take_count(HlJavaChannel *channel) {
    uint32_t count = 0;
    hl_java_take(channel, &count, sizeof count);
    return count;
}

static inline HlString hl_java_take_string(HlJavaChannel *channel) {
    size_t length = hl_java_take_count(channel);
    const char *data = hl_java_advance(channel, length);
    return data ? (HlString){data, length} : (HlString){"", 0};
}
