/* SET and RESET. */
#include "commands/variables.h"
#include "types/clock.h"

static HlStatus set_setting(HlSession *session, HlProperty setting, HlError *err) {
    HlOptions checked;
    HL_TRY(hl_options_read(&(HlProperties){&setting, 1, 1}, &checked, err));
    HL_TRY(hl_clock_read(&(HlProperties){&setting, 1, 1}, &(const HlTimeZone *){0}, &(HlTime){0},
                         err));
    if (hl_text_equals(setting.key, HL_SANDBOX_SETTING)) {
        HL_TRY(hl_warehouse_confine(session->warehouse, session->arena, setting.value, err));
    }
    hl_properties_set(&session->settings, session->arena, setting.key, setting.value);
    return HL_OK;
}

HlStatus hl_session_set(HlSession *session, const char *key, const char *value, HlError *err) {
    if (key[0] == '\0' || key[strlen(key) - 1] == ':') {
        return hl_fail(err, HL_ERROR_SYNTAX, "SET needs a key before the =");
    }
    if (hl_string_starts_with(hl_string(key), HL_LITERAL("env:"))) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "env: variables cannot be set");
    }
    if (!hl_name_is_variable(key)) {
        return set_setting(session, (HlProperty){hl_setting_name(key), value}, err);
    }
    hl_properties_set(&session->variables, session->arena, key, value);
    return HL_OK;
}

/* A store's credentials, which hive.conf.hidden.list keeps out of logs. */
static bool is_secret(const char *key) {
    static const char *const marks[] = {".key", "Key", "secret", "token", "password"};
    bool is_marked = false;
    for (size_t i = 0; i < HL_COUNT_OF(marks); i++) {
        is_marked |= strstr(key, marks[i]) != NULL;
    }
    return is_marked && hl_string_starts_with(hl_string(key), HL_LITERAL("fs."));
}

static void list_settings(HlArena *arena, const HlProperties *settings, HlNameList *lines) {
    for (size_t i = 0; i < settings->count; i++) {
        HlProperty setting = settings->items[i];
        if (!is_secret(setting.key)) {
            HL_APPEND(arena, lines, hl_arena_printf(arena, "%s=%s", setting.key, setting.value));
        }
    }
}

static HlStatus show_settings(HlStatement *statement, const char *key, HlError *err) {
    const HlSession *session = statement->session;
    HlArena *arena = statement->arena;
    HlNameList lines = {0};
    if (key && is_secret(hl_setting_name(key))) {
        HL_APPEND(arena, &lines, hl_arena_printf(arena, "%s is a hidden config", key));
    } else if (key) {
        const char *value = hl_session_get(session, arena, key);
        if (!value && (hl_name_is_variable(key) || hl_setting_name(key) != key)) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "%s is undefined", key);
        }
        value = value ? value
                      : hl_session_get(session, arena, hl_arena_printf(arena, "hivevar:%s", key));
        HL_APPEND(arena, &lines,
                  value ? hl_arena_printf(arena, "%s=%s", key, value)
                        : hl_arena_printf(arena, "%s is undefined", key));
    } else {
        list_settings(arena, &session->settings, &lines);
        list_settings(arena, &session->variables, &lines);
        hl_names_sort(&lines);
    }
    hl_statement_show(statement, (const char *[]){"set"}, 1, &lines);
    return HL_OK;
}

static void reset_settings(HlProperties *settings, const HlNameList *keys) {
    settings->count = keys->count > 0 ? settings->count : 0;
    for (size_t i = 0; i < keys->count; i++) {
        hl_properties_remove(settings, hl_setting_name(keys->items[i]));
    }
}

HlStatus hl_run_session_command(HlStatement *statement, const HlAstSessionCommand *command,
                                HlError *err) {
    if (command->kind == HL_COMMAND_RESET) {
        reset_settings(&statement->session->settings, &command->arguments);
        return HL_OK;
    }
    return command->value ? hl_session_set(statement->session, command->key, command->value, err)
                          : show_settings(statement, command->key, err);
}
