#include "java/channel.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "java/protocol.h"

enum {
    LENGTH_SIZE = sizeof(uint32_t),
    MAX_FRAME_SIZE = INT32_MAX - 16, /* The longest array that Java makes. */
    POLL_MILLISECONDS = 20,
    GOODBYE_POLLS = 250,
};

static int fail_as_lost(HlUdfCall *call) {
    return call->host->fail(call, "the JVM ended while it ran this function, by System.exit, a "
                                  "crash or a signal; the next statement will start another");
}

int hl_java_connect(HlUdfCall *call, const char *address, HlJavaChannel *channel) {
    struct sockaddr_un peer = {.sun_family = AF_UNIX};
    snprintf(peer.sun_path, sizeof peer.sun_path, "%s", address);
    *channel = (HlJavaChannel){.socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    if (channel->socket < 0) {
        return call->host->fail(call, "cannot reach the JVM: %m");
    }
    return connect(channel->socket, (const struct sockaddr *)&peer, sizeof peer) == 0
               ? HL_UDF_OK
               : fail_as_lost(call);
}

void hl_java_disconnect(HlJavaChannel *channel) {
    if (channel->socket >= 0) {
        close(channel->socket);
    }
    free(channel->request.data);
    free(channel->reply.data);
}

static bool reserve(HlJavaBytes *bytes, size_t size) {
    if (size <= bytes->capacity) {
        return true;
    }
    char *data = size <= MAX_FRAME_SIZE ? realloc(bytes->data, 2 * size) : NULL;
    if (data) {
        bytes->data = data;
        bytes->capacity = 2 * size;
    }
    return data != NULL;
}

/* ---- Requests ---- */

void hl_java_begin(HlJavaChannel *channel, char request) {
    channel->request.length = 0;
    hl_java_put_count(channel, 0);
    hl_java_put_byte(channel, request);
}

bool hl_java_make_room(HlJavaChannel *channel, size_t size) {
    channel->is_starved |= !reserve(&channel->request, channel->request.length + size);
    return !channel->is_starved;
}

/* Sends or receives all of `size` bytes. With no call, nothing can cancel it, so it gives up. */
static int transfer(HlUdfCall *call, int socket, short direction, char *data, size_t size) {
    for (int waits = 0; size > 0;) {
        ssize_t moved = direction == POLLOUT ? send(socket, data, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                                             : recv(socket, data, size, MSG_DONTWAIT);
        if (moved > 0) {
            data += moved;
            size -= (size_t)moved;
        } else if (moved == 0 || errno != EAGAIN) {
            return call ? fail_as_lost(call) : HL_UDF_ERROR;
        } else if (call ? call->host->poll(call) != HL_UDF_OK : ++waits > GOODBYE_POLLS) {
            return HL_UDF_ERROR;
        } else {
            poll(&(struct pollfd){socket, direction}, 1, POLL_MILLISECONDS);
        }
    }
    return HL_UDF_OK;
}

static int send_request(HlUdfCall *call, HlJavaChannel *channel) {
    HlJavaBytes *request = &channel->request;
    memcpy(request->data, &(uint32_t){(uint32_t)(request->length - LENGTH_SIZE)}, LENGTH_SIZE);
    channel->is_answered = false;
    return transfer(call, channel->socket, POLLOUT, request->data, request->length);
}

/* ---- Replies ---- */

static int receive(HlUdfCall *call, HlJavaChannel *channel) {
    HlJavaBytes *reply = &channel->reply;
    uint32_t length = 0;
    reply->length = channel->position = 0;
    while (length == 0) {
        if (transfer(call, channel->socket, POLLIN, (char *)&length, sizeof length) != HL_UDF_OK) {
            return HL_UDF_ERROR;
        }
    }
    if (!reserve(reply, length)) {
        return call->host->fail(call, "there is no memory for %u bytes of results", length);
    }
    if (transfer(call, channel->socket, POLLIN, reply->data, length) != HL_UDF_OK) {
        return HL_UDF_ERROR;
    }
    reply->length = length;
    int status = hl_java_take_byte(channel);
    channel->is_answered = status != HL_JAVA_MORE;
    return status == HL_JAVA_FAILURE
               ? call->host->fail(call, "%.*s", (int)length - 1, reply->data + 1)
               : HL_UDF_OK;
}

int hl_java_ask(HlUdfCall *call, HlJavaChannel *channel) {
    if (channel->is_starved || channel->request.length > MAX_FRAME_SIZE) {
        return call->host->fail(
            call,
            "a batch of its arguments is too large to send to the JVM; lower hivelite.batch.rows");
    }
    return send_request(call, channel) == HL_UDF_OK ? receive(call, channel) : HL_UDF_ERROR;
}

int hl_java_refill(HlUdfCall *call, HlJavaChannel *channel) {
    if (channel->position < channel->reply.length) {
        return HL_UDF_OK;
    }
    return channel->is_answered ? call->host->fail(call, "the JVM's reply ended early")
                                : receive(call, channel);
}

void hl_java_say_goodbye(HlJavaChannel *channel, char request) {
    if (channel->is_answered && !channel->is_starved) {
        hl_java_begin(channel, request);
        uint32_t length = 0;
        if (send_request(NULL, channel) == HL_UDF_OK) {
            transfer(NULL, channel->socket, POLLIN, (char *)&length, sizeof length);
        }
    }
}
