/* The parts of a URL, as java.net.URL finds them. */
#include <arpa/inet.h>

#include "base/bytes.h"
#include "functions/regex.h"
#include "functions/tuple.h"

typedef enum { HOST, PROTOCOL, AUTHORITY, USERINFO, PATH, QUERY, REF, FILE_PART, PART_COUNT } Part;

/* A part that is absent has null data. */
typedef struct {
    HlString parts[PATH];
    HlString
        rest; /* From the path on. Nothing there can be malformed, so it is cut only on demand. */
} Url;

/* Takes off the first `separator` and what follows, which it gives. */
HL_INLINE HlString cut_after(HlString *text, const char *separator) {
    size_t length = hl_bytes_find_any(*text, separator);
    HlString after = length < text->length ? hl_string_skip(*text, length + 1) : (HlString){0};
    text->length = length;
    return after;
}

/* Gives what precedes the first of the `stops`, and takes it off the front. */
HL_INLINE HlString take_until(HlString *text, const char *stops) {
    HlString taken = hl_string_slice(*text, 0, hl_bytes_find_any(*text, stops));
    *text = hl_string_skip(*text, taken.length);
    return taken;
}

HL_INLINE bool take_prefix(HlString *text, HlString prefix) {
    bool is_there = hl_string_starts_with(*text, prefix);
    *text = is_there ? hl_string_skip(*text, prefix.length) : *text;
    return is_there;
}

/* Java refuses a protocol that it cannot open. */
static HlString find_protocol(HlString name) {
    static const char *const protocols[] = {"https",  "http", "ftp", "file",
                                            "mailto", "jar",  "jrt", "jmod"};
    for (size_t i = 0; i < HL_COUNT_OF(protocols); i++) {
        if (hl_string_equals_ignoring_case(name, protocols[i])) {
            return (HlString){protocols[i], name.length};
        }
    }
    return (HlString){0};
}

static bool is_ipv6_address(HlString text) {
    char copy[INET6_ADDRSTRLEN] = {0};
    cut_after(&text, "%");
    return text.length < sizeof copy &&
           inet_pton(AF_INET6, memcpy(copy, text.data, text.length), &(struct in6_addr){0}) == 1;
}

static bool is_port(HlString text) {
    int64_t port = 0;
    return text.length == 0 ||
           (hl_parse_integer(text, &port) && !memchr(text.data, '.', text.length) && port >= -1 &&
            port <= INT32_MAX);
}

static bool parse_authority(HlString authority, Url *url) {
    HlString user = authority;
    HlString host = cut_after(&user, "@");
    url->parts[AUTHORITY] = authority;
    if (host.data && memchr(host.data, '@', host.length)) {
        return true; /* Java then gives up on both. */
    }
    url->parts[USERINFO] = host.data ? user : (HlString){0};
    host = host.data ? host : authority;
    HlString port;
    if (host.length && host.data[0] == '[') {
        HlString address = hl_string_skip(host, 1);
        port = cut_after(&address, "]");
        if (!port.data || !is_ipv6_address(address) || (port.length && port.data[0] != ':')) {
            return false;
        }
        host.length -= port.length;
        port = hl_string_skip(port, port.length > 0);
    } else {
        port = cut_after(&host, ":");
    }
    url->parts[HOST] = host;
    return is_port(port);
}

HL_INLINE HlString take_protocol(HlString *text) {
    if (take_prefix(text, HL_LITERAL("https:"))) {
        return HL_LITERAL("https");
    }
    if (take_prefix(text, HL_LITERAL("http:"))) {
        return HL_LITERAL("http");
    }
    HlString name = *text;
    *text = cut_after(&name, ":");
    if (text->data && hl_string_equals_ignoring_case(name, "url")) {
        name = *text;
        *text = cut_after(&name, ":");
    }
    return text->data ? find_protocol(name) : (HlString){0};
}

/* Most authorities are just a host. */
HL_INLINE bool take_authority(HlString *text, Url *url) {
    HlString authority = take_until(text, "/?#@:[");
    url->parts[AUTHORITY] = url->parts[HOST] = authority;
    if (text->length == 0 || text->data[0] == '/') {
        return true;
    }
    authority.length += take_until(text, "/?#").length;
    url->parts[HOST] = HL_LITERAL("");
    return parse_authority(authority, url);
}

/* False if it is malformed. */
HL_INLINE bool parse_url(HlString text, Url *url) {
    HlString rest = hl_string_trim(text);
    url->parts[PROTOCOL] = take_protocol(&rest);
    url->parts[HOST] = HL_LITERAL("");
    url->parts[AUTHORITY] = url->parts[USERINFO] = (HlString){0};
    if (!url->parts[PROTOCOL].data ||
        (!hl_string_starts_with(rest, HL_LITERAL("////")) && take_prefix(&rest, HL_LITERAL("//")) &&
         !take_authority(&rest, url))) {
        return false;
    }
    url->rest = rest;
    return true;
}

