/* The dfs commands that only look, in Hadoop's layout. */
#include "commands/write/dfs.h"

typedef HlStatus (*Visitor)(HlDfs *dfs, const char *argument, const HlFileInfo *match,
                            HlError *err);

static HlStatus visit_matches(HlDfs *dfs, Visitor visit, HlError *err) {
    for (size_t i = 0; i < dfs->arguments.count; i++) {
        HlFileList matches = {0};
        HL_TRY(hl_dfs_match(dfs, dfs->arguments.items[i], &matches, err));
        for (size_t j = 0; j < matches.count; j++) {
            HL_TRY(visit(dfs, dfs->arguments.items[i], &matches.items[j], err));
        }
    }
    return HL_OK;
}

/* With a scheme only if the argument had one. */
static const char *shown_path(const HlDfs *dfs, const char *argument, const char *path) {
    const char *uri = hl_warehouse_uri_of(dfs->warehouse, dfs->arena, path);
    return hl_uri_scheme_length(argument) > 0 || hl_path_is_remote(path)
               ? uri
               : hl_path_clean(dfs->arena, strchr(uri, '/'));
}

static HlStatus list_entries(const HlDfs *dfs, const HlFileInfo *folder, size_t depth,
                             HlFileList *entries, HlError *err) {
    HL_TRY(hl_check_folder_depth(folder->path, depth, err));
    HL_TRY(hl_warehouse_poll(dfs->warehouse, err));
    return hl_warehouse_list(dfs->warehouse, dfs->arena, folder->path, entries, err);
}

/* ---- -ls ---- */

static void print_entry(HlDfs *dfs, const char *argument, const HlFileInfo *entry) {
    enum { SECONDS_IN_A_DAY = 86400 };
    char mode[] = "drwxrwxrwx";
    mode[0] = entry->is_folder ? 'd' : '-';
    for (size_t bit = 0; bit < strlen("rwxrwxrwx"); bit++) {
        if (!(entry->permissions & (0400 >> bit))) {
            mode[bit + 1] = '-';
        }
    }
    const char *path = shown_path(dfs, argument, entry->path);
    HlCivilDate date = hl_civil_from_days(entry->modified / SECONDS_IN_A_DAY);
    int minutes = (int)(entry->modified % SECONDS_IN_A_DAY / 60);
    HL_APPEND(dfs->arena, &dfs->lines,
              hl_dfs_has_option(dfs, "-C")
                  ? path
                  : hl_arena_printf(
                        dfs->arena, "%s   %c hive supergroup %10llu %04d-%02d-%02d %02d:%02d %s",
                        mode, entry->is_folder ? '-' : '1', entry->is_folder ? 0ULL : entry->size,
                        date.year, date.month, date.day, minutes / 60, minutes % 60, path));
}

static HlStatus print_folder(HlDfs *dfs, const char *argument, const HlFileInfo *folder,
                             size_t depth, HlError *err) {
    bool is_recursive = hl_dfs_has_option(dfs, "-R") || hl_text_equals(dfs->name, "-lsr");
    HlFileList entries = {0};
    HL_TRY(list_entries(dfs, folder, depth, &entries, err));
    if (entries.count > 0 && !is_recursive && !hl_dfs_has_option(dfs, "-C")) {
        HL_APPEND(dfs->arena, &dfs->lines,
                  hl_arena_printf(dfs->arena, "Found %zu items", entries.count));
    }
    for (size_t i = 0; i < entries.count; i++) {
        print_entry(dfs, argument, &entries.items[i]);
        if (is_recursive && entries.items[i].is_folder) {
            HL_TRY(print_folder(dfs, argument, &entries.items[i], depth + 1, err));
        }
    }
    return HL_OK;
}

static HlStatus print_listing(HlDfs *dfs, const char *argument, const HlFileInfo *match,
                              HlError *err) {
    if (match->is_folder && !hl_dfs_has_option(dfs, "-d")) {
        return print_folder(dfs, argument, match, 0, err);
    }
    print_entry(dfs, argument, match);
    return HL_OK;
}

HlStatus hl_dfs_ls(HlDfs *dfs, HlError *err) { return visit_matches(dfs, print_listing, err); }

/* ---- -count and -du ---- */

typedef struct {
    size_t folders;
    size_t files;
    unsigned long long size;
} Usage;

