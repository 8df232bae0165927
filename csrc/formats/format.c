#include "formats/delimited.h"

#define LAZY_SIMPLE_SERDE "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"

HlStatus hl_format_named(const char *name, HlStorageFormat *storage, HlError *err) {
    if (!hl_string_equals_ignoring_case(hl_string(name), "textfile")) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support STORED AS %s", name);
    }
    storage->input_format = "org.apache.hadoop.mapred.TextInputFormat";
    storage->output_format = "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat";
    storage->serde = LAZY_SIMPLE_SERDE;
    return HL_OK;
}

HlStatus hl_format_find(const HlStorageFormat *storage, HlFormat *format, HlError *err) {
    if (!hl_text_equals(storage->serde, LAZY_SIMPLE_SERDE)) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support the SerDe %s",
                       storage->serde);
    }
    *format = (HlFormat){&hl_delimited_reader, &hl_delimited_writer};
    return HL_OK;
}

const char *hl_schema_property(const HlFileSchema *schema, const char *key, const char *fallback) {
    return hl_properties_get(schema->properties, key,
                             hl_properties_get(&schema->storage->serde_properties, key, fallback));
}
