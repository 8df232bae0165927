/* The parts of a table's definition that the catalog keeps as they were written. */
#pragma once

#include "syntax/query.h"

typedef struct HlSortColumn {
    const char *name;
    bool descending;
} HlSortColumn;

/* CLUSTERED BY. All zeros is no buckets. */
typedef struct HlBucketing {
    size_t count;
    HlNameList columns;
    HL_LIST(HlSortColumn) sort_columns;
} HlBucketing;

/* SKEWED BY, which is kept for DESCRIBE and changes no file. */
typedef struct HlSkew {
    HlNameList columns;
    HlNameList values; /* Tuples, one after another. */
    bool has_directories;
} HlSkew;

typedef enum HlConstraintKind {
    HL_CONSTRAINT_PRIMARY_KEY,
    HL_CONSTRAINT_FOREIGN_KEY,
    HL_CONSTRAINT_UNIQUE,
    HL_CONSTRAINT_NOT_NULL,
    HL_CONSTRAINT_DEFAULT,
    HL_CONSTRAINT_CHECK,
} HlConstraintKind;

typedef struct HlConstraint {
    HlConstraintKind kind;
    const char *name;
    HlNameList columns;     /* Empty for a CHECK on the whole table. */
    const char *expression; /* The text of a DEFAULT or a CHECK. */
    HlQualifiedName parent; /* What a foreign key references. */
    HlNameList parent_columns;
    bool is_enabled; /* Whether writes enforce it. */
    bool is_relied_on;
    HlSpan span;
} HlConstraint;

typedef HL_LIST(HlConstraint) HlConstraintList;

/* As SQL writes it: "PRIMARY KEY". */
static inline const char *hl_constraint_kind_name(HlConstraintKind kind) {
    static const char *const names[] = {"PRIMARY KEY", "FOREIGN KEY", "UNIQUE",
                                        "NOT NULL",    "DEFAULT",     "CHECK"};
    return names[kind];
}
