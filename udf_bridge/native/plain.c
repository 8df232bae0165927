#include "native/plain.h"

#include <dlfcn.h>
#include <ffi.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PARAMETERS = 32 };

typedef struct {
    char code;
    const char *ffi_name;
    HlLayout layout;
    int64_t least;
    int64_t greatest;
} CType;

static const CType c_types[] = {
    {'?', "ffi_type_uint8", HL_LAYOUT_BOOL},
    {'b', "ffi_type_sint8", HL_LAYOUT_INT64, INT8_MIN, INT8_MAX},
    {'B', "ffi_type_uint8", HL_LAYOUT_INT64, 0, UINT8_MAX},
    {'h', "ffi_type_sint16", HL_LAYOUT_INT64, INT16_MIN, INT16_MAX},
    {'H', "ffi_type_uint16", HL_LAYOUT_INT64, 0, UINT16_MAX},
    {'i', "ffi_type_sint32", HL_LAYOUT_INT64, INT32_MIN, INT32_MAX},
    {'I', "ffi_type_uint32", HL_LAYOUT_INT64, 0, UINT32_MAX},
    {'q', "ffi_type_sint64", HL_LAYOUT_INT64, INT64_MIN, INT64_MAX},
    {'Q', "ffi_type_uint64", HL_LAYOUT_INT64, 0, INT64_MAX},
    {'f', "ffi_type_float", HL_LAYOUT_DOUBLE},
    {'d', "ffi_type_double", HL_LAYOUT_DOUBLE},
    {'s', "ffi_type_pointer", HL_LAYOUT_STRING},
};

/* libffi widens a narrow integer result, and the machine is little-endian. */
typedef union {
    int64_t integer;
    float single;
    double real;
    const char *text;
} Value;

typedef struct {
    HlUdf udf;
    void *address;
    void *library; /* The function's own, or null if it has none. */
    void *libffi;
    __typeof__(&ffi_call) call;
    ffi_cif interface;
    const CType *types[1 + MAX_PARAMETERS]; /* The result's first. */
    ffi_type *ffi_types[1 + MAX_PARAMETERS];
} Plain;

static int read_string(HlUdfCall *call, HlString text, Value *value) {
    if (memchr(text.data, '\0', text.length)) {
        return call->host->fail(call, "a C string cannot hold a NUL character");
    }
    char *copy = call->host->allocate(call, text.length + 1);
    if (!copy) {
        return HL_UDF_ERROR;
    }
    copy[text.length] = '\0';
    value->text = memcpy(copy, text.data, text.length);
    return HL_UDF_OK;
}

static int read_argument(HlUdfCall *call, const CType *type, const HlColumn *column, size_t row,
                         Value *value) {
    switch (type->code) {
    case '?':
        value->integer = hl_udf_boolean(column, row);
        return HL_UDF_OK;
    case 'f':
        value->single = (float)hl_udf_double(column, row);
        return HL_UDF_OK;
    case 'd':
        value->real = hl_udf_double(column, row);
        return HL_UDF_OK;
    case 's':
        return read_string(call, hl_udf_string(column, row), value);
    default:
        value->integer = hl_udf_integer(column, row);
        return value->integer >= type->least && value->integer <= type->greatest
                   ? HL_UDF_OK
                   : call->host->fail(call, "%" PRId64 " does not fit its C parameter",
                                      value->integer);
    }
}

static int write_integer(HlUdfCall *call, const CType *type, int64_t value, size_t row) {
    if (value < type->least) {
        return call->host->fail(call, "it returned %" PRIu64 ", which does not fit the type bigint",
                                (uint64_t)value);
    }
    return hl_udf_set_integer(call->result, row, value);
}

static int write_result(HlUdfCall *call, const CType *type, Value value, size_t row) {
    switch (type->code) {
    case '?':
        return hl_udf_set_boolean(call->result, row, value.integer != 0);
    case 'f':
        return hl_udf_set_double(call->result, row, value.single);
    case 'd':
        return hl_udf_set_double(call->result, row, value.real);
    case 's':
        return value.text ? call->host->from_text(call, call->result, row,
                                                  (HlString){value.text, strlen(value.text)})
                          : hl_udf_set_null(call->result, row);
    default:
        return write_integer(call, type, value.integer, row);
    }
}

