/* Calls of Java's methods by name. A common one is bound as a function of its own, inside this one.
 * For the others, Hive's own class takes this function's place, in the host's JVM. */
#include "functions/builtins.h"
#include "functions/foreign.h"
#include "functions/java_methods.h"
#include "functions/row.h"

/* The arguments from this one on are the method's. */
enum { FIRST_PASSED = 2 };

typedef struct {
    HlBinding method;
    /* An instance method's object is the first argument, or else a new String. */
    bool has_object;
    bool has_new_string;
    bool gives_string;
} Reflection;

static HlStatus list_methods(HlArena *arena, const char *name, HlOverloads *overloads,
                             HlError *err) {
    const HlJavaMethod *const tables[] = {hl_java_number_methods, hl_java_text_methods};
    for (size_t i = 0; i < HL_COUNT_OF(tables); i++) {
        for (const HlJavaMethod *method = tables[i]; method->signature; method++) {
            HlFunction function = {.signature = method->signature,
                                   .aliases = method->builtin,
                                   .run = method->run,
                                   .state_size = method->state_size,
                                   .data = method->data};
            if (hl_string_equals(hl_function_name(&function), hl_string(name))) {
                HlOverload overload = {hl_arena_copy(arena, &function, sizeof function)};
                HL_TRY(hl_signature_parse(arena, function.signature, &overload.signature, err));
                HL_APPEND(arena, overloads, overload);
            }
        }
    }
    return HL_OK;
}

/* The method that takes exactly these types, if there is one. */
static bool choose_method(const HlOverloads *overloads, HlBinding *method) {
    const HlType **given = hl_arena_copy(method->arena, method->argument_types,
                                         method->argument_count * sizeof *given);
    const HlSignature *signature = NULL;
    HlError ignored;
    bool is_exact = hl_overloads_resolve(overloads, method, &signature, &ignored) == HL_OK;
    for (size_t i = 0; i < method->argument_count; i++) {
        is_exact &= hl_type_equals(given[i], method->argument_types[i]);
    }
    return is_exact;
}

static HlStatus pass_to_builtin(HlBinding *method, HlError *err) {
    const HlFunction *chosen = method->function;
    const HlSignature *signature = NULL;
    HlOverloads overloads = {0};
    HL_TRY(hl_builtins_find(method->arena, chosen->aliases, &overloads, err));
    HL_TRY(hl_overloads_resolve(&overloads, method, &signature, err));
    method->data = chosen->data ? chosen->data : method->data;
    return method->function->bind ? method->function->bind(method, err) : HL_OK;
}

static HlStatus pass_to_jvm(HlBinding *binding, HlError *err) {
    const HlEnvironment *environment = binding->environment;
    HlNameList paths = {0};
    for (size_t i = environment->resources.count; i-- > 0;) {
        HL_APPEND(binding->arena, &paths, environment->resources.items[i].path);
    }
    HlFunctionRequest request = {
        binding->name, binding->function->data, paths.items, paths.count,
        hl_properties_get(environment->settings, HL_JAVA_CLASSPATH_SETTING, NULL)};
    HlUdfHandle handle;
    if (environment->host->load_function(environment->host->context, &request, &handle, err) !=
        HL_OK) {
        return hl_error_append(
            err,
            ". %s needs Java for a method that is not built in. To stand in for it, give a Python "
            "function this name: connection.create_function(\"%s\", f)",
            binding->name, binding->name);
    }
    hl_arena_defer(binding->arena, handle.release, handle.owner);
    HlOverloads overloads = {0};
    const HlSignature *signature = NULL;
    HL_TRY(hl_foreign_overloads(binding->arena, handle.udf, &overloads, err));
    HL_TRY(hl_overloads_resolve(&overloads, binding, &signature, err));
    return binding->function->bind(binding, err);
}

static HlStatus bind_method(HlBinding *binding, const char *name, Reflection *reflection,
                            HlError *err) {
    HlArena *arena = binding->arena;
    size_t skipped = FIRST_PASSED - reflection->has_object;
    HlBinding *method = &reflection->method;
    *method = (HlBinding){.name = binding->name,
                          .arena = arena,
                          .environment = binding->environment,
                          .argument_count = binding->argument_count - skipped};
    method->argument_types = hl_arena_copy(arena, binding->argument_types + skipped,
                                           method->argument_count * sizeof(HlType *));
    method->constants = HL_NEW_ARRAY(arena, const HlVector *, method->argument_count);
    if (reflection->has_object) {
        method->argument_types[0] = binding->argument_types[0];
    }
    HlOverloads overloads = {0};
    HL_TRY(list_methods(arena, name, &overloads, err));
    if (!choose_method(&overloads, method)) {
        return pass_to_jvm(binding, err);
    }
    HL_TRY(method->run ? HL_OK : pass_to_builtin(method, err));
    binding->argument_types[0] = reflection->has_object ? method->argument_types[0]
                                                        : binding->argument_types[0];
    binding->flags |= method->flags & HL_FUNCTION_VOLATILE;
    binding->result_type = reflection->gives_string ? hl_type(HL_STRING) : method->result_type;
    binding->data = reflection;
    return HL_OK;
}

