/* Facts about the session and the statement, which are all known when it is bound. */
#include "base/user.h"
#include "functions/row.h"

/* The binding's data is the text, or null for NULL. */
static HlStatus text_row(HlRow *row) {
    const char *text = row->call->binding->data;
    return text ? hl_return_string(row, hl_string(text)) : hl_return_null(row);
}

static HlStatus text_batch(HlCall *call) { return hl_each_row(call, text_row); }

static HlStatus bind_database(HlBinding *binding, HlError *) {
    binding->data = binding->environment->database;
    return HL_OK;
}

static HlStatus bind_user(HlBinding *binding, HlError *) {
    const char *name = hl_properties_get(binding->environment->settings, "user.name", NULL);
    binding->data = name ? name : hl_user_name(binding->arena);
    return HL_OK;
}

static HlStatus bind_typeof(HlBinding *binding, HlError *) {
    binding->data = hl_type_name(binding->arena, binding->argument_types[0]);
    binding->evaluated_count = 0;
    return HL_OK;
}

static HlStatus groups_row(HlRow *row) {
    HlNameList groups = hl_user_groups(row->call->arena);
    size_t first = 0;
    HL_TRY(hl_return_list(row, groups.count, &first));
    for (size_t i = 0; i < groups.count; i++) {
        row->call->result->children[0].strings[first + i] = hl_string(groups.items[i]);
    }
    return HL_OK;
}

static HlStatus groups_batch(HlCall *call) { return hl_each_row(call, groups_row); }

const HlFunction hl_session_functions[] = {
    {
        .signature = "current_database() -> string",
        .aliases = "current_schema",
        .bind = bind_database,
        .run = text_batch,
        .summary = "The database that USE chose.",
        .example = {"current_database()", "default"},
    },
    {
        .signature = "current_catalog() -> string",
        .run = text_batch,
        .data = "hive",
        .summary = "The name of the one catalog.",
        .example = {"current_catalog()", "hive"},
    },
    {
        .signature = "current_user() -> string",
        .aliases = "logged_in_user",
        .bind = bind_user,
        .run = text_batch,
        .summary = "The setting user.name, or else the account that the process runs as.",
        .example = {"current_user() IS NULL", "false"},
    },
    {
        .signature = "current_groups() -> array<string>",
        .run = groups_batch,
        .summary = "The groups of the account that the process runs as.",
        .example = {"size(current_groups()) > 0", "true"},
    },
    {
        .signature = "current_authorizer() -> string",
        .run = text_batch,
        .summary = "NULL, since no authorizer is in use.",
        .example = {"current_authorizer()", "NULL"},
    },
    {
        .signature = "version() -> string",
        .aliases = "buildversion",
        .run = text_batch,
        .data = "4.1.0 hivelite",
        .summary = "The release of Hive whose answers hivelite gives, a space, and the build.",
        .example = {"version()", "4.1.0 hivelite"},
    },
    {
        .signature = "typeof(a any) -> string",
        .bind = bind_typeof,
        .run = text_batch,
        .summary = "The name of a's type.",
        .example = {"typeof(1.0 / 3)", "decimal(7,6)"},
    },
    {0},
};