static int call_row(HlUdfCall *call, size_t row) {
    Plain *plain = call->udf->data;
    Value values[MAX_PARAMETERS];
    void *places[MAX_PARAMETERS];
    for (size_t i = 0; i < call->argument_count; i++) {
        places[i] = &values[i];
        if (read_argument(call, plain->types[1 + i], &call->arguments[i], row, &values[i]) !=
            HL_UDF_OK) {
            return HL_UDF_ERROR;
        }
    }
    Value result;
    plain->call(&plain->interface, FFI_FN(plain->address), &result, places);
    return write_result(call, plain->types[0], result, row);
}

/* The user may have given Hive types of their own. */
static int check_types(HlUdfCall *call) {
    const Plain *plain = call->udf->data;
    if (call->argument_count != plain->interface.nargs) {
        return call->host->fail(call, "its C declaration has %u parameters",
                                plain->interface.nargs);
    }
    for (size_t i = 0; i <= call->argument_count; i++) {
        const HlType *type = i == 0 ? call->result->type : call->arguments[i - 1].type;
        if (type && (type->layout != plain->types[i]->layout ||
                     (type->layout == HL_LAYOUT_INT64 && type->kind > HL_BIGINT))) {
            return call->host->fail(call, "the type %s does not suit its C declaration",
                                    call->host->type_name(call, type));
        }
    }
    return HL_UDF_OK;
}

static void release_plain(void *owner) {
    Plain *plain = owner;
    if (plain->library) {
        dlclose(plain->library);
    }
    if (plain->libffi) {
        dlclose(plain->libffi);
    }
    free(plain);
}

/* libffi is loaded only now, so that it adds nothing to start-up. */
static HlStatus prepare(Plain *plain, const char *codes, HlError *err) {
    size_t count = strlen(codes);
    if (count > 1 + MAX_PARAMETERS) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "a C function may have at most %d parameters",
                       MAX_PARAMETERS);
    }
    plain->libffi = dlopen(HL_SONAME_ffi, RTLD_NOW | RTLD_LOCAL);
    if (!plain->libffi) {
        return hl_fail(err, HL_ERROR_RUNTIME, "cannot load libffi: %s", dlerror());
    }
    for (size_t i = 0; i < count; i++) {
        plain->types[i] = c_types;
        while (plain->types[i]->code != codes[i]) {
            plain->types[i]++;
        }
        plain->ffi_types[i] = dlsym(plain->libffi, plain->types[i]->ffi_name);
    }
    __typeof__(&ffi_prep_cif) describe = dlsym(plain->libffi, "ffi_prep_cif");
    plain->call = dlsym(plain->libffi, "ffi_call");
    return describe(&plain->interface, FFI_DEFAULT_ABI, (unsigned)count - 1, plain->ffi_types[0],
                    plain->ffi_types + 1) == FFI_OK
               ? HL_OK
               : hl_fail(err, HL_ERROR_SEMANTIC, "libffi cannot call a function of this type");
}

HlStatus hl_native_wrap(HlPlainFunction function, HlUdfHandle *handle, HlError *err) {
    Plain *plain = malloc(sizeof *plain);
    if (!plain) {
        return hl_fail(err, HL_ERROR_MEMORY, "there is no memory for the function");
    }
    Dl_info found;
    *plain = (Plain){
        .udf = {HL_UDF_ABI_VERSION, function.flags, function.signature, .row = call_row,
                .bind = check_types, .data = plain},
        .address = function.address,
        .library = dladdr(function.address, &found)
                       ? dlopen(found.dli_fname, RTLD_NOW | RTLD_NOLOAD)
                       : NULL,
    };
    *handle = (HlUdfHandle){&plain->udf, release_plain, plain};
    if (prepare(plain, function.codes, err) == HL_OK) {
        return HL_OK;
    }
    release_plain(plain);
    return HL_FAILED;
}
