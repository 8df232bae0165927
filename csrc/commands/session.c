/* SET and RESET. */
#include "commands/statement.h"
#include "types/clock.h"

static const char *without_namespace(const char *key) {
    return hl_string_starts_with(hl_string(key), HL_LITERAL("hiveconf:"))
               ? key + strlen("hiveconf:")
               : key;
}

HlStatus hl_session_set(HlSession *session, const char *key, const char *value, HlError *err) {
    HlOptions checked;
    HlProperty setting = {without_namespace(key), value};
    if (setting.key[0] == '\0') {
        return hl_fail(err, HL_ERROR_SYNTAX, "SET needs a key before the =");
    }
    HL_TRY(hl_options_read(&(HlProperties){&setting, 1, 1}, &checked, err));
    HL_TRY(hl_clock_read(&(HlProperties){&setting, 1, 1}, &(const HlTimeZone *){0}, &(HlTime){0},
                         err));
    if (hl_text_equals(setting.key, HL_SANDBOX_SETTING)) {
        HL_TRY(hl_warehouse_confine(session->warehouse, session->arena, value, err));
    }
    hl_properties_set(&session->settings, session->arena, setting.key, value);
    return HL_OK;
}

static void show_settings(HlStatement *statement, const char *key) {
    const HlProperties *settings = &statement->session->settings;
    HlNameList lines = {0};
    for (size_t i = 0; i < settings->count; i++) {
        const HlProperty *setting = &settings->items[i];
        if (!key || hl_text_equals(setting->key, without_namespace(key))) {
            HL_APPEND(statement->arena, &lines,
                      hl_arena_printf(statement->arena, "%s=%s", key ? key : setting->key,
                                      setting->value));
        }
    }
    if (key && lines.count == 0) {
        HL_APPEND(statement->arena, &lines,
                  hl_arena_printf(statement->arena, "%s is undefined", key));
    }
    hl_names_sort(&lines);
    hl_statement_show(statement, (const char *[]){"set"}, 1, &lines);
}

static void reset_settings(HlProperties *settings, const HlNameList *keys) {
    settings->count = keys->count > 0 ? settings->count : 0;
    for (size_t i = 0; i < keys->count; i++) {
        hl_properties_remove(settings, keys->items[i]);
    }
}

HlStatus hl_run_session_command(HlStatement *statement, const HlAstSessionCommand *command,
                                HlError *err) {
    if (command->kind == HL_COMMAND_RESET) {
        reset_settings(&statement->session->settings, &command->arguments);
    } else if (command->value) {
        return hl_session_set(statement->session, command->key, command->value, err);
    } else {
        show_settings(statement, command->key);
    }
    return HL_OK;
}
