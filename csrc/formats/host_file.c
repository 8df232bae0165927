#include "formats/host_file.h"

#include "formats/bounds.h"
#include "vector/text.h"

static void write_text(const char *text, HlBuffer *out) {
    hl_json_write_string(hl_string(text ? text : ""), out);
}

/* Of equal keys, the last counts. */
static void write_properties(const HlProperties *properties, HlBuffer *out) {
    for (size_t i = 0; i < properties->count; i++) {
        hl_buffer_append_byte(out, ',');
        write_text(properties->items[i].key, out);
        hl_buffer_append_byte(out, ':');
        write_text(properties->items[i].value, out);
    }
}

static void write_request(const HlHostRequest *request, HlBuffer *out) {
    const HlFileSchema *schema = request->schema;
    hl_buffer_printf(out,
                     "{\"format\":\"%s\",\"is_for_writing\":%s,\"descriptor\":%d,\"columns\":[",
                     request->format, request->is_for_writing ? "true" : "false",
                     request->file ? request->file->descriptor : -1);
    for (size_t i = 0; i < schema->columns.count; i++) {
        hl_buffer_append_text(out, i ? "," : "");
        write_text(schema->columns.items[i].name, out);
    }
    hl_buffer_append_text(out, "],\"wanted\":[");
    for (size_t i = 0; i < request->wanted.count; i++) {
        hl_buffer_printf(out, "%s%zu", i ? "," : "", hl_selection_row(request->wanted, i));
    }
    hl_buffer_append_text(out, "],\"bounds\":");
    hl_bounds_write_json(schema, out);
    hl_buffer_printf(out, ",\"stands_in\":%s,\"thread_count\":%zu,\"properties\":{\"\":\"\"",
                     request->stands_in ? "true" : "false", hl_max(request->thread_count, 1));
    write_properties(schema->environment->settings, out);
    write_properties(&schema->storage->serde_properties, out);
    write_properties(schema->properties, out);
    hl_buffer_append_text(out, "}}");
}

HlStatus hl_host_file_open(HlArena *arena, const HlHostRequest *request, HlHostFile **file,
                           HlError *err) {
    const HlHost *host = request->schema->environment->host;
    HlBuffer json = {.arena = arena};
    HlString text;
    write_request(request, &json);
    HL_TRY(hl_buffer_finish(&json, &text, err));
    HL_TRY(host->formats->open(host->context, text, file, err));
    hl_arena_defer(arena, host->formats->close, *file);
    return HL_OK;
}

HlStatus hl_host_file_explain(const HlHostRequest *request, HlStatus status, HlError *err) {
    if (status == HL_OK) {
        return HL_OK;
    }
    if (!request->is_for_writing) {
        return hl_format_explain_reading(request->file->path, request->format, status, err);
    }
    HlError cause = *err;
    return hl_fail(err, cause.kind, "cannot write the rows as %s: %s", request->format,
                   cause.message);
}
