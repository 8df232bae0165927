/* One statement's use of the warehouse, and the one protocol by which anything in it changes:
 *
 *   1. stage new files where no reader looks;
 *   2. lock, change the catalog, and plan the renames that swap the files in;
 *   3. commit: sync, record the intent, rename, and commit the catalog.
 *
 * Until the last step is done, a failure or a crash undoes all of it. Replaced files are kept
 * while any statement that may have listed them is still running. */
#pragma once

#include "storage/files.h"
#include "storage/recovery.h"

typedef struct HlTransaction HlTransaction;

/* Costs nothing until it is used. Freeing the arena discards whatever was not committed. */
HlTransaction *hl_transaction_new(HlArena *arena, HlWarehouse *warehouse);
HlWarehouse *hl_transaction_warehouse(const HlTransaction *transaction);

/* What the statement has listed, which storage/snapshot.h keeps here. */
typedef struct HlSnapshot {
    HL_LIST(const struct HlTableFiles *) scans;
    size_t part_count;
} HlSnapshot;

HlSnapshot *hl_transaction_snapshot(HlTransaction *transaction);

/* Keeps the files that are listed from now on readable, for as long as the transaction lasts. */
HlStatus hl_transaction_retain_files(HlTransaction *transaction, HlError *err);

/* An unused, hidden path from which a file or folder can be renamed to `destination`. */
HlStatus hl_transaction_stage(HlTransaction *transaction, const char *destination,
                              const char **path, HlError *err);

/* Whether a file can be renamed to `destination`, so that it need not be staged as a copy. */
HlStatus hl_transaction_can_move(HlTransaction *transaction, const HlFileInfo *source,
                                 const char *destination, bool *can_move, HlError *err);

/* Shuts out other writers until the commit. Call no user code in between. */
HlStatus hl_transaction_lock(HlTransaction *transaction, HlError *err);
/* Fails with HL_ERROR_REBIND, so that the statement runs again: another has changed the table. */
HlStatus hl_transaction_conflict(const HlTable *table, HlError *err);
/* Does so if the table has been dropped or altered since it was read. */
HlStatus hl_transaction_check_table(HlTransaction *transaction, const HlTable *table, HlError *err);

/* What will be at a path once the renames planned so far are made. */
HlStatus hl_transaction_inspect(HlTransaction *transaction, const char *path, HlFileInfo *info,
                                HlError *err);

/* These plan renames, which the commit makes in order. */
void hl_transaction_move(HlTransaction *transaction, const char *from, const char *to);
/* Plans a folder and its missing parents, unless it exists or has been planned. */
HlStatus hl_transaction_create_folder(HlTransaction *transaction, const char *path, HlError *err);
/* What is outside the warehouse goes to a trash folder, unless `purge` is set. */
HlStatus hl_transaction_discard(HlTransaction *transaction, const char *path, bool purge,
                                HlError *err);

/* Discards what a folder held before the transaction, but for hidden names. */
HlStatus hl_transaction_empty_folder(HlTransaction *transaction, const char *folder, bool purge,
                                     HlError *err);

HlStatus hl_transaction_commit(HlTransaction *transaction, HlError *err);
