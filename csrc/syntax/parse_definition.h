/* Rules that CREATE and ALTER share. */
#pragma once

#include "syntax/definition.h"

/* The string after `words`, or null if they are not next. */
const char *hl_parse_text_after(HlParser *parser, const char *words);
HlNameList hl_parse_column_names(HlParser *parser);
/* A name, a type, constraints and a comment. */
HlColumnDefinition hl_parse_column(HlParser *parser, HlConstraintList *constraints);
/* In parentheses, perhaps with constraints on the whole table among them. */
HlColumnDefinitionList hl_parse_columns(HlParser *parser, HlConstraintList *constraints);
HlConstraint hl_parse_table_constraint(HlParser *parser);
/* Each of these gives all zeros unless its first words are next. */
HlBucketing hl_parse_bucketing(HlParser *parser);
HlSkew hl_parse_skew(HlParser *parser);
/* INTO n BUCKETS */
size_t hl_parse_bucket_count(HlParser *parser);
HlAstFileFormat hl_parse_file_format(HlParser *parser);
HlAstOwner hl_parse_owner(HlParser *parser);

/* What follows the name in ALTER TABLE or ALTER VIEW. */
void hl_parse_alteration(HlParser *parser, HlAstAlterTable *alter);
/* TRUNCATE, ANALYZE or MSCK, from its first word. */
HlAstAlterTable *hl_parse_maintenance(HlParser *parser);
