/* One dfs command while it runs. */
#pragma once

#include "commands/write/write.h"

#define HL_DFS_COLUMN "DFS Output"

enum {
    HL_DFS_FROM_LOCAL = 1 << 0,
    HL_DFS_TO_LOCAL = 1 << 1,
    HL_DFS_MOVES = 1 << 2,
    HL_DFS_REMOVES = 1 << 3
};

typedef struct HlDfs {
    HlStatement *statement;
    HlArena *arena;
    const HlWarehouse *warehouse;
    HlTransaction *transaction;
    const char *name; /* "-ls" */
    unsigned flags;
    HlNameList options;
    HlNameList arguments;
    HlNameList lines; /* What it prints. */
} HlDfs;

bool hl_dfs_has_option(const HlDfs *dfs, const char *option);
HlStatus hl_dfs_fail(const HlDfs *dfs, const char *argument, const char *problem, HlError *err);
/* Appends what a path or pattern matches, and fails if that is nothing. */
HlStatus hl_dfs_match(const HlDfs *dfs, const char *argument, HlFileList *matches, HlError *err);

/* The commands that change nothing. */
HlStatus hl_dfs_cat(HlDfs *dfs, HlError *err);
HlStatus hl_dfs_count(HlDfs *dfs, HlError *err);
HlStatus hl_dfs_du(HlDfs *dfs, HlError *err);
HlStatus hl_dfs_ls(HlDfs *dfs, HlError *err);
HlStatus hl_dfs_test(HlDfs *dfs, HlError *err);
