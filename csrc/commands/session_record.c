#include "commands/session_record.h"

#include "base/user.h"
#include "binder/macro.h"
#include "commands/resource.h"
#include "plan/memory_table.h"
#include "storage/files.h"
#include "types/zone.h"

/* Each task cuts all the files into morsels, if only to find its own. */
enum { MAX_MORSEL_COUNT = 1 << 18 };

/* The texts of each answer. */
enum { DATABASE, ROOT, REAL_ROOT, SANDBOX, SECONDS, NANOSECONDS };
enum { RESOURCE_KIND, RESOURCE_URI, RESOURCE_PATH, RESOURCE_NAME, RESOURCE_FIELD_COUNT };
enum { FUNCTION_ORIGIN, FUNCTION_DATABASE, FUNCTION_NAME, FUNCTION_CLASS, FIRST_FUNCTION_PATH };

enum { TABLE_NAME, TABLE_ROW_COUNT, FIRST_TABLE_COLUMN };

static const char *numbered(HlArena *arena, const char *question, size_t number) {
    return hl_arena_printf(arena, "%s %zu", question, number);
}

/* ---- On the driver ---- */

static void record_place_and_time(const HlStatement *statement, HlRecording *recording) {
    HlArena *arena = statement->arena;
    const HlWarehouse *warehouse = statement->session->warehouse;
    HlNameList texts = {0};
    HL_APPEND(arena, &texts, statement->environment.database);
    HL_APPEND(arena, &texts, warehouse->root);
    HL_APPEND(arena, &texts, warehouse->real_root);
    HL_APPEND(arena, &texts, warehouse->sandbox);
    hl_names_append_number(arena, &texts, statement->environment.now.seconds);
    hl_names_append_number(arena, &texts, statement->environment.now.nanoseconds);
    hl_recording_put(recording, "session", &texts);
}

/* With the defaults that another machine might not share. */
static void record_settings(const HlStatement *statement, uint64_t scanned_size,
                            HlRecording *recording) {
    HlArena *arena = statement->arena;
    const HlEnvironment *environment = &statement->environment;
    size_t morsel_size = hl_max(environment->options.morsel_size, scanned_size / MAX_MORSEL_COUNT);
    HlProperties settings = {0};
    hl_properties_set(&settings, arena, "user.name", hl_user_name(arena));
    hl_properties_set_all(&settings, arena, environment->settings);
    hl_properties_set(&settings, arena, "hive.local.time.zone", environment->zone->id);
    hl_properties_set(&settings, arena, "hivelite.morsel.size",
                      hl_arena_printf(arena, "%zu", morsel_size));
    hl_properties_set(&settings, arena, "hivelite.threads", "1");
    HlNameList texts = {0};
    for (size_t i = 0; i < settings.count; i++) {
        HL_APPEND(arena, &texts, settings.items[i].key);
        HL_APPEND(arena, &texts, settings.items[i].value);
    }
    hl_recording_put(recording, "settings", &texts);
}

static void record_resources(const HlStatement *statement, HlRecording *recording,
                             HlNameList *paths) {
    HlArena *arena = statement->arena;
    const HlResourceList *resources = &statement->environment.resources;
    HlNameList texts = {0};
    for (size_t i = 0; i < resources->count; i++) {
        hl_names_append_number(arena, &texts, resources->items[i].kind);
        HL_APPEND(arena, &texts, resources->items[i].uri);
        HL_APPEND(arena, &texts, resources->items[i].path);
        HL_APPEND(arena, &texts, resources->items[i].name);
        HL_APPEND(arena, paths, resources->items[i].path);
    }
    hl_recording_put(recording, "resources", &texts);
}

static void record_macros(const HlStatement *statement, HlRecording *recording) {
    HlNameList texts = {0};
    for (const HlMacro *macro = statement->session->macros; macro; macro = macro->earlier) {
        HL_APPEND(statement->arena, &texts, macro->name);
        HL_APPEND(statement->arena, &texts, macro->definition);
    }
    hl_recording_put(recording, "macros", &texts);
}

