/* Avro container files, with Hive's conventions. */
#pragma once

#include "formats/avro/schema.h"
#include "formats/format.h"

extern const HlReaderDef hl_avro_reader;
extern const HlWriterDef hl_avro_writer;

/* An Avro schema among the properties decides the columns. */
HlStatus hl_avro_define(const HlFileSchema *schema, HlArena *arena, HlColumnDefinitionList *columns,
                        HlError *err);
/* The schema among the properties, or null. */
HlStatus hl_avro_declared_schema(const HlFileSchema *schema, HlArena *arena,
                                 HlAvroSchema **declared, HlError *err);
/* The JSON of that schema, or else of the one that TypeInfoToSchema makes for the columns. */
HlStatus hl_avro_schema_text(const HlFileSchema *schema, HlArena *arena, const char **text,
                             HlError *err);
