/* Hive's names for formats, and which reader and writer each stands for. */
#include "base/suggest.h"
#include "formats/avro/avro.h"
#include "formats/codec.h"
#include "formats/delimited.h"
#include "formats/hosted.h"
#include "formats/serdes.h"

#define MAPRED "org.apache.hadoop.mapred."
#define HIVE_IO "org.apache.hadoop.hive.ql.io."
#define SERDE2 "org.apache.hadoop.hive.serde2."

static const HlFormat delimited = {HL_FILE_TEXT, &hl_delimited_reader, &hl_delimited_writer,
                                   hl_delimited_define};

static const HlFormat parquet = {HL_FILE_PARQUET, &hl_hosted_reader, &hl_hosted_writer};
static const HlFormat orc = {HL_FILE_ORC, &hl_hosted_reader, &hl_hosted_writer};
static const HlFormat avro = {HL_FILE_AVRO, &hl_avro_reader, &hl_avro_writer, hl_avro_define};
static const HlFormat kept_as_parquet = {HL_FILE_PARQUET, &hl_hosted_reader, &hl_hosted_writer,
                                         .is_kept_as_parquet = true};

typedef struct {
    const char *name;
    const HlFormat *format;
} Class;

static const Class serdes[] = {
    {SERDE2 "lazy.LazySimpleSerDe", &delimited},
    {SERDE2 "MetadataTypedColumnsetSerDe", &delimited},
    {HL_DELIMITED_JSON_SERDE, &delimited},
    {SERDE2 "MultiDelimitSerDe", &delimited},
    {"org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe", &delimited},
    {SERDE2 "OpenCSVSerde", &hl_csv_format},
    {SERDE2 "RegexSerDe", &hl_regex_format},
    {"org.apache.hadoop.hive.contrib.serde2.RegexSerDe", &hl_regex_format},
    {SERDE2 "JsonSerDe", &hl_json_format},
    {"org.apache.hive.hcatalog.data.JsonSerDe", &hl_json_format},
    {"org.openx.data.jsonserde.JsonSerDe", &hl_json_format},
    {HIVE_IO "parquet.serde.ParquetHiveSerDe", &parquet},
    {"parquet.hive.serde.ParquetHiveSerDe", &parquet},
    {HIVE_IO "orc.OrcSerde", &orc},
    {SERDE2 "avro.AvroSerDe", &avro},
    {SERDE2 "columnar.ColumnarSerDe", &kept_as_parquet},
    {SERDE2 "columnar.LazyBinaryColumnarSerDe", &kept_as_parquet},
    {SERDE2 "lazybinary.LazyBinarySerDe", &kept_as_parquet},
    {SERDE2 "lazybinary.LazyBinarySerDe2", &kept_as_parquet},
    {SERDE2 "binarysortable.BinarySortableSerDe", &kept_as_parquet},
    {0},
};

/* Lines of text have no format here: their SerDe decides. */
static const Class input_formats[] = {
    {MAPRED "TextInputFormat"},
    {MAPRED "SequenceFileInputFormat", &kept_as_parquet},
    {HIVE_IO "RCFileInputFormat", &kept_as_parquet},
    {HIVE_IO "parquet.MapredParquetInputFormat", &parquet},
    {"parquet.hive.DeprecatedParquetInputFormat", &parquet},
    {HIVE_IO "orc.OrcInputFormat", &orc},
    {HIVE_IO "avro.AvroContainerInputFormat", &avro},
    {0},
};

static const Class output_formats[] = {
    {HIVE_IO "HiveIgnoreKeyTextOutputFormat"},
    {HIVE_IO "IgnoreKeyTextOutputFormat"},
    {MAPRED "TextOutputFormat"},
    {HIVE_IO "HiveSequenceFileOutputFormat"},
    {MAPRED "SequenceFileOutputFormat"},
    {HIVE_IO "RCFileOutputFormat"},
    {HIVE_IO "parquet.MapredParquetOutputFormat"},
    {"parquet.hive.DeprecatedParquetOutputFormat"},
    {HIVE_IO "orc.OrcOutputFormat"},
    {HIVE_IO "avro.AvroContainerOutputFormat"},
    {0},
};

static const struct {
    const char *names[2];
    HlStorageFormat storage;
} named_formats[] = {
    {{"TEXTFILE"},
     {MAPRED "TextInputFormat", HIVE_IO "HiveIgnoreKeyTextOutputFormat",
      SERDE2 "lazy.LazySimpleSerDe"}},
    {{"JSONFILE"},
     {MAPRED "TextInputFormat", HIVE_IO "HiveIgnoreKeyTextOutputFormat", SERDE2 "JsonSerDe"}},
    {{"SEQUENCEFILE"},
     {MAPRED "SequenceFileInputFormat", HIVE_IO "HiveSequenceFileOutputFormat",
      SERDE2 "lazy.LazySimpleSerDe"}},
    {{"RCFILE"},
     {HIVE_IO "RCFileInputFormat", HIVE_IO "RCFileOutputFormat",
      SERDE2 "columnar.LazyBinaryColumnarSerDe"}},
    {{"ORC", "ORCFILE"},
     {HIVE_IO "orc.OrcInputFormat", HIVE_IO "orc.OrcOutputFormat", HIVE_IO "orc.OrcSerde"}},
    {{"PARQUET", "PARQUETFILE"},
     {HIVE_IO "parquet.MapredParquetInputFormat", HIVE_IO "parquet.MapredParquetOutputFormat",
      HIVE_IO "parquet.serde.ParquetHiveSerDe"}},
    {{"AVRO", "AVROFILE"},
     {HIVE_IO "avro.AvroContainerInputFormat", HIVE_IO "avro.AvroContainerOutputFormat",
      SERDE2 "avro.AvroSerDe"}},
};

