/* ngrams and context_ngrams. Like NGramEstimator they count a bounded number of n-grams, and drop
 * the rarest when there are too many; so the rows' order matters, and there is no `merge`. */
#include <stdlib.h>

#include "base/utf8.h"
#include "functions/pile.h"
#include "functions/row.h"
#include "rows/packed.h"
#include "vector/compare.h"

enum { MIN_COUNTED = 1000, FIRST_BUCKET_COUNT = 16 };

/* What follows each n-gram's packed words. */
typedef struct {
    double count;
    uint32_t hash; /* Java's, of the list of words. */
} Tally;

typedef struct {
    HlPileSet ngrams;
    HlPile ends;       /* Of each one's words. */
    size_t word_count; /* Zero until the first row. */
    size_t wanted;
    size_t kept; /* When there are twice as many as this, the rarest are dropped. */
} Estimator;

typedef struct {
    HlString words;
    Tally tally;
} Ngram;

static HlStatus count_ngram(Estimator *estimator, Ngram ngram, const HlCall *call) {
    size_t known_count = estimator->ngrams.count;
    size_t offset = 0;
    HL_TRY(hl_pile_set_add(&estimator->ngrams, ngram.words, call, &offset));
    size_t end = offset + ngram.words.length;
    if (estimator->ngrams.count > known_count) {
        HL_TRY(hl_pile_append(&estimator->ends, &end, sizeof end, call));
        return hl_pile_append(&estimator->ngrams.keys, &ngram.tally, sizeof ngram.tally, call);
    }
    Tally tally;
    memcpy(&tally, estimator->ngrams.keys.data + end, sizeof tally);
    tally.count += ngram.tally.count;
    memcpy(estimator->ngrams.keys.data + end, &tally, sizeof tally);
    return HL_OK;
}

/* ---- Choosing the commonest ---- */

typedef struct {
    Ngram ngram;
    size_t bucket;
} Candidate;

static int compare_ages(const void *left, const void *right) {
    return ((const Candidate *)left)->ngram.words.data <
                   ((const Candidate *)right)->ngram.words.data
               ? -1
               : 1;
}

/* Among equals, Hive keeps those that come last in a java.util.HashMap. */
static int compare_claims(const void *left, const void *right) {
    const Candidate *first = left;
    const Candidate *second = right;
    if (first->ngram.tally.count != second->ngram.tally.count) {
        return first->ngram.tally.count > second->ngram.tally.count ? -1 : 1;
    }
    if (first->bucket != second->bucket) {
        return first->bucket > second->bucket ? -1 : 1;
    }
    return compare_ages(right, left);
}

/* Copies of all the n-grams, those with the best claim to be kept first. */
static HlStatus rank_ngrams(const Estimator *estimator, const HlCall *call, Candidate **ranked) {
    size_t count = estimator->ngrams.count;
    size_t bucket_count = FIRST_BUCKET_COUNT;
    while (4 * count > 3 * bucket_count) {
        bucket_count *= 2;
    }
    Candidate *candidates = *ranked = hl_arena_try_allocate(
        call->arena, (count * sizeof *candidates) + estimator->ngrams.keys.size, call->err);
    if (!candidates) {
        return HL_FAILED;
    }
    const char *bytes =
        memcpy(candidates + count, estimator->ngrams.keys.data, estimator->ngrams.keys.size);
    const size_t *ends = (const size_t *)estimator->ends.data;
    for (size_t i = 0, start = 0; i < count; start = ends[i++] + sizeof(Tally)) {
        Ngram ngram = {{bytes + start, ends[i] - start}};
        memcpy(&ngram.tally, bytes + ends[i], sizeof ngram.tally);
        candidates[i] =
            (Candidate){ngram, (ngram.tally.hash ^ (ngram.tally.hash >> 16)) & (bucket_count - 1)};
    }
    qsort(candidates, count, sizeof *candidates, compare_claims);
    return HL_OK;
}

