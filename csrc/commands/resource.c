/* ADD, LIST and DELETE of jars, files and archives. */
#include "commands/statement.h"

static HlStatus resolve_all(HlStatement *statement, const HlNameList *uris, HlNameList *paths,
                            HlError *err) {
    for (size_t i = 0; i < uris->count; i++) {
        const char *path = NULL;
        HL_TRY(hl_warehouse_resolve(statement->session->warehouse, statement->arena, uris->items[i],
                                    &path, err));
        HL_APPEND(statement->arena, paths, path);
    }
    return HL_OK;
}

static bool is_chosen(const HlResource *resource, HlResourceKind kind, const HlNameList *paths) {
    return resource->kind == kind &&
           (paths->count == 0 || hl_names_find(paths, resource->path) != HL_NOT_FOUND);
}

static void delete_resources(HlSession *session, HlResourceKind kind, const HlNameList *paths) {
    size_t kept = 0;
    for (size_t i = 0; i < session->resources.count; i++) {
        session->resources.items[kept] = session->resources.items[i];
        kept += !is_chosen(&session->resources.items[i], kind, paths);
    }
    session->resources.count = kept;
}

/* A missing jar is only a warning, so that a script that adds a cluster's Java jars still runs. */
static HlStatus add_resources(HlSession *session, HlResourceKind kind, const HlNameList *paths,
                              HlError *err) {
    for (size_t i = 0; i < paths->count; i++) {
        if (hl_path_exists(paths->items[i])) {
            continue;
        }
        (void)hl_fail(err, HL_ERROR_IO, "%s does not exist", paths->items[i]);
        if (kind != HL_RESOURCE_JAR) {
            return HL_FAILED;
        }
        session->host.warn(session->host.context, err->message);
    }
    delete_resources(session, kind, paths);
    for (size_t i = 0; i < paths->count; i++) {
        HL_APPEND(session->arena, &session->resources,
                  {kind, hl_string_to_text(session->arena, hl_string(paths->items[i]))});
    }
    return HL_OK;
}

static void list_resources(HlStatement *statement, HlResourceKind kind, const HlNameList *paths) {
    HlNameList lines = {0};
    for (size_t i = 0; i < statement->session->resources.count; i++) {
        const HlResource *resource = &statement->session->resources.items[i];
        if (is_chosen(resource, kind, paths)) {
            HL_APPEND(statement->arena, &lines, resource->path);
        }
    }
    hl_statement_show(statement, (const char *[]){"resource"}, 1, &lines);
}

HlStatus hl_run_resource_command(HlStatement *statement, const HlAstResourceCommand *command,
                                 HlError *err) {
    HlNameList paths = {0};
    HL_TRY(resolve_all(statement, &command->uris, &paths, err));
    if (command->kind == HL_COMMAND_ADD_RESOURCES) {
        return add_resources(statement->session, command->resource, &paths, err);
    }
    if (command->kind == HL_COMMAND_LIST_RESOURCES) {
        list_resources(statement, command->resource, &paths);
    } else {
        delete_resources(statement->session, command->resource, &paths);
    }
    return HL_OK;
}