HlStatus hl_format_named(const char *name, HlStorageFormat *storage, HlError *err) {
    HlSuggestion suggestion = {.wanted = hl_string(name)};
    for (size_t i = 0; i < HL_COUNT_OF(named_formats); i++) {
        const char *const *names = named_formats[i].names;
        if (hl_string_equals_ignoring_case(hl_string(name), names[0]) ||
            (names[1] && hl_string_equals_ignoring_case(hl_string(name), names[1]))) {
            storage->input_format = named_formats[i].storage.input_format;
            storage->output_format = named_formats[i].storage.output_format;
            storage->serde = named_formats[i].storage.serde;
            return HL_OK;
        }
        hl_suggestion_consider(&suggestion, hl_string(names[0]));
    }
    (void)hl_fail(err, HL_ERROR_SEMANTIC, "Unrecognized file format in STORED AS clause: '%s'",
                  name);
    return hl_suggestion_append(&suggestion, err);
}

/* A class that we do not know may be in one of the user's jars, unless it has no package. */
static HlStatus find_class(const Class *classes, const char *role, const char *name,
                           const HlFormat **format, HlError *err) {
    for (const Class *known = classes; known->name; known++) {
        if (hl_text_equals(known->name, name)) {
            *format = known->format;
            return HL_OK;
        }
    }
    HlSuggestion suggestion = {.wanted = hl_string(name)};
    for (const Class *known = classes; known->name; known++) {
        hl_suggestion_consider(&suggestion, hl_string(known->name));
    }
    if (!strchr(name, '.') || hl_string_starts_with(hl_string(name), HL_LITERAL("java."))) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "Cannot find the %s class '%s'", role, name);
    }
    (void)hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support the %s %s", role, name);
    return hl_suggestion_append(&suggestion, err);
}

HlStatus hl_format_find(const HlStorageFormat *storage, HlFormat *format, HlError *err) {
    const HlFormat *of_files = NULL;
    const HlFormat *of_rows = NULL;
    HL_TRY(find_class(output_formats, "output format", storage->output_format, &of_files, err));
    HL_TRY(find_class(input_formats, "input format", storage->input_format, &of_files, err));
    HL_TRY(find_class(serdes, "SerDe", storage->serde, &of_rows, err));
    *format = of_files ? *of_files : *of_rows;
    format->define = of_rows == &delimited ? format->define : of_rows->define;
    return HL_OK;
}

HlStatus hl_format_define(const HlFileSchema *schema, HlArena *arena,
                          HlColumnDefinitionList *columns, HlError *err) {
    HlFormat format;
    HL_TRY(hl_format_find(schema->storage, &format, err));
    *columns = schema->columns;
    return format.define ? format.define(schema, arena, columns, err) : HL_OK;
}

HlStatus hl_format_bind_encoder(const HlWriterDef *writer, const HlFileSchema *schema,
                                HlArena *arena, HlBinding *binding, HlError *err) {
    static const HlFunction function = {.signature = "encode_row(values any...) -> binary"};
    *binding = (HlBinding){
        .function = &function,
        .name = "encode_row",
        .arena = arena,
        .environment = schema->environment,
        .argument_count = schema->columns.count,
        .evaluated_count = schema->columns.count,
        .result_type = hl_type(HL_BINARY),
        .flags = HL_FUNCTION_SEES_NULLS,
    };
    return writer->bind_encoder(schema, binding, err);
}

HlFileKind hl_format_kind(const HlStorageFormat *storage) {
    HlFormat format;
    HlError err;
    return hl_format_find(storage, &format, &err) == HL_OK ? format.kind : HL_FILE_TEXT;
}

/* An unknown codec is reported when the file is opened. */
const char *hl_format_file_suffix(const HlFileSchema *schema) {
    const HlCodec *codec = NULL;
    HlError err;
    bool has_codec = hl_format_kind(schema->storage) == HL_FILE_TEXT &&
                     hl_codec_for_output(schema->environment->settings, &codec, &err) == HL_OK;
    return has_codec ? hl_codec_suffix(codec) : "";
}

const char *hl_schema_property(const HlFileSchema *schema, const char *key, const char *fallback) {
    return hl_properties_get(schema->properties, key,
                             hl_properties_get(&schema->storage->serde_properties, key, fallback));
}

bool hl_schema_flag(const HlFileSchema *schema, const char *key, bool fallback) {
    const char *value = hl_schema_property(schema, key, NULL);
    return value ? hl_string_equals_ignoring_case(hl_string(value), "true") : fallback;
}

const char *hl_schema_setting(const HlFileSchema *schema, const char *key, const char *fallback) {
    return hl_schema_property(schema, key,
                              hl_properties_get(schema->environment->settings, key, fallback));
}

bool hl_schema_setting_flag(const HlFileSchema *schema, const char *key, bool fallback) {
    return hl_schema_flag(schema, key,
                          hl_properties_get_boolean(schema->environment->settings, key, fallback));
}

HlStatus hl_format_explain_reading(const char *path, const char *format, HlStatus status,
                                   HlError *err) {
    if (status == HL_OK) {
        return HL_OK;
    }
    HlError cause = *err;
    return hl_fail(err, cause.kind, "cannot read %s as %s%s: %s", path, format,
                   cause.kind == HL_ERROR_IO ? "; it may be damaged or cut short" : "",
                   cause.message);
}
