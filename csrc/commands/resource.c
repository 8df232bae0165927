/* ADD, LIST and DELETE of jars, files and archives. */
#include "commands/resource.h"

static bool is_local(const char *uri) { return hl_uri_scheme_length(uri) == 0; }

HlStatus hl_session_fetch_resource(HlSession *session, HlResourceKind kind, const char *uri,
                                   HlResource *resource, HlError *err) {
    *resource = (HlResource){kind, hl_string_to_text(session->arena, hl_string(uri))};
    HL_TRY(hl_warehouse_fetch(session->warehouse, session->arena, resource->uri, &resource->path,
                              err));
    const char *mark = strrchr(resource->uri, '#');
    const char *alias =
        mark && mark[1] && !strchr(mark, '/') && !hl_path_exists(resource->path) ? mark : "";
    if (alias[0]) {
        const char *file =
            hl_string_to_text(session->arena, (HlString){uri, strlen(uri) - strlen(alias)});
        HL_TRY(hl_warehouse_fetch(session->warehouse, session->arena, file, &resource->path, err));
    }
    resource->name = alias[0] ? alias + 1 : hl_path_name(resource->path);
    resource->uri = is_local(uri) ? hl_arena_printf(session->arena, "%s%s", resource->path, alias)
                                  : resource->uri;
    return HL_OK;
}

bool hl_session_excuses(const HlSession *session, const HlResource *resource) {
    return resource->kind == HL_RESOURCE_JAR && session->warehouse->sandbox;
}

static bool is_chosen(const HlResource *resource, HlResourceKind kind, const HlNameList *uris) {
    return resource->kind == kind &&
           (uris->count == 0 || hl_names_find(uris, resource->uri) != HL_NOT_FOUND ||
            hl_names_find(uris, resource->path) != HL_NOT_FOUND);
}

static void delete_resources(HlSession *session, HlResourceKind kind, const HlNameList *uris) {
    size_t kept = 0;
    for (size_t i = 0; i < session->resources.count; i++) {
        session->resources.items[kept] = session->resources.items[i];
        kept += !is_chosen(&session->resources.items[i], kind, uris);
    }
    session->resources.count = kept;
}

void hl_session_add_resource(HlSession *session, HlResource resource) {
    delete_resources(session, resource.kind,
                     &(HlNameList){(const char *[]){resource.uri, resource.path}, 2, 2});
    HL_APPEND(session->arena, &session->resources, resource);
}

HlStatus hl_session_load_function(void *context, HlArena *arena, const HlStoredFunction *definition,
                                  HlUdfHandle *loaded, HlError *err) {
    HlSession *session = context;
    HlNameList paths = {0};
    for (size_t i = 0; i < definition->resources.count; i++) {
        HlResource own;
        HL_TRY(hl_session_fetch_resource(session, HL_RESOURCE_JAR,
                                         definition->resources.items[i].value, &own, err));
        HL_APPEND(arena, &paths, own.path);
    }
    for (size_t i = session->resources.count; i-- > 0;) {
        HL_APPEND(arena, &paths, session->resources.items[i].path);
    }
    HlFunctionRequest request = {
        definition->name, definition->class_name, paths.items, paths.count,
        hl_properties_get(&session->settings, HL_JAVA_CLASSPATH_SETTING, NULL)};
    return session->host.load_function(session->host.context, &request, loaded, err);
}

/* A missing jar is only a warning, so that a script that adds a cluster's Java jars still runs. */
static HlStatus add_resources(HlStatement *statement, const HlAstResourceCommand *command,
                              HlError *err) {
    HlSession *session = statement->session;
    HlResource *added = HL_NEW_ARRAY(statement->arena, HlResource, command->uris.count);
    for (size_t i = 0; i < command->uris.count; i++) {
        HL_TRY(hl_session_fetch_resource(session, command->resource, command->uris.items[i],
                                         &added[i], err));
        if (hl_path_exists(added[i].path) || hl_session_excuses(session, &added[i])) {
            continue;
        }
        (void)hl_fail(err, HL_ERROR_IO, "%s does not exist", added[i].uri);
        if (command->resource != HL_RESOURCE_JAR) {
            return HL_FAILED;
        }
        session->host.warn(session->host.context, err->message);
    }
    for (size_t i = 0; i < command->uris.count; i++) {
        hl_session_add_resource(session, added[i]);
    }
    return HL_OK;
}

static void list_resources(HlStatement *statement, HlResourceKind kind, const HlNameList *uris) {
    HlNameList lines = {0};
    for (size_t i = 0; i < statement->session->resources.count; i++) {
        const HlResource *resource = &statement->session->resources.items[i];
        if (is_chosen(resource, kind, uris)) {
            HL_APPEND(statement->arena, &lines, resource->uri);
        }
    }
    hl_statement_show(statement, (const char *[]){"resource"}, 1, &lines);
}

HlStatus hl_run_resource_command(HlStatement *statement, const HlAstResourceCommand *command,
                                 HlError *err) {
    if (command->kind == HL_COMMAND_ADD_RESOURCES) {
        return add_resources(statement, command, err);
    }
    HlNameList uris = {0};
    for (size_t i = 0; i < command->uris.count; i++) {
        const char *uri = command->uris.items[i];
        if (is_local(uri)) {
            HL_TRY(hl_warehouse_fetch(statement->session->warehouse, statement->arena, uri, &uri,
                                      err));
        }
        HL_APPEND(statement->arena, &uris, uri);
    }
    if (command->kind == HL_COMMAND_LIST_RESOURCES) {
        list_resources(statement, command->resource, &uris);
    } else {
        delete_resources(statement->session, command->resource, &uris);
    }
    return HL_OK;
}
