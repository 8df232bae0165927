/* Statements that define or change databases, tables and views. */
#pragma once

#include "syntax/partition_spec.h"
#include "syntax/table_parts.h"

typedef struct HlAstOwner {
    const char *type; /* USER, ROLE or GROUP. */
    const char *name;
} HlAstOwner;

typedef enum HlDatabaseAction {
    HL_DATABASE_CREATE,
    HL_DATABASE_ALTER,
    HL_DATABASE_DROP,
    HL_DATABASE_USE
} HlDatabaseAction;

/* What is not given is null. */
typedef struct HlAstDatabaseCommand {
    HlDatabaseAction action;
    const char *name;
    HlSpan span;
    bool is_conditional; /* IF EXISTS, or IF NOT EXISTS. */
    bool cascade;
    const char *comment;
    const char *location;
    const char *managed_location;
    HlAstOwner owner;
    HlProperties properties;
} HlAstDatabaseCommand;

/* What follows STORED AS or SET FILEFORMAT: a name, or classes, or neither. */
typedef struct HlAstFileFormat {
    const char *name;
    const char *input_format;
    const char *output_format;
    const char *serde;
} HlAstFileFormat;

typedef struct HlAstCreateTable {
    HlQualifiedName name;
    bool is_temporary;
    bool is_transactional;
    bool is_external;
    bool if_not_exists;
    HlQualifiedName like; /* Its name is null without LIKE. */
    HlColumnDefinitionList columns;
    HlConstraintList constraints;
    const char *comment;
    HlColumnDefinitionList partition_columns; /* With a query, they have no types. */
    HlBucketing bucketing;
    HlSkew skew;
    HlAstRowFormat row_format;
    HlAstFileFormat file_format;
    const char *location;
    HlProperties properties;
    HlAstQuery *query; /* CREATE TABLE ... AS */
} HlAstCreateTable;

/* Also ALTER VIEW ... AS. */
typedef struct HlAstCreateView {
    HlQualifiedName name;
    bool replaces;
    bool must_exist;
    bool if_not_exists;
    HlColumnDefinitionList columns; /* With no types. */
    const char *comment;
    HlNameList partition_columns;
    HlProperties properties;
    HlAstQuery *query;
    const char *text; /* Of the query. */
} HlAstCreateView;

typedef struct HlAstDropTable {
    HlQualifiedName name;
    bool is_view;
    bool if_exists;
    bool purge;
} HlAstDropTable;

/* Each comment names the fields of HlAstAlterTable that the action uses. */
typedef enum HlAlterAction {
    /* These may name partitions. */
    HL_ALTER_ADD_COLUMNS,     /* columns, cascade */
    HL_ALTER_REPLACE_COLUMNS, /* columns, cascade */
    HL_ALTER_CHANGE_COLUMN,   /* text (its old name), columns, constraints, is_first, after, cascade
                               */
    HL_ALTER_DROP_COLUMN,     /* text, is_conditional, cascade */
    HL_ALTER_SET_SERDE,       /* text (or null), properties */
    HL_ALTER_UNSET_SERDE_PROPERTIES, /* keys */
    HL_ALTER_SET_FILE_FORMAT,        /* file_format */
    HL_ALTER_CLUSTER,                /* bucketing, which has only a count after a bare INTO */
    HL_ALTER_NOT_SORTED,
    HL_ALTER_SET_LOCATION,     /* text */
    HL_ALTER_RENAME_PARTITION, /* partitions */
    HL_ALTER_TOUCH,            /* Also CONCATENATE, COMPACT and the like, which change no rows. */
    HL_ALTER_TRUNCATE,         /* force */
    HL_ALTER_ANALYZE,          /* keys (the columns), no_scan */

    HL_ALTER_RENAME,           /* other */
    HL_ALTER_SET_PROPERTIES,   /* properties */
    HL_ALTER_UNSET_PROPERTIES, /* keys, is_conditional */
    HL_ALTER_SET_OWNER,        /* owner */
    HL_ALTER_SKEW,             /* skew */
    HL_ALTER_NO_SKEW_DIRECTORIES,
    HL_ALTER_ADD_CONSTRAINT,      /* constraints */
    HL_ALTER_DROP_CONSTRAINT,     /* text */
    HL_ALTER_PARTITION_COLUMN,    /* columns */
    HL_ALTER_ADD_PARTITIONS,      /* partitions, is_conditional */
    HL_ALTER_DROP_PARTITIONS,     /* partitions, is_conditional, purge */
    HL_ALTER_EXCHANGE_PARTITIONS, /* partitions, other */
    HL_ALTER_REPAIR,              /* adds_partitions, drops_partitions */
} HlAlterAction;

typedef struct HlAstPartition {
    HlAstPartitionSpec spec;
    const char *location; /* Or null. */
} HlAstPartition;

/* ALTER TABLE and ALTER VIEW; and TRUNCATE, ANALYZE and MSCK, which have the same shape. */
typedef struct HlAstAlterTable {
    HlAlterAction action;
    HlQualifiedName name;
    bool is_view;
    HlAstPartitionSpec partition;

    const char *text;
    HlColumnDefinitionList columns;
    HlConstraintList constraints;
    const char *after;
    HlProperties properties;
    HlNameList keys;
    HlAstFileFormat file_format;
    HlBucketing bucketing;
    HlSkew skew;
    HlAstOwner owner;
    HlQualifiedName other;
    HL_LIST(HlAstPartition) partitions;
    bool is_conditional;
    bool is_first;
    bool cascade;
    bool purge;
    bool force;
    bool no_scan;
    bool adds_partitions;
    bool drops_partitions;
} HlAstAlterTable;

/* One of these is set. */
typedef struct HlAstDefinition {
    HlAstDatabaseCommand *database;
    HlAstCreateTable *create_table;
    HlAstCreateView *create_view;
    HlAstDropTable *drop_table;
    HlAstAlterTable *alter_table;
} HlAstDefinition;

bool hl_at_definition(const HlParser *parser);
HlAstDefinition *hl_parse_definition(HlParser *parser);