static HlStatus drop_rarest(Estimator *estimator, const HlCall *call) {
    HlArenaMark mark = hl_arena_mark(call->arena);
    Candidate *candidates = NULL;
    HL_TRY(rank_ngrams(estimator, call, &candidates));
    qsort(candidates, estimator->kept, sizeof *candidates, compare_ages);
    hl_pile_set_clear(&estimator->ngrams);
    estimator->ends.size = 0;
    for (size_t i = 0; i < estimator->kept; i++) {
        HL_TRY(count_ngram(estimator, candidates[i].ngram, call));
    }
    hl_arena_rewind(call->arena, mark);
    return HL_OK;
}

/* ---- Counting ---- */

static uint32_t java_hash(HlCell word) {
    HlString text = hl_cell_is_null(word) ? (HlString){0} : hl_cell_string(word);
    uint32_t hash = 0;
    for (size_t position = 0; position < text.length;) {
        uint32_t point = hl_utf8_next(text, &position);
        if (point > 0xFFFF) { /* Two surrogates. */
            hash = (31 * hash) + 0xD7C0 + (point >> 10);
            point = 0xDC00 + (point & 0x3FF);
        }
        hash = (31 * hash) + point;
    }
    return hash;
}

/* The second argument is a number of words, or a context whose NULLs are the words to count. */
HL_INLINE bool has_context(const HlRow *row) { return hl_arg_type(row, 1)->kind == HL_ARRAY; }

HL_INLINE size_t pattern_length(const HlRow *row) {
    return has_context(row) ? hl_cell_length(hl_arg(row, 1)) : (size_t)hl_arg_integer(row, 1);
}

static HlStatus count_at(HlRow *row, Estimator *estimator, HlCell sentence, size_t start) {
    HlBuffer *buffer = hl_row_buffer(row);
    Ngram ngram = {.tally = {1, 1}};
    for (size_t i = 0; i < pattern_length(row); i++) {
        HlCell word = hl_cell_element(sentence, start + i);
        if (!has_context(row) || hl_cell_is_null(hl_cell_element(hl_arg(row, 1), i))) {
            hl_cell_pack(word, false, buffer);
            ngram.tally.hash = (31 * ngram.tally.hash) + java_hash(word);
        } else if (hl_cell_compare(word, hl_cell_element(hl_arg(row, 1), i)) != 0) {
            return HL_OK;
        }
    }
    HL_TRY(hl_buffer_finish(buffer, &ngram.words, row->call->err));
    HL_TRY(count_ngram(estimator, ngram, row->call));
    return estimator->ngrams.count > 2 * estimator->kept ? drop_rarest(estimator, row->call)
                                                         : HL_OK;
}

static HlStatus count_in(HlRow *row, Estimator *estimator, HlCell text) {
    size_t length = hl_cell_is_null(text) ? 0 : hl_cell_length(text);
    if (text.vector->type->children[0]->kind == HL_ARRAY) {
        for (size_t i = 0; i < length; i++) {
            HL_TRY(count_in(row, estimator, hl_cell_element(text, i)));
        }
        return HL_OK;
    }
    for (size_t end = length; end >= pattern_length(row); end--) {
        HL_TRY(count_at(row, estimator, text, end - pattern_length(row)));
    }
    return HL_OK;
}

static HlStatus update_row(HlRow *row) {
    int64_t word_count = has_context(row) ? 0 : hl_arg_integer(row, 1);
    for (size_t i = 0; has_context(row) && i < pattern_length(row); i++) {
        word_count += hl_cell_is_null(hl_cell_element(hl_arg(row, 1), i));
    }
    int64_t wanted = hl_arg_integer(row, 2);
    int64_t precision = hl_arg_count(row) > 3 ? hl_arg_integer(row, 3) : 1;
    if (word_count < 1) {
        return hl_call_fail(row->call, "%s",
                            has_context(row) ? "the context needs a NULL for each word to count"
                                             : "n must be at least 1");
    }
    if (wanted < 1 || precision < 1) {
        return hl_call_fail(row->call, "k and the precision must be at least 1");
    }
    Estimator *estimator = hl_group_state(row);
    if (estimator->word_count == 0) {
        estimator->word_count = (size_t)word_count;
        estimator->wanted = (size_t)wanted;
        estimator->kept = (size_t)(wanted * (wanted * precision < MIN_COUNTED ? MIN_COUNTED / wanted
                                                                              : precision));
    }
    if (estimator->word_count != (size_t)word_count) {
        return hl_call_fail(row->call, "the number of words must be the same in every row");
    }
    return count_in(row, estimator, hl_arg(row, 0));
}

