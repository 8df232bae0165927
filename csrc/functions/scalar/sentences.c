/* Sentences and words, where java.text.BreakIterator finds them. Its rules are not Unicode's. */
#include "base/unicode.h"
#include "base/utf8.h"
#include "functions/regex.h"
#include "functions/row.h"

#define SPACE "[\\t\\r\\f\\n\\u2028\\p{Zs}]"
#define CLOSERS "\\p{Pe}\\p{Pf}\"'"
#define PERIODS ".\\uff0e"
#define TERMINATORS "!?\\u3002\\uff01\\uff1f"
#define DANDA "[\\u0964\\u0965]"
#define OPENER "[\"'[^\\p{L}\\p{N}\\p{Cf}\\u2029" SPACE CLOSERS PERIODS TERMINATORS "]]"

/* A period ends a sentence only if what follows looks like the start of one. */
static const char sentence_end[] =
    "\\u2029|" DANDA SPACE "*+"
    "|[" TERMINATORS "][" TERMINATORS PERIODS CLOSERS "]*+" SPACE "*+\\u2029?"
    "|[" PERIODS "][" PERIODS CLOSERS "]*+"
    "(?:" SPACE "++(?=[\\p{L}&&\\P{Ll}])|" SPACE "*+(?=" OPENER "++\\p{L}))";

#define KANJI "\\u3005\\u4e00-\\u9fa5\\uf900-\\ufa2d"
#define KATAKANA "\\u30a1-\\u30fa\\u30fd\\u30fe"
#define HIRAGANA "\\u3041-\\u3094\\u309d\\u309e"
#define KANA_MARKS "\\u3099-\\u309c\\u30fb\\u30fc"
#define MARKS "[\\p{Mn}\\p{Me}\\p{Cf}]*+"
#define LETTERS "(?:[\\p{L}\\p{Mc}&&[^" KANJI KATAKANA HIRAGANA KANA_MARKS "]]" MARKS ")++"
#define DIGITS "(?:\\p{N}" MARKS ")++"
#define WORD LETTERS "(?:[\\p{Pd}\\p{Pc}\\u2027\"'.]" LETTERS ")*+" DANDA "?"
#define NUMBER DIGITS "(?:[\"',.\\u066b]" DIGITS ")*+"
#define NUMBER_SUFFIX "[%&\\u00a2\\u066a\\u2030\\u2031]"

static const char token[] = "(?=[\\p{L}\\p{N}]|[\\p{Sc}#.]\\p{N})(?:"
                            "[" KANJI "]++|[" KATAKANA KANA_MARKS "]++|[" HIRAGANA KANA_MARKS "]++|"
                            "(?:" WORD "|[\\p{Sc}#.])?+(?:" NUMBER WORD
                            ")*+(?:" NUMBER NUMBER_SUFFIX "?)?)";

typedef struct {
    HlRegex *sentence_ends;
    HlRegex *tokens;
} Breakers;

static HlStatus open_breakers(HlCall *call) {
    Breakers *breakers = call->state;
    *breakers = (Breakers){hl_regex_new(call->lasting, call->binding->environment, 0),
                           hl_regex_new(call->lasting, call->binding->environment, 0)};
    HL_TRY(hl_regex_compile(breakers->sentence_ends, hl_string(sentence_end), call->err));
    return hl_regex_compile(breakers->tokens, hl_string(token), call->err);
}

static HlStatus add_sentence(HlRow *row, HlString sentence) {
    HlCall *call = row->call;
    HlRegex *tokens = ((Breakers *)call->state)->tokens;
    HlVector *words = &call->result->children[0];
    size_t slot = 0;
    size_t entry = 0;
    HL_TRY(hl_return_entry(row, &slot));
    HL_TRY(hl_list_start(words, slot, 0, call->arena, &entry, call->err));
    HL_TRY(hl_regex_start(tokens, &sentence, call->arena, call->err));
    for (;;) {
        bool is_found = false;
        HL_TRY(hl_regex_find(tokens, &is_found, call->err));
        if (!is_found) {
            return HL_OK;
        }
        HlString word = hl_regex_group(tokens, 0);
        HlCharacterKind first = word.length ? hl_unicode_kind(hl_utf8_next(word, &(size_t){0}))
                                            : HL_CHARACTER_OTHER;
        if (hl_character_is_letter(first) || first == HL_CHARACTER_DIGIT) {
            HL_TRY(hl_list_extend(words, slot, call->arena, &entry, call->err));
            words->children[0].strings[entry] = word;
        }
    }
}

static HlStatus sentences_row(HlRow *row) {
    HlRegex *ends = ((Breakers *)row->call->state)->sentence_ends;
    HlString rest = hl_arg_string(row, 0);
    HL_TRY(hl_utf8_is_ascii(rest) ? HL_OK : hl_unicode_load(row->call->err));
    HL_TRY(hl_return_list(row, 0, &(size_t){0}));
    HL_TRY(hl_regex_start(ends, &rest, row->call->arena, row->call->err));
    while (rest.length) {
        HlString sentence;
        HL_TRY(hl_regex_split(ends, &rest, &sentence, row->call->err));
        HL_TRY(add_sentence(row, sentence));
    }
    return HL_OK;
}

static HlStatus sentences_batch(HlCall *call) { return hl_each_row(call, sentences_row); }

/* Java has other rules only for Thai. */
static HlStatus ignore_locale(HlBinding *binding, HlError *) {
    binding->evaluated_count = 1;
    return HL_OK;
}

const HlFunction hl_sentences_functions[] = {
    {
        .signature =
            "sentences(text ~string, language ~string?, country ~string?) -> array<array<string>>",
        .bind = ignore_locale,
        .open = open_breakers,
        .run = sentences_batch,
        .state_size = sizeof(Breakers),
        .summary = "The words of each sentence in the text.",
        .example = {"sentences('Hi there! Go on.')", "[[\"Hi\",\"there\"],[\"Go\",\"on\"]]"},
    },
    {0},
};
