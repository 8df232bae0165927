/* The defaults are those of SemanticAnalyzer.genScriptPlan, and the escapes HiveUtils.escapeText's.
 */
#include "formats/script_rows.h"

#include "formats/delimited.h"

static HlStatus describe_rows(HlArena *arena, const HlEnvironment *environment,
                              const HlAstRowFormat *given, HlStorageFormat *storage,
                              HlTypeList types, bool is_read, HlScriptRows *rows, HlError *err) {
    static const HlProperties no_properties;
    *rows = (HlScriptRows){
        .schema = {storage, &no_properties, .environment = environment, .writes_raw = true},
        .is_escaped =
            hl_properties_get_boolean(environment->settings, "hive.transform.escape.input", false)};
    for (size_t i = 0; i < types.count; i++) {
        HL_APPEND(arena, &rows->schema.columns,
                  {hl_arena_printf(arena, "_col%zu", i), types.items[i]});
    }
    if (given->serde || (!given->is_given && !rows->is_escaped)) {
        hl_properties_set(&storage->serde_properties, arena, "field.delim", "\t");
    }
    hl_properties_set_all(&storage->serde_properties, arena, &given->properties);
    storage->serde = given->serde ? given->serde : storage->serde;
    HL_TRY(hl_format_find(storage, &rows->format, err));
    if (rows->format.kind != HL_FILE_TEXT) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED,
                       "hivelite gives scripts only lines of text, and not the rows of %s",
                       storage->serde);
    }
    HlColumnDefinitionList columns;
    HL_TRY(hl_format_define(&rows->schema, arena, &columns, err));
    for (size_t i = 0; i < hl_min(columns.count, types.count); i++) {
        if (is_read && !hl_type_equals(columns.items[i].type, types.items[i])) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "%s gives column %zu of a script's output the type %s", storage->serde,
                           i + 1, hl_type_name(arena, columns.items[i].type));
        }
    }
    return HL_OK;
}

HlStatus hl_script_input_rows(HlArena *arena, const HlEnvironment *environment,
                              const HlAstTransform *script, HlTypeList types, HlScriptRows *rows,
                              HlError *err) {
    HlStorageFormat *storage = HL_NEW(arena, HlStorageFormat);
    HL_TRY(hl_format_named("TEXTFILE", storage, err));
    storage->serde = script->input_format.is_given ? storage->serde : HL_DELIMITED_JSON_SERDE;
    return describe_rows(arena, environment, &script->input_format, storage, types, false, rows,
                         err);
}

HlStatus hl_script_output_rows(HlArena *arena, const HlEnvironment *environment,
                               const HlAstTransform *script, HlTypeList types, HlScriptRows *rows,
                               HlError *err) {
    HlStorageFormat *storage = HL_NEW(arena, HlStorageFormat);
    HlProperties *properties = &storage->serde_properties;
    HL_TRY(hl_format_named("TEXTFILE", storage, err));
    if (!script->output_format.is_given && script->columns.count == 0) {
        hl_properties_set(properties, arena, "serialization.last.column.takes.rest", "true");
    }
    HL_TRY(
        describe_rows(arena, environment, &script->output_format, storage, types, true, rows, err));
    /* A line break in a value reaches the reader behind a byte that UTF-8 never uses. */
    if (rows->is_escaped && !hl_properties_get(properties, "escape.delim", NULL)) {
        hl_properties_set(properties, arena, "escape.delim", "-1");
    }
    return HL_OK;
}

void hl_script_escape_line(HlString line, HlBuffer *out) {
    static const char special[] = "\\\n\r\t";
    for (size_t i = 0; i + 1 < line.length; i++) {
        const char *found = memchr(special, line.data[i], sizeof special - 1);
        if (found) {
            hl_buffer_append(out, (char[]){'\\', "\\nrt"[found - special]}, 2);
        } else {
            hl_buffer_append(out, line.data[i] == '\1' ? "\t" : &line.data[i], 1);
        }
    }
    hl_buffer_append_byte(out, '\n');
}

typedef struct {
    HlByteSource source;
    char escape; /* The reader's. */
    bool is_after_backslash;
    char block[16 << 10];
} Unescaper;

static char *unescape_byte(Unescaper *unescaper, char byte, char *out) {
    bool is_escaped = unescaper->is_after_backslash;
    unescaper->is_after_backslash = byte == '\\' && !is_escaped;
    if (unescaper->is_after_backslash) {
        return out;
    }
    if (is_escaped && byte == 't') {
        *out++ = '\t';
        return out;
    }
    if (is_escaped && (byte == 'n' || byte == 'r')) {
        *out++ = unescaper->escape;
    } else if (is_escaped && byte != '\\' && byte != '\n' && byte != '\r') {
        *out++ = '\\';
    }
    if (byte == '\xFF' && unescaper->escape == byte) {
        *out++ = byte;
    }
    *out++ = (char)(byte == '\t' ? '\1' : byte);
    return out;
}

static HlStatus read_unescaped(void *context, char *bytes, size_t capacity, size_t *size,
                               HlError *err) {
    enum { MAX_GROWTH = 3 };
    Unescaper *unescaper = context;
    char *out = bytes;
    for (size_t count = 1; count > 0 && out == bytes;) {
        HL_TRY(unescaper->source.read(unescaper->source.context, unescaper->block,
                                      hl_min(sizeof unescaper->block, capacity / MAX_GROWTH),
                                      &count, err));
        for (size_t i = 0; i < count; i++) {
            out = unescape_byte(unescaper, unescaper->block[i], out);
        }
    }
    *size = (size_t)(out - bytes);
    return HL_OK;
}

HlStatus hl_script_unescape(HlArena *arena, const HlScriptRows *rows, HlByteSource *source,
                            HlError *err) {
    HlDelimitedOptions options;
    HL_TRY(hl_delimited_options(&rows->schema, &options, err));
    Unescaper *unescaper = HL_NEW(arena, Unescaper);
    unescaper->source = *source;
    unescaper->escape = options.escape;
    *source = (HlByteSource){unescaper, read_unescaped};
    return HL_OK;
}
