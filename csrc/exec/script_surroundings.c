#include "exec/script_surroundings.h"

#include "storage/files.h"

enum { MAX_COPIED_SIZE = 16 << 20, MAX_VARIABLE_SIZE = 20 << 10 };

/* Code is small, and is copied: it then runs without its execute bit, and finds the other added
 * files beside itself. Large data is only linked. */
static HlStatus place_resource(HlArena *arena, const HlHost *host, const HlResource *resource,
                               const char *place, HlError *err) {
    HlFileInfo info;
    HL_TRY(hl_path_inspect(resource->path, &info, err));
    if (!info.exists) {
        return hl_fail(err, HL_ERROR_IO, "%s does not exist", resource->uri);
    }
    const char *target = resource->path;
    if (resource->kind == HL_RESOURCE_ARCHIVE && !info.is_folder) {
        HL_TRY(host->unpack_archive(host->context, resource->path, &target, err));
    } else if (!info.is_folder && !info.is_special && info.size <= MAX_COPIED_SIZE) {
        HlArenaMark mark = hl_arena_mark(arena);
        HlFile *original = NULL;
        HlFile *copy = NULL;
        char *bytes = hl_arena_allocate(arena, info.size);
        HL_TRY(hl_file_open(arena, resource->path, HL_OPEN_READ, &original, err));
        HL_TRY(hl_file_read(original, 0, bytes, info.size, err));
        HL_TRY(hl_file_open(arena, place, HL_OPEN_NEW_PROGRAM, &copy, err));
        HL_TRY(hl_file_write(copy, (HlString){bytes, info.size}, err));
        hl_arena_rewind(arena, mark);
        return HL_OK;
    }
    return hl_link_create(place, target, err);
}

/* Of two with one name, the later wins. With none, it runs where this process does. */
static HlStatus prepare_folder(HlArena *arena, const HlEnvironment *environment,
                               const char **folder, HlError *err) {
    for (size_t i = environment->resources.count; i-- > 0;) {
        const HlResource *resource = &environment->resources.items[i];
        if (resource->kind == HL_RESOURCE_JAR) {
            continue;
        }
        if (!*folder) {
            HL_TRY(hl_folder_create_temporary(arena, folder, err));
        }
        const char *place = hl_path_join(arena, *folder, resource->name);
        if (!hl_path_exists(place)) {
            HL_TRY(place_resource(arena, environment->host, resource, place, err));
        }
    }
    return *folder ? HL_OK : hl_path_absolute(arena, ".", folder, err);
}

/* A program that is named by a URI counts as an added file. */
static HlStatus fetch_program(const HlExecution *execution, HlScript *script, HlError *err) {
    HlArena *arena = execution->arena;
    size_t length = strcspn(script->command, " ");
    HlResource program = {HL_RESOURCE_FILE,
                          hl_string_to_text(arena, (HlString){script->command, length})};
    if (hl_uri_scheme_length(program.uri) == 0) {
        return HL_OK;
    }
    HL_TRY(hl_warehouse_fetch(execution->warehouse, arena, program.uri, &program.path, err));
    const char *name = hl_path_name(program.path);
    script->command = hl_arena_printf(arena, "%s%s", name, script->command + length);
    HL_TRY(hl_folder_create_temporary(arena, &script->folder, err));
    return place_resource(arena, execution->environment->host, &program,
                          hl_path_join(arena, script->folder, name), err);
}

/* As ScriptOperator.addJobConfToEnvironment. The file systems' settings hold credentials. */
static HlNameList list_variables(HlArena *arena, const HlProperties *settings) {
    HlNameList variables = {0};
    for (size_t i = 0; i < settings->count; i++) {
        HlProperty setting = settings->items[i];
        if (hl_string_starts_with(hl_string(setting.key), HL_LITERAL("fs."))) {
            continue;
        }
        char *variable =
            hl_arena_printf(arena, "%s=%.*s", setting.key, MAX_VARIABLE_SIZE, setting.value);
        for (size_t j = 0; setting.key[j]; j++) {
            variable[j] =
                (char)(hl_is_letter(variable[j]) || hl_is_digit(variable[j]) ? variable[j] : '_');
        }
        HL_APPEND(arena, &variables, variable);
    }
    HL_APPEND(arena, &variables,
              hl_arena_printf(arena, "%s=0",
                              hl_properties_get(settings, "hive.script.operator.id.env.var",
                                                "HIVE_SCRIPT_OPERATOR_ID")));
    return variables;
}

HlStatus hl_script_surround(const HlExecution *execution, HlScript *script, HlError *err) {
    HlArena *arena = execution->arena;
    const HlEnvironment *environment = execution->environment;
    HL_TRY(fetch_program(execution, script, err));
    script->last_folder = environment->host->program_folder;
    script->variables = list_variables(arena, environment->settings);
    script->may_leave_input = hl_properties_get_boolean(
        environment->settings, "hive.exec.script.allow.partial.consumption", false);
    return prepare_folder(arena, environment, &script->folder, err);
}
