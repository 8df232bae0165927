#include "formats/signature.h"

enum { HEAD_SIZE = 272, SAMPLE_SIZE = 16, SHORTEST_SAMPLE = 4 };

typedef struct {
    const char *description;
    HlString head;
    size_t head_offset;
    const char *tail; /* Text can start with the same letters, so these must be near the end too. */
    HlFileKind kind;  /* HL_FILE_TEXT for what no table reads as it stands. */
    const char *remedy;
    bool is_unsupported;
} Signature;

#define BYTES(text) {text, sizeof(text) - 1}
#define CONVERT "have Hive or Spark copy it to Parquet or ORC"

static const Signature signatures[] = {
    {"a Parquet file", BYTES("PAR1"), 0, "PAR1", HL_FILE_PARQUET,
     "declare the table STORED AS PARQUET"},
    {"an ORC file", BYTES("ORC"), 0, "\3ORC", HL_FILE_ORC, "declare the table STORED AS ORC"},
    {"an Avro file", BYTES("Obj\1"), 0, NULL, HL_FILE_AVRO, "declare the table STORED AS AVRO"},
    {"a SequenceFile", BYTES("SEQ\6"), .remedy = CONVERT, .is_unsupported = true},
    {"an RCFile", BYTES("RCF\1"), .remedy = CONVERT, .is_unsupported = true},
    {"compressed with gzip", BYTES("\x1F\x8B\x08"),
     .remedy = "Hive goes by the name, so end a text file's with .gz"},
    {"compressed with bzip2", BYTES("1AY&SY"), 4,
     .remedy = "Hive goes by the name, so end a text file's with .bz2"},
    {"compressed with zstd", BYTES("\x28\xB5\x2F\xFD"),
     .remedy = "Hive goes by the name, so end a text file's with .zst"},
    {"compressed with xz",
     BYTES("\xFD"
           "7zXZ\0"),
     .remedy = "unpack it, or compress it with gzip"},
    {"a zip archive or an Excel workbook", BYTES("PK\3\4"),
     .remedy = "unpack it, or save the sheet as CSV"},
    {"an Excel workbook", BYTES("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"),
     .remedy = "save the sheet as CSV"},
    {"a tar archive",
     BYTES("ustar\0"
           "00"),
     257, .remedy = "unpack it"},
    {"a tar archive", BYTES("ustar  \0"), 257, .remedy = "unpack it"},
};

static HlStatus identify(const HlFile *file, uint64_t size, HlString head, const Signature **found,
                         HlError *err) {
    *found = NULL;
    for (const Signature *next = signatures; next < signatures + HL_COUNT_OF(signatures) && !*found;
         next++) {
        if (head.length < next->head_offset ||
            !hl_string_starts_with(hl_string_skip(head, next->head_offset), next->head)) {
            continue;
        }
        char tail[5];
        size_t length = hl_min(size, sizeof tail);
        HL_TRY(hl_file_read(file, size - length, tail, length, err));
        *found = !next->tail || hl_string_find((HlString){tail, length}, hl_string(next->tail),
                                               0) != HL_NOT_FOUND
                     ? next
                     : NULL;
    }
    return HL_OK;
}

/* Without a byte-order mark, UTF-16 shows in the zero beside each of its first letters. */
static const char *wide_encoding(const HlFileSchema *schema, HlString head) {
    if (hl_string_starts_with(head, HL_LITERAL("\xFF\xFE\0\0")) ||
        hl_string_starts_with(head, HL_LITERAL("\0\0\xFE\xFF"))) {
        return "UTF-32";
    }
    if (hl_string_starts_with(head, HL_LITERAL("\xFF\xFE")) ||
        hl_string_starts_with(head, HL_LITERAL("\xFE\xFF"))) {
        return "UTF-16";
    }
    size_t length = hl_min(head.length, SAMPLE_SIZE);
    bool alternates = length >= SHORTEST_SAMPLE &&
                      !hl_text_equals(hl_schema_property(schema, "field.delim", ""), "0");
    for (size_t i = 1; alternates && i < length; i++) {
        alternates = !head.data[i] != !head.data[i - 1];
    }
    return !alternates ? NULL : head.data[0] ? "UTF-16LE" : "UTF-16BE";
}

static HlStatus check_encoding(const HlFileSchema *schema, const HlFile *file, HlString head,
                               HlError *err) {
    const char *encoding = wide_encoding(schema, head);
    return encoding ? hl_fail(err, HL_ERROR_IO,
                              "%s is encoded in %s; save it as UTF-8, or SET SERDEPROPERTIES "
                              "('serialization.encoding'='%s')",
                              file->path, encoding, encoding)
                    : HL_OK;
}

const char *hl_file_kind_name(HlFileKind kind) {
    static const char *const names[] = {[HL_FILE_TEXT] = "text",
                                        [HL_FILE_PARQUET] = "Parquet",
                                        [HL_FILE_ORC] = "ORC",
                                        [HL_FILE_AVRO] = "Avro"};
    return names[kind];
}

HlStatus hl_signature_check(const HlFileSchema *schema, const HlFile *file, uint64_t size,
                            HlString head, HlError *err) {
    const Signature *found = NULL;
    HlFormat format;
    HL_TRY(identify(file, size, head, &found, err));
    HL_TRY(hl_format_find(schema->storage, &format, err));
    if (!found && format.kind == HL_FILE_TEXT) {
        return check_encoding(schema, file, head, err);
    }
    if (found && found->kind == format.kind && format.kind != HL_FILE_TEXT) {
        return HL_OK;
    }
    const char *expected = hl_file_kind_name(format.kind);
    if (!found) {
        return hl_fail(
            err, HL_ERROR_IO,
            "%s is not a whole %s file, which the table holds. If it is text, declare a text table "
            "over it and INSERT ... SELECT from that; otherwise it may have been cut short",
            file->path, expected);
    }
    if (found->is_unsupported && format.is_kept_as_parquet) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED, "%s is %s, which hivelite cannot read; %s",
                       file->path, found->description, found->remedy);
    }
    return hl_fail(err, HL_ERROR_IO, "%s is %s, but the table holds %s; %s", file->path,
                   found->description, expected, found->remedy);
}

HlStatus hl_format_check_file(const HlFileSchema *schema, const HlFile *file, uint64_t size,
                              HlError *err) {
    char head[HEAD_SIZE];
    size_t length = hl_min(size, sizeof head);
    HL_TRY(hl_file_read(file, 0, head, length, err));
    return hl_signature_check(schema, file, size, (HlString){head, length}, err);
}
