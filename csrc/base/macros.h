/* The few function-like macros that the engine uses. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "hivelite.h"

#define HL_INLINE static inline __attribute__((always_inline))
#define HL_PRINTF(format_position) \
    __attribute__((format(printf, format_position, (format_position) + 1)))

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HL_IS_SANITIZED 1
#else
#define HL_IS_SANITIZED 0
#endif

/* Compiles a function for AVX-512 and AVX2 as well, and has the loader choose. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !HL_IS_SANITIZED
#define HL_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define HL_VECTORIZED
#endif

#define HL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define HL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the caller if `call` fails. */
#define HL_TRY(call)                        \
    do {                                    \
        if (HL_UNLIKELY((call) != HL_OK)) { \
            return HL_FAILED;               \
        }                                   \
    } while (0)

/* Zeroed, plan-sized objects in an arena. */
#define HL_NEW(arena, Type) HL_NEW_ARRAY(arena, Type, 1)
#define HL_NEW_ARRAY(arena, Type, count) \
    ((Type *)hl_arena_allocate_zeroed(arena, sizeof(Type) * (count)))

/* A plan-sized list that grows in an arena. All zeros is the empty list. */
#define HL_LIST(Type)    \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

#define HL_APPEND(arena, list, ...)                                                 \
    do {                                                                            \
        __typeof__(list) growing = (list);                                          \
        __typeof__(*growing->items) appended = __VA_ARGS__;                         \
        growing->items = hl_arena_make_room(arena, growing->items, sizeof appended, \
                                            growing->count, &growing->capacity);    \
        growing->items[growing->count++] = appended;                                \
    } while (0)

/* An HlString for a string literal, and the arguments that print one with "%.*s". */
#define HL_LITERAL(text) ((HlString){"" text, sizeof(text) - 1})
#define HL_STRING_ARGS(string) (int)(string).length, (string).data

/* The address of a function in a library that has been loaded; see base/library.h. The name is
 * quoted in a second step, since a header may have renamed it with a macro. */
#define HL_QUOTE(name) #name
#define HL_IMPORTED(library, name)                                                \
    ({                                                                            \
        static void *_Atomic imported;                                            \
        (__typeof__(&(name)))hl_library_find(library, HL_QUOTE(name), &imported); \
    })

typedef __int128 HlInt128;
typedef unsigned __int128 HlUint128;

HL_INLINE size_t hl_min(size_t left, size_t right) { return left < right ? left : right; }
HL_INLINE size_t hl_max(size_t left, size_t right) { return left > right ? left : right; }

/* `unit` is a power of two. */
HL_INLINE size_t hl_round_up(size_t size, size_t unit) { return (size + unit - 1) & ~(unit - 1); }