/* ---- Results ---- */

static int compare_results(const void *left, const void *right) {
    HlCell first = *(const HlCell *)left;
    HlCell second = *(const HlCell *)right;
    int order = hl_cell_compare(hl_cell_field(second, 1), hl_cell_field(first, 1));
    return order ? order : hl_cell_compare(first, second);
}

static HlStatus unpack_ngram(Ngram ngram, size_t word_count, HlVector *structs, size_t slot,
                             const HlCall *call) {
    HlVector *words = &structs->children[0];
    size_t first = 0;
    structs->children[1].doubles[slot] = ngram.tally.count;
    HL_TRY(hl_list_start(words, slot, word_count, call->arena, &first, call->err));
    for (size_t i = 0; i < word_count; i++) {
        HL_TRY(hl_vector_unpack(&words->children[0], first + i, &ngram.words.data, call->arena,
                                call->err));
    }
    return HL_OK;
}

static HlStatus finish_row(HlRow *row) {
    const HlCall *call = row->call;
    const Estimator *estimator = hl_group_state(row);
    size_t count = hl_min(estimator->ngrams.count, estimator->wanted);
    if (count == 0) {
        return hl_return_null(row);
    }
    Candidate *candidates = NULL;
    HL_TRY(rank_ngrams(estimator, call, &candidates));
    HlVector chosen = hl_vector_new(call->arena, hl_result_type(row)->children[0], 0);
    HL_TRY(hl_vector_reserve(&chosen, count, call->arena, call->err));
    HlCell *order = hl_arena_allocate(call->arena, count * sizeof *order);
    for (size_t i = 0; i < count; i++) {
        HL_TRY(unpack_ngram(candidates[i].ngram, estimator->word_count, &chosen, i, call));
        order[i] = (HlCell){&chosen, i};
    }
    qsort(order, count, sizeof *order, compare_results);
    size_t first = 0;
    HL_TRY(hl_return_list(row, count, &first));
    for (size_t i = 0; i < count; i++) {
        HL_TRY(
            hl_vector_set(&call->result->children[0], first + i, order[i], call->arena, call->err));
    }
    return HL_OK;
}

static HlStatus update_batch(HlCall *call) { return hl_each_row(call, update_row); }
static HlStatus finish_batch(HlCall *call) { return hl_each_row(call, finish_row); }

static const HlAggregateDef of_ngrams = {sizeof(Estimator), update_batch, .finish = finish_batch};

static HlStatus bind_ngrams(HlBinding *binding, HlError *err) {
    const HlType *element = binding->argument_types[0]->children[0];
    if ((element->kind == HL_ARRAY ? element->children[0] : element)->kind != HL_STRING) {
        return hl_binding_refuse(binding, 0, "an array<string> or an array<array<string>>", err);
    }
    return HL_OK;
}

const HlFunction hl_ngrams_functions[] = {
    {
        .signature = "ngrams(text array<T>, n int, k int, precision int?) -> "
                     "array<struct<ngram:array<string>,estfrequency:double>>",
        .bind = bind_ngrams,
        .aggregate = &of_ngrams,
        .summary = "The k commonest runs of n words, in arrays of words or of sentences. A higher "
                   "precision makes the counts closer, and takes more memory.",
        .example = {"ngrams(array('a', 'b', 'a', 'b'), 2, 1)",
                    "[{\"ngram\":[\"a\",\"b\"],\"estfrequency\":2.0}]"},
    },
    {
        .signature = "context_ngrams(text array<T>, context array<string>, k int, precision int?) "
                     "-> array<struct<ngram:array<string>,estfrequency:double>>",
        .bind = bind_ngrams,
        .aggregate = &of_ngrams,
        .summary = "The k commonest ways in which the text fills the NULLs of a context.",
        .example =
            {"context_ngrams(array('to', 'be', 'or', 'not', 'to', 'be'), array('to', NULL), 1)",
             "[{\"ngram\":[\"be\"],\"estfrequency\":2.0}]"},
    },
    {0},
};
