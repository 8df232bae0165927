/* Values to and from text, a cell or a column at a time. */
#pragma once

#include "base/buffer.h"
#include "vector/vector.h"

/* Hive reads a file's fields, a CAST's operand and a literal by slightly different rules. */
typedef enum HlTextRules { HL_TEXT_FIELD, HL_TEXT_CAST, HL_TEXT_LITERAL } HlTextRules;

/* Stores what `text` means in a vector of a primitive type, or NULL and returns false if it is
 * malformed. A string stays borrowed. */
bool hl_vector_parse_slot(HlVector *target, size_t slot, HlString text, HlTextRules rules);
/* The same for each slot that is not yet NULL. */
void hl_vector_parse(HlVector *target, const HlString *texts, size_t count, HlTextRules rules);

/* The same, sooner, for a file's fields that are followed by HL_SHORT_NUMBER_PADDING readable
 * bytes. Says how many were malformed. */
size_t hl_vector_parse_padded_fields(HlVector *target, const HlString *fields, size_t count);
/* What a text type keeps of a string. */
HlString hl_text_fit(HlString text, const HlType *type);

/* A number or a time that is not NULL, in at most HL_SCALAR_TEXT_SIZE bytes. Returns the length. */
size_t hl_cell_format_scalar(HlCell cell, char *out);
/* As the Hive CLI prints a value: CHAR padded, nested values as JSON, NULL as a word. */
void hl_cell_write_text(HlCell cell, HlBuffer *out);
/* As a value stands inside a nested one. Map keys are not always quoted, so it is not quite JSON.
 */
void hl_cell_write_json(HlCell cell, HlBuffer *out);
void hl_json_write_string(HlString text, HlBuffer *out);
