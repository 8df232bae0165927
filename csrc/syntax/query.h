/* The syntax tree of expressions and queries. Names are in lower case, and all of it lives in the
 * parser's arena. */
#pragma once

#include "base/buffer.h"
#include "base/properties.h"
#include "types/type.h"

typedef struct HlAstExpression HlAstExpression;
typedef struct HlAstQuery HlAstQuery;
typedef HL_LIST(HlAstExpression *) HlAstExpressionList;

typedef struct HlQualifiedName {
    const char *database; /* Null if it was left out. */
    const char *name;
    HlSpan span;
} HlQualifiedName;

/* ---- Expressions ---- */

typedef enum HlAstNulls { HL_NULLS_DEFAULT, HL_NULLS_FIRST, HL_NULLS_LAST } HlAstNulls;

typedef struct HlAstSortKey {
    HlAstExpression *expression;
    bool descending;
    HlAstNulls nulls;
} HlAstSortKey;

typedef HL_LIST(HlAstSortKey) HlAstSortKeyList;

#define HL_UNBOUNDED_PRECEDING INT64_MIN
#define HL_UNBOUNDED_FOLLOWING INT64_MAX

/* Bounds count from the current row, which is 0; those that precede it are negative. */
typedef struct HlFrame {
    bool by_range;
    int64_t start;
    int64_t end;
} HlFrame;

typedef struct HlAstWindow {
    const char *base; /* A named window that this one builds on, or null. */
    HlAstExpressionList partition;
    HlAstSortKeyList order;
    bool has_frame;
    HlFrame frame;
    HlSpan span;
} HlAstWindow;

typedef enum HlAstExpressionKind {
    HL_AST_NULL,
    HL_AST_NUMBER,      /* `text`, with its suffix. */
    HL_AST_LITERAL,     /* `text`, to be read as `type`. */
    HL_AST_PLACEHOLDER, /* The question mark at `position` among those of a prepared query. */
    HL_AST_NAME,        /* `name`. */
    HL_AST_FIELD,   /* `name` after a dot: a field of arguments[0], or a column of that table. */
    HL_AST_STAR,    /* Of the table `name`, or of all. */
    HL_AST_CALL,    /* `name` applied to `arguments`. Operators are calls too. */
    HL_AST_CAST,    /* arguments[0] to `type`. */
    HL_AST_CASE,    /* Conditions and results in turn, then the ELSE result. */
    HL_AST_CASE_OF, /* The operand, then candidates and results in turn, then the ELSE result. */
    HL_AST_AND,
    HL_AST_OR,
    HL_AST_GROUPING, /* grouping(arguments), or with none GROUPING__ID. */
    HL_AST_SUBQUERY, /* The one value of `query`. */
    HL_AST_EXISTS,
    HL_AST_ANY, /* arguments[0], the comparison `name`, ANY `query`. IN is = ANY. */
    HL_AST_ALL,
} HlAstExpressionKind;

struct HlAstExpression {
    HlAstExpressionKind kind;
    HlSpan span;
    size_t height;
    size_t position;
    const char *name;
    HlString text;
    const HlType *type;
    HlAstExpressionList arguments;
    HlAstQuery *query;

    /* Calls only. */
    const char *database;
    bool is_syntax; /* Written as an operator or a keyword, so no user's function can shadow it. */
    bool distinct;
    bool ignore_nulls;
    bool respect_nulls;
    HlAstSortKeyList within_group;
    HlAstWindow *window;
};

/* ---- Relations ---- */

typedef enum HlJoinKind {
    HL_JOIN_INNER,
    HL_JOIN_LEFT,
    HL_JOIN_RIGHT,
    HL_JOIN_FULL,
    HL_JOIN_SEMI,
    HL_JOIN_ANTI,
    /* Only plans have the rest. */
    HL_JOIN_RIGHT_SEMI,
    HL_JOIN_RIGHT_ANTI,
    HL_JOIN_SINGLE, /* A left join in which a second match is an error. */
    HL_JOIN_MARK,   /* Each left row once, with whether it has a match. */
} HlJoinKind;

typedef enum HlSampleKind {
    HL_SAMPLE_NONE,
    HL_SAMPLE_BUCKET,
    HL_SAMPLE_ROWS,
    HL_SAMPLE_BLOCKS
} HlSampleKind;

typedef struct HlAstSample {
    HlSampleKind kind;
    int64_t number; /* The bucket, from 1, or the rows. */
    int64_t bucket_count;
    HlAstExpressionList keys;
} HlAstSample;

typedef enum HlAstRelationKind {
    HL_AST_TABLE,
    HL_AST_DERIVED,
    HL_AST_JOIN,
    HL_AST_UNIQUE_JOIN,
    HL_AST_LATERAL_VIEW,
    HL_AST_PARTITIONED, /* `expression`, a call with a window, on the rows of `left`. */
} HlAstRelationKind;

typedef struct HlAstKeyedTable {
    struct HlAstRelation *table;
    HlAstExpressionList keys;
    bool is_preserved;
} HlAstKeyedTable;