/* Only the driver reads their rows. */
static void record_registered_tables(const HlStatement *statement, HlRecording *recording) {
    HlArena *arena = statement->arena;
    size_t position = 0;
    size_t count = 0;
    for (const HlRegisteredTable *entry = NULL;
         (entry = hl_map_next(&statement->session->registered_tables, &position));) {
        if (!entry->table) {
            continue;
        }
        const HlType *row = hl_memory_table_row_type(entry->table);
        HlNameList texts = {0};
        HL_APPEND(arena, &texts, entry->name);
        hl_names_append_number(arena, &texts, (int64_t)hl_memory_table_row_count(entry->table));
        for (size_t i = 0; i < row->child_count; i++) {
            HL_APPEND(arena, &texts, row->names[i]);
            HL_APPEND(arena, &texts, hl_type_to_text(arena, row->children[i]));
        }
        hl_recording_put(recording, numbered(arena, "table", count++), &texts);
    }
}

static HlStatus describe_function(const HlStatement *statement, const HlFunctionEntry *function,
                                  HlNameList *texts, HlNameList *paths, HlError *err) {
    HlArena *arena = statement->arena;
    const HlStoredFunction *definition = &function->definition;
    hl_names_append_number(arena, texts, function->origin);
    HL_APPEND(arena, texts, definition->database);
    HL_APPEND(arena, texts, definition->name);
    HL_APPEND(arena, texts, definition->class_name);
    for (size_t i = 0; i < definition->resources.count; i++) {
        const char *uri = definition->resources.items[i].value;
        const char *path = NULL;
        HL_TRY(hl_warehouse_fetch(statement->session->warehouse, arena, uri, &path, err));
        HL_APPEND(arena, texts, uri);
        HL_APPEND(arena, texts, path);
        HL_APPEND(arena, paths, path);
    }
    return HL_OK;
}

HlStatus hl_statement_record(HlStatement *statement, uint64_t scanned_size, HlRecording *recording,
                             HlBaggage *baggage, HlError *err) {
    HlArena *arena = statement->arena;
    HlNameList paths = {0};
    HlNameList created = {0};
    record_place_and_time(statement, recording);
    record_settings(statement, scanned_size, recording);
    record_resources(statement, recording, &paths);
    record_macros(statement, recording);
    record_registered_tables(statement, recording);

    HlFunctionEntryList functions = hl_registry_in_use(statement->session->registry, arena);
    for (size_t i = 0; i < functions.count; i++) {
        const HlFunctionEntry *function = functions.items[i];
        HlNameList texts = {0};
        HL_TRY(describe_function(statement, function, &texts, &paths, err));
        hl_recording_put(recording, numbered(arena, "function", i), &texts);
        if (function->origin == HL_ORIGIN_TEMPORARY && !function->definition.class_name) {
            HL_APPEND(arena, &created, function->definition.name);
        }
    }
    *baggage = (HlBaggage){paths.items, paths.count, created.items, created.count};
    return HL_OK;
}

/* ---- In a task ---- */

static HlStatus locate(HlSession *session, const char *path, const char **copy, HlError *err) {
    HL_TRY(session->host.cluster->locate(session->host.context, path, copy, err));
    *copy = hl_string_to_text(session->arena, hl_string(*copy));
    return HL_OK;
}

static HlStatus replay_resources(HlSession *session, HlNameList texts, HlError *err) {
    for (size_t i = 0; i < texts.count; i += RESOURCE_FIELD_COUNT) {
        HlResource resource = {(HlResourceKind)hl_recorded_number(texts.items[i + RESOURCE_KIND]),
                               texts.items[i + RESOURCE_URI],
                               .name = texts.items[i + RESOURCE_NAME]};
        HL_TRY(locate(session, texts.items[i + RESOURCE_PATH], &resource.path, err));
        HL_APPEND(session->arena, &session->resources, resource);
    }
    return HL_OK;
}

static void replay_macros(HlSession *session, HlNameList texts) {
    for (size_t end = texts.count; end > 0; end -= 2) {
        session->macros = hl_macro_add(session->arena, session->macros, texts.items[end - 2],
                                       texts.items[end - 1]);
    }
}

