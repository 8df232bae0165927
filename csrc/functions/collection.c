#include "functions/collection.h"

HlVector hl_vector_field(const HlVector *parent, size_t count, size_t field, HlArena *arena) {
    HlVector view = parent->children[field];
    view.validity = hl_arena_copy(arena, view.validity, hl_bits_size(count));
    view.capacity = count;
    hl_bits_intersect(view.validity, parent->validity, count);
    return view;
}

bool hl_type_contains(const HlType *type, HlTypeKind kind) {
    bool contains = type->kind == kind;
    for (size_t i = 0; !contains && i < type->child_count; i++) {
        contains = hl_type_contains(type->children[i], kind);
    }
    return contains;
}

static bool is_alike(const HlType *left, const HlType *right) {
    bool alike = left->kind == right->kind && left->precision == right->precision &&
                 left->scale == right->scale && left->child_count == right->child_count;
    for (size_t i = 0; alike && i < left->child_count; i++) {
        alike = is_alike(left->children[i], right->children[i]);
    }
    return alike;
}

HlStatus hl_binding_require_same(HlBinding *binding, size_t argument, const HlType *type,
                                 HlError *err) {
    return is_alike(binding->given_types[argument], type)
               ? HL_OK
               : hl_binding_refuse(binding, argument, hl_type_name(binding->arena, type), err);
}

HlStatus hl_bind_collection(HlBinding *binding, HlError *err) {
    const char *wanted = binding->argument_types[0]->kind == HL_MAP ? "a map" : "an array";
    return binding->given_types[0]->kind == HL_VOID ? hl_binding_refuse(binding, 0, wanted, err)
                                                    : HL_OK;
}

HlStatus hl_bind_array_and_element(HlBinding *binding, HlError *err) {
    HL_TRY(hl_bind_collection(binding, err));
    return hl_binding_require_same(binding, 1, binding->given_types[0]->children[0], err);
}