typedef struct HlAstRelation {
    HlAstRelationKind kind;
    HlSpan span;
    const char *alias;
    HlNameList columns; /* The names given to a subquery or a lateral view; a join's USING. */

    HlQualifiedName table;
    HlAstSample sample;
    HlAstQuery *query;

    HlJoinKind join; /* A lateral view is HL_JOIN_LEFT if it is OUTER. */
    struct HlAstRelation *left;
    struct HlAstRelation *right;
    HlAstExpression *expression;      /* ON, or a lateral view's function. */
    HL_LIST(HlAstKeyedTable) sources; /* Of a UNIQUEJOIN. */
} HlAstRelation;

/* ---- Queries ---- */

/* ROW FORMAT DELIMITED is read into the properties of the default SerDe. */
typedef struct HlAstRowFormat {
    bool is_given;
    const char *serde; /* Null for DELIMITED. */
    HlProperties properties;
} HlAstRowFormat;

typedef struct HlColumnDefinition {
    const char *name;
    const HlType *type;
    const char *comment; /* Or null. */
} HlColumnDefinition;

typedef HL_LIST(HlColumnDefinition) HlColumnDefinitionList;

typedef struct HlAstTransform {
    const char *command;
    HlAstRowFormat input_format;
    HlAstRowFormat output_format;
    HlColumnDefinitionList columns; /* Empty without AS. */
} HlAstTransform;

typedef struct HlAstSelectItem {
    HlAstExpression *expression;
    HlNameList aliases; /* A table function may have several. */
} HlAstSelectItem;

typedef struct HlAstNamedWindow {
    const char *name;
    HlAstWindow *window;
} HlAstNamedWindow;

typedef enum HlGroupingKind {
    HL_GROUP_PLAIN,
    HL_GROUP_ROLLUP,
    HL_GROUP_CUBE,
    HL_GROUP_SETS
} HlGroupingKind;

typedef HL_LIST(HlAstExpressionList) HlAstRowList;

typedef struct HlAstSelect {
    bool has_hint; /* Hive counts it as an item, when it numbers those without a name. */
    bool distinct;
    HL_LIST(HlAstSelectItem) items;
    HlAstTransform *transform; /* The items are then the script's input. */
    HlAstRelation *from;
    HlAstExpression *where;
    bool has_group_by;
    HlAstExpressionList group_by;
    HlGroupingKind grouping;
    HlAstRowList grouping_sets;
    HlAstExpression *having;
    HL_LIST(HlAstNamedWindow) windows;
    HlAstExpression *qualify;
} HlAstSelect;

typedef struct HlAstCte {
    const char *name;
    HlSpan span;
    HlNameList columns;
    HlAstQuery *query;
} HlAstCte;

typedef HL_LIST(HlAstCte) HlAstCteList;

typedef enum HlAstQueryKind {
    HL_AST_SELECT,
    HL_AST_VALUES,
    HL_AST_UNION, /* One operand is a query in parentheses that has clauses of its own. */
    HL_AST_INTERSECT,
    HL_AST_EXCEPT,
} HlAstQueryKind;

struct HlAstQuery {
    HlAstQueryKind kind;
    HlSpan span;
    HlAstCteList ctes;

    HlAstSelect *select;
    HlAstRowList rows;
    HlNameList row_names; /* The aliases in the first row of VALUES. */
    HL_LIST(HlAstQuery *) operands;
    bool all;

    HlAstSortKeyList order_by;
    HlAstExpressionList distribute_by; /* CLUSTER BY fills in this and the next. */
    HlAstSortKeyList sort_by;
    bool has_limit;
    int64_t limit;
    int64_t offset;
};

/* For stored text and for other languages' type names. */
HlStatus hl_parse_type_text(HlArena *arena, const char *text, const HlType **type, HlError *err);
HlStatus hl_parse_query_text(HlArena *arena, const char *text, HlAstQuery **query, HlError *err);
HlStatus hl_parse_expression_text(HlArena *arena, const char *text, HlAstExpression **expression,
                                  HlError *err);
/* A select list, with or without the word SELECT. */
HlStatus hl_parse_select_list_text(HlArena *arena, HlString text, HlAstSelect *select,
                                   HlError *err);
/* A type's name as hl_parse_type_text reads it back, whatever its fields are called. */
const char *hl_type_to_text(HlArena *arena, const HlType *type);

/* Its alias, or the name of the column or field that it is. Otherwise null. */
const char *hl_select_item_name(const HlAstSelectItem *item);

HlAstExpression *hl_ast_new(HlArena *arena, HlAstExpressionKind kind, HlSpan span);
/* A call of a built-in that no user's function can shadow. `second` may be null. */
HlAstExpression *hl_ast_call(HlArena *arena, const char *name, HlAstExpression *first,
                             HlAstExpression *second);
void hl_ast_add_argument(HlArena *arena, HlAstExpression *parent, HlAstExpression *argument);