static bool read_name(const HlBinding *binding, size_t argument, const char **name) {
    HlCell constant;
    if (!hl_binding_constant(binding, argument, &constant)) {
        return false;
    }
    *name = hl_string_to_text(binding->arena, hl_cell_string(constant));
    return true;
}

static HlStatus bind_reflect(HlBinding *binding, HlError *err) {
    const char *class_name = "";
    const char *name = "";
    if (!read_name(binding, 0, &class_name) || !read_name(binding, 1, &name)) {
        return pass_to_jvm(binding, err);
    }
    Reflection *reflection = HL_NEW(binding->arena, Reflection);
    reflection->gives_string = true;
    reflection->has_object = reflection->has_new_string =
        hl_text_equals(class_name, "java.lang.String") && !hl_text_equals(name, "valueOf");
    return bind_method(
        binding,
        reflection->has_object ? name : hl_arena_printf(binding->arena, "%s.%s", class_name, name),
        reflection, err);
}

static HlStatus bind_reflect2(HlBinding *binding, HlError *err) {
    const char *name = "";
    if (!read_name(binding, 1, &name)) {
        return hl_binding_fail(binding, err, "the method's name must be a constant");
    }
    if (hl_text_equals(name, "hashCode")) {
        return hl_binding_fail(binding, err, "use hash() in place of hashCode");
    }
    Reflection *reflection = HL_NEW(binding->arena, Reflection);
    reflection->has_object = true;
    return bind_method(binding, name, reflection, err);
}

static HlStatus open_method(HlCall *call) {
    const Reflection *reflection = call->binding->data;
    return hl_call_open(call->state, &reflection->method, call->lasting, call->err);
}

static HlStatus reflect_batch(HlCall *call) {
    const Reflection *reflection = call->binding->data;
    const HlBinding *method = &reflection->method;
    HlVector *arguments =
        hl_arena_copy(call->arena, call->arguments + call->argument_count - method->argument_count,
                      method->argument_count * sizeof *arguments);
    if (reflection->has_new_string) {
        arguments[0] = hl_vector_new(call->arena, hl_type(HL_STRING), 1);
        arguments[0].strings[0] = HL_LITERAL("");
        arguments[0].encoding = HL_CONSTANT;
    } else if (reflection->has_object) {
        arguments[0] = call->arguments[0];
    }
    HlVector result;
    hl_call_set_arguments(call->state, arguments, method->evaluated_count, call->row_count,
                          call->arena, call->err);
    HL_TRY(hl_call_run(call->state, method->run, &result));
    if (hl_type_equals(result.type, call->result->type)) {
        *call->result = result;
        return HL_OK;
    }
    HlCall printing = *call;
    hl_call_set_arguments(&printing, &result, 1, call->row_count, call->arena, call->err);
    printing.buffer = (HlBuffer){.arena = call->arena};
    return hl_call_run(&printing, hl_java_to_string, call->result);
}

const HlFunction hl_reflect_functions[] = {
    {
        .signature = "reflect(class text, method text, arguments primitive...) -> string",
        .aliases = "java_method",
        .data = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect",
        .flags = HL_FUNCTION_REFLECTS,
        .bind = bind_reflect,
        .open = open_method,
        .run = reflect_batch,
        .state_size = sizeof(HlCall),
        .summary = "What a static Java method returns, as a string; NULL if it throws. Common "
                   "methods of Math, Integer, Long, Double, String, UUID, URLEncoder, URLDecoder "
                   "and DigestUtils are built in; others run in a JVM.",
        .example = {"reflect('java.net.URLDecoder', 'decode', 'a%26b+c', 'UTF-8')", "a&b c"},
    },
    {
        .signature = "reflect2(value primitive, method text, arguments primitive...) -> ?",
        .data = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect2",
        .bind = bind_reflect2,
        .open = open_method,
        .run = reflect_batch,
        .state_size = sizeof(HlCall),
        .summary = "What a Java method of the value returns. Common methods of strings, numbers "
                   "and timestamps are built in; others run in a JVM.",
        .example = {"reflect2('banana', 'lastIndexOf', 'a')", "5"},
    },
    {0},
};