static HlStatus measure(const HlDfs *dfs, const HlFileInfo *entry, size_t depth, Usage *usage,
                        HlError *err) {
    HlFileList entries = {0};
    if (entry->is_folder) {
        usage->folders++;
        HL_TRY(list_entries(dfs, entry, depth, &entries, err));
    } else {
        usage->files++;
        usage->size += entry->size;
    }
    for (size_t i = 0; i < entries.count; i++) {
        HL_TRY(measure(dfs, &entries.items[i], depth + 1, usage, err));
    }
    return HL_OK;
}

static HlStatus print_count(HlDfs *dfs, const char *argument, const HlFileInfo *match,
                            HlError *err) {
    Usage usage = {0};
    HL_TRY(measure(dfs, match, 0, &usage, err));
    HL_APPEND(dfs->arena, &dfs->lines,
              hl_arena_printf(dfs->arena, "%12zu %12zu %18llu %s", usage.folders, usage.files,
                              usage.size, shown_path(dfs, argument, match->path)));
    return HL_OK;
}

HlStatus hl_dfs_count(HlDfs *dfs, HlError *err) { return visit_matches(dfs, print_count, err); }

static HlStatus print_sizes(HlDfs *dfs, const char *argument, const HlFileInfo *match,
                            HlError *err) {
    HlFileList entries = {0};
    if (match->is_folder && !hl_dfs_has_option(dfs, "-s")) {
        HL_TRY(list_entries(dfs, match, 0, &entries, err));
    } else {
        HL_APPEND(dfs->arena, &entries, *match);
    }
    for (size_t i = 0; i < entries.count; i++) {
        Usage usage = {0};
        HL_TRY(measure(dfs, &entries.items[i], 0, &usage, err));
        HL_APPEND(dfs->arena, &dfs->lines,
                  hl_arena_printf(dfs->arena, "%llu  %llu  %s", usage.size, usage.size,
                                  shown_path(dfs, argument, entries.items[i].path)));
    }
    return HL_OK;
}

HlStatus hl_dfs_du(HlDfs *dfs, HlError *err) { return visit_matches(dfs, print_sizes, err); }

/* ---- -test and -cat ---- */

static HlStatus test_match(HlDfs *dfs, const char *argument, const HlFileInfo *match,
                           HlError *err) {
    bool is_empty = match->is_folder || match->size == 0;
    bool fails = hl_dfs_has_option(dfs, match->is_folder ? "-f" : "-d") ||
                 hl_dfs_has_option(dfs, is_empty ? "-s" : "-z");
    return fails ? hl_dfs_fail(dfs, argument, "the test is false", err) : HL_OK;
}

HlStatus hl_dfs_test(HlDfs *dfs, HlError *err) { return visit_matches(dfs, test_match, err); }

/* A scan of a table whose one column is a whole line, so that a file of any size streams. */
HlStatus hl_dfs_cat(HlDfs *dfs, HlError *err) {
    HlStatement *statement = dfs->statement;
    HlFileList files = {0};
    for (size_t i = 0; i < dfs->arguments.count; i++) {
        HL_TRY(hl_dfs_match(dfs, dfs->arguments.items[i], &files, err));
    }
    for (size_t i = 0; i < files.count; i++) {
        if (files.items[i].is_folder) {
            return hl_dfs_fail(dfs,
                               hl_warehouse_uri_of(dfs->warehouse, dfs->arena, files.items[i].path),
                               "Is a directory", err);
        }
    }
    HlTable *lines = HL_NEW(dfs->arena, HlTable);
    lines->database = lines->name = "dfs";
    HL_APPEND(dfs->arena, &lines->columns, {.name = HL_DFS_COLUMN, .type = hl_type(HL_STRING)});
    HL_TRY(hl_format_named("textfile", &lines->format, err));
    hl_properties_set(&lines->properties, dfs->arena, "serialization.last.column.takes.rest",
                      "true");
    hl_properties_set(&lines->properties, dfs->arena, "serialization.null.format", "\n");
    HL_TRY(hl_bind_files(statement, lines, &files, &statement->result.plan, err));
    HL_APPEND(dfs->arena, &statement->result.columns,
              {.name = HL_DFS_COLUMN,
               .symbol = statement->result.plan->output.items[0],
               .label = HL_DFS_COLUMN});
    return HL_OK;
}
