#include "commands/variables.h"

#include <stdlib.h>

#include "base/user.h"
#include "catalog/partition.h"
#include "types/zone.h"

/* Hive's defaults for hive.variable.substitute.depth and hive.query.max.length. */
enum { MAX_DEPTH = 40, MAX_LENGTH = 10 << 20 };

/* What SET shows for a setting that scripts read, and that has not been set. */
static HlProperty defaults[] = {
    {"hive.cli.print.header", "false"},
    {"hive.default.fileformat", "TextFile"},
    {"hive.default.nulls.last", "true"},
    {"hive.exec.compress.output", "false"},
    {"hive.exec.default.partition.name", HL_DEFAULT_PARTITION},
    {"hive.exec.dynamic.partition", "true"},
    {"hive.exec.dynamic.partition.mode", "nonstrict"},
    {"hive.exec.max.dynamic.partitions", "1000"},
    {"hive.execution.engine", "tez"},
    {"hive.local.time.zone", "LOCAL"},
    {"hive.support.quoted.identifiers", "column"},
    {"hive.variable.substitute", "true"},
};

/* Null unless the name has that prefix. */
static const char *after(const char *name, const char *prefix) {
    return hl_string_starts_with(hl_string(name), hl_string(prefix)) ? name + strlen(prefix) : NULL;
}

bool hl_name_is_variable(const char *name) {
    return after(name, "hivevar:") || after(name, "system:") || after(name, "env:");
}

const char *hl_setting_name(const char *name) {
    return after(name, "hiveconf:") || after(name, "metaconf:") ? strchr(name, ':') + 1 : name;
}

/* Those of Java's that mean something here. */
static const char *system_property(HlArena *arena, const char *name) {
    const char *folder = NULL;
    HlError ignored;
    if (hl_text_equals(name, "user.dir")) {
        return hl_path_absolute(arena, ".", &folder, &ignored) == HL_OK ? folder : NULL;
    }
    if (hl_text_equals(name, "user.name")) {
        return hl_user_name(arena);
    }
    if (hl_text_equals(name, "user.home")) {
        return getenv("HOME");
    }
    if (hl_text_equals(name, "user.timezone")) {
        return hl_zone_of_process()->id;
    }
    return hl_text_equals(name, "java.io.tmpdir") ? hl_temporary_folder() : NULL;
}

const char *hl_session_get(const HlSession *session, HlArena *arena, const char *name) {
    if (after(name, "env:")) {
        return hl_properties_get(&session->variables, name, getenv(after(name, "env:")));
    }
    if (hl_name_is_variable(name)) {
        return hl_properties_get(
            &session->variables, name,
            after(name, "system:") ? system_property(arena, after(name, "system:")) : NULL);
    }
    name = hl_setting_name(name);
    const char *fallback =
        hl_text_equals(name, "hive.metastore.warehouse.dir")
            ? session->warehouse->root
            : hl_properties_get(&(HlProperties){defaults, HL_COUNT_OF(defaults)}, name, NULL);
    return hl_properties_get(&session->settings, name, fallback);
}

/* ---- Substitution ---- */

/* A name with no namespace is a hivevar, never a setting. */
static const char *value_of(const HlSession *session, HlArena *arena, HlString reference) {
    const char *name = hl_string_to_text(arena, reference);
    bool has_namespace = hl_name_is_variable(name) || after(name, "hiveconf:");
    return hl_session_get(session, arena,
                          has_namespace ? name : hl_arena_printf(arena, "hivevar:%s", name));
}

/* One pass. A name holds no $, so in ${a${b}} the inner one goes first. */
static HlStatus substitute_once(const HlSession *session, HlArena *arena, HlString *text,
                                bool *has_changed, HlError *err) {
    HlBuffer out = {.arena = arena};
    size_t copied = 0;
    size_t end = 0;
    for (size_t start = 0;
         (start = hl_string_find(*text, HL_LITERAL("${"), end)) != HL_NOT_FOUND;) {
        end = start + 2;
        while (end < text->length && !strchr("}$ ", text->data[end])) {
            end++;
        }
        const char *value = end < text->length && text->data[end] == '}'
                                ? value_of(session, arena, hl_string_slice(*text, start + 2, end))
                                : NULL;
        if (!value) {
            continue;
        }
        hl_buffer_append_string(&out, hl_string_slice(*text, copied, start));
        hl_buffer_append_text(&out, value);
        copied = end + 1;
        if (out.length > MAX_LENGTH) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "with its variables, the statement is longer than the limit of %d bytes",
                           MAX_LENGTH);
        }
    }
    *has_changed = copied > 0;
    if (!*has_changed) {
        return HL_OK;
    }
    hl_buffer_append_string(&out, hl_string_skip(*text, copied));
    return hl_buffer_finish(&out, text, err);
}

HlStatus hl_session_substitute(const HlSession *session, HlArena *arena, HlString *text,
                               HlError *err) {
    bool has_changed =
        hl_properties_get_boolean(&session->settings, "hive.variable.substitute", true);
    for (size_t depth = 0; has_changed; depth++) {
        if (depth > MAX_DEPTH) {
            return hl_fail(
                err, HL_ERROR_SEMANTIC,
                "variables refer to variables more than %d deep; does one refer to itself?",
                MAX_DEPTH);
        }
        HL_TRY(substitute_once(session, arena, text, &has_changed, err));
    }
    return HL_OK;
}
