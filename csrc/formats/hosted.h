/* Parquet, ORC and Avro. The host reads and writes their files, as Arrow's record batches. */
#pragma once

#include "formats/format.h"

extern const HlReaderDef hl_hosted_reader;
extern const HlWriterDef hl_hosted_writer;

/* An Avro schema among the properties decides the columns. */
HlStatus hl_avro_define(const HlFileSchema *schema, HlArena *arena, HlColumnDefinitionList *columns,
                        HlError *err);
/* Fails unless Avro can hold the columns, and gives the types that they have there. */
HlStatus hl_avro_check_columns(const HlColumnDefinitionList *given, HlArena *arena,
                               HlColumnDefinitionList *columns, HlError *err);
/* The JSON of the schema that TypeInfoToSchema makes for rows of a struct type. */
const char *hl_avro_schema_of(const HlType *row, HlArena *arena);