static HlStatus replay_registered_table(HlSession *session, HlNameList texts, HlError *err) {
    HlArena *arena = session->arena;
    HlNameList names = {0};
    HlTypeList types = {0};
    for (size_t i = FIRST_TABLE_COLUMN; i < texts.count; i += 2) {
        const HlType *type = NULL;
        HL_TRY(hl_parse_type_text(arena, texts.items[i + 1], &type, err));
        HL_APPEND(arena, &names, texts.items[i]);
        HL_APPEND(arena, &types, type);
    }
    HlRegisteredTable entry = {
        texts.items[TABLE_NAME],
        hl_memory_table_stand_in(
            arena, hl_type_nested(arena, HL_STRUCT, types.items, names.items, types.count),
            (size_t)hl_recorded_number(texts.items[TABLE_ROW_COUNT]))};
    hl_map_put(&session->registered_tables, arena, hl_string(entry.name),
               hl_arena_copy(arena, &entry, sizeof entry));
    return HL_OK;
}

/* It is loaded from the copies, but keeps the definition that the metastore has. */
static HlStatus replay_function(HlSession *session, HlNameList texts, HlError *err) {
    HlStoredFunction definition = {texts.items[FUNCTION_DATABASE], texts.items[FUNCTION_NAME],
                                   texts.items[FUNCTION_CLASS]};
    HlStoredFunction copied = definition;
    for (size_t i = FIRST_FUNCTION_PATH; i < texts.count; i += 2) {
        const char *copy = NULL;
        HL_TRY(locate(session, texts.items[i + 1], &copy, err));
        HL_APPEND(session->arena, &definition.resources, {"jar", texts.items[i]});
        HL_APPEND(session->arena, &copied.resources, {"jar", copy});
    }
    HlUdfHandle handle;
    HL_TRY(hl_session_load_function(session, session->arena, &copied, &handle, err));
    return hl_registry_add(session->registry,
                           (HlFunctionOrigin)hl_recorded_number(texts.items[FUNCTION_ORIGIN]),
                           &definition, handle, err);
}

/* The machine's processors are taken to be running a task each. */
static HlStatus replay_settings(HlSession *session, HlNameList texts, HlError *err) {
    HlOptions defaults;
    HL_TRY(hl_options_read(&session->settings, &defaults, err));
    hl_properties_set(
        &session->settings, session->arena, "hivelite.memory.limit",
        hl_arena_printf(session->arena, "%zu", defaults.memory_limit / defaults.thread_count));
    for (size_t i = 0; i < texts.count; i += 2) {
        hl_properties_set(&session->settings, session->arena, texts.items[i], texts.items[i + 1]);
    }
    return HL_OK;
}

static HlStatus replay_each(HlSession *session, const HlRecording *recording, const char *question,
                            HlStatus (*replay)(HlSession *, HlNameList, HlError *), HlError *err) {
    for (size_t i = 0;; i++) {
        HlNameList texts = hl_recording_get(recording, numbered(session->arena, question, i));
        if (texts.count == 0) {
            return HL_OK;
        }
        HL_TRY(replay(session, texts, err));
    }
}

HlStatus hl_session_replay(HlSession *session, const HlRecording *recording, HlError *err) {
    const char *const *place = hl_recording_get(recording, "session").items;
    session->database = place[DATABASE];
    session->warehouse->root = place[ROOT];
    session->warehouse->real_root = place[REAL_ROOT];
    session->warehouse->sandbox = place[SANDBOX];
    /* A task names a new temporary table's folder, but writes where the driver says. */
    session->temporary_folder = session->warehouse->own_folder;
    HL_TRY(replay_settings(session, hl_recording_get(recording, "settings"), err));
    HL_TRY(replay_resources(session, hl_recording_get(recording, "resources"), err));
    replay_macros(session, hl_recording_get(recording, "macros"));
    HL_TRY(replay_each(session, recording, "table", replay_registered_table, err));
    return replay_each(session, recording, "function", replay_function, err);
}

void hl_statement_replay(HlStatement *statement, const HlRecording *recording) {
    const char *const *time = hl_recording_get(recording, "session").items;
    statement->environment.now.seconds = hl_recorded_number(time[SECONDS]);
    statement->environment.now.nanoseconds = hl_recorded_number(time[NANOSECONDS]);
}