HL_INLINE HlString part_of(const Url *url, Part part) {
    HlString rest = url->rest;
    switch (part) {
    case PATH:
        return take_until(&rest, "?#");
    case FILE_PART:
        return take_until(&rest, "#");
    case REF:
        return cut_after(&rest, "#");
    case QUERY:
        cut_after(&rest, "#");
        return cut_after(&rest, "?");
    default:
        return part < PATH ? url->parts[part] : (HlString){0};
    }
}

HL_INLINE Part part_named(HlString name) {
    const HlString names[] = {
        HL_LITERAL("HOST"), HL_LITERAL("PROTOCOL"), HL_LITERAL("AUTHORITY"), HL_LITERAL("USERINFO"),
        HL_LITERAL("PATH"), HL_LITERAL("QUERY"),    HL_LITERAL("REF"),       HL_LITERAL("FILE")};
#pragma GCC unroll 8 /* Each name is then compared as a constant. */
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (hl_string_equals(name, names[part])) {
            return (Part)part;
        }
    }
    return PART_COUNT;
}

/* Hive takes the key for a regular expression. */
static HlStatus search_query(HlRow *row, HlString query, HlString key, HlString *value) {
    HlCall *call = row->call;
    HlRegex *regex = call->state;
    HlString pattern;
    bool is_found = false;
    hl_buffer_printf(hl_row_buffer(row), "(&|^)%.*s=([^&]*)", HL_STRING_ARGS(key));
    HL_TRY(hl_buffer_finish(&call->buffer, &pattern, call->err));
    HL_TRY(hl_regex_compile(regex, pattern, call->err));
    HL_TRY(hl_regex_start(regex, &query, call->arena, call->err));
    HL_TRY(hl_regex_find(regex, &is_found, call->err));
    *value = is_found && hl_regex_group_count(regex) > 1 ? hl_regex_group(regex, 2) : (HlString){0};
    return HL_OK;
}

static HlStatus find_parameter(HlRow *row, HlString query, HlString key, HlString *value) {
    *value = (HlString){0};
    for (size_t i = 0; query.data && i < key.length; i++) {
        if (!hl_is_letter(key.data[i]) && !hl_is_digit(key.data[i]) && key.data[i] != '_') {
            return search_query(row, query, key, value);
        }
    }
    for (HlString pair; !value->data && hl_string_split(&query, '&', &pair);) {
        if (pair.length > key.length && pair.data[key.length] == '=' &&
            hl_string_starts_with(pair, key)) {
            *value = hl_string_skip(pair, key.length + 1);
        }
    }
    return HL_OK;
}

static HlStatus open_regex(HlCall *call) {
    call->state = hl_regex_new(call->lasting, call->binding->environment, 0);
    return HL_OK;
}

static HlStatus parse_url_row(HlRow *row) {
    Url url;
    Part part = part_named(hl_arg_string(row, 1));
    if (!parse_url(hl_arg_string(row, 0), &url) || (hl_arg_count(row) > 2 && part != QUERY)) {
        return hl_return_null(row);
    }
    HlString value = part_of(&url, part);
    if (hl_arg_count(row) > 2) {
        HL_TRY(find_parameter(row, value, hl_arg_string(row, 2), &value));
    }
    return hl_return_optional_string(row, value);
}

static HlStatus parse_url_batch(HlCall *call) { return hl_each_row(call, parse_url_row); }

static HlStatus parse_url_tuple_row(HlRow *row) {
    Url url;
    bool is_valid = !hl_arg_is_null(row, 0) && parse_url(hl_arg_string(row, 0), &url);
    size_t slot = 0;
    HL_TRY(hl_return_list(row, 1, &slot));
    for (size_t i = 1; i < hl_arg_count(row); i++) {
        HlString name = hl_arg_is_null(row, i) ? HL_LITERAL("") : hl_arg_string(row, i);
        HlString value = is_valid ? part_of(&url, part_named(name)) : (HlString){0};
        if (is_valid && take_prefix(&name, HL_LITERAL("QUERY:"))) {
            HL_TRY(find_parameter(row, part_of(&url, QUERY), name, &value));
        }
        hl_tuple_set(row, slot, i, value);
    }
    return HL_OK;
}

static HlStatus parse_url_tuple_batch(HlCall *call) {
    return hl_each_row(call, parse_url_tuple_row);
}

const HlFunction hl_url_functions[] = {
    {
        .signature = "parse_url(url string, part string, key string?) -> string",
        .open = open_regex,
        .run = parse_url_batch,
        .summary = "A URL's HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO, or with "
                   "a key one value of its QUERY; NULL if the URL is malformed.",
        .example = {"parse_url('http://example.com/p?a=1&b=2', 'QUERY', 'b')", "2"},
    },
    {
        .signature = "parse_url_tuple(url primitive, part primitive, more primitive...) -> ?",
        .flags = HL_FUNCTION_TABLE | HL_FUNCTION_SEES_NULLS,
        .bind = hl_bind_tuple,
        .open = open_regex,
        .run = parse_url_tuple_batch,
        .summary = "One row with several parts of a URL, named as for parse_url or as QUERY:key.",
        .example = {"parse_url_tuple('http://example.com/p?a=1', 'HOST', 'QUERY:a')",
                    "example.com\t1"},
    },
    {0},
};
