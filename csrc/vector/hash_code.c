/* The rules, oddities and all, are those of ObjectInspectorUtils. */
#include "vector/hash_code.h"

#include "base/words.h"

enum { MURMUR_SEED = 104729 };

static uint32_t code_of(HlCell cell, HlHashVersion version);

HL_INLINE uint32_t fold(uint64_t bits) { return (uint32_t)(bits ^ (bits >> 32)); }

static uint32_t float_bits(double value) {
    float narrow = __builtin_isnan(value) ? __builtin_nanf("") : (float)value;
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    return bits;
}

static uint64_t double_bits(double value) {
    double canonical = __builtin_isnan(value) ? __builtin_nan("") : value;
    uint64_t bits = 0;
    memcpy(&bits, &canonical, sizeof bits);
    return bits;
}

/* ---- Version 1: each Java class's hashCode ---- */

enum { BLOCK_SIZE = 32 };

/* The powers of 31 from the BLOCK_SIZE-th down, and then zeros. */
static const uint32_t weights[2 * BLOCK_SIZE] = {
    0x7DD7BC01, 0x88303FDF, 0x14E8C841, 0xACAB9F,   0x294FE481, 0xF0D1075F, 0x395110C1,
    0x1D9531F,  0x84304D01, 0xFC018EDF, 0x4A319941, 0x8685BA9F, 0xC98F581,  0xE7A1D65F,
    0xCDAA61C1, 0xC491E21F, 0x50A9DE01, 0xE191DDDF, 0x59DB6A41, 0xE1DDC99F, 0xEE830681,
    0x7B1A55F,  0x94E4B2C1, 0xF449711F, 0x94446F01, 0x67E12CDF, 0x34E63B41, 0x1B4D89F,
    0xE1781,    0x745F,     0x3C1,      0x1F,       0x1};

/* For each byte, 31 times the code plus the byte. The first block is the one that may be short. */
HL_VECTORIZED static uint32_t polynomial(uint32_t code, HlString bytes) {
    for (size_t size = ((bytes.length - 1) % BLOCK_SIZE) + 1; bytes.length > 0; size = BLOCK_SIZE) {
        char spare[BLOCK_SIZE];
        const int8_t *block = (const int8_t *)hl_bytes_padded(bytes, BLOCK_SIZE, spare);
        const uint32_t *weight = weights + BLOCK_SIZE - size;
        code *= weight[0];
        for (size_t i = 0; i < BLOCK_SIZE; i++) {
            code += (uint32_t)block[i] * weight[i + 1];
        }
        bytes = hl_string_skip(bytes, size);
    }
    return code;
}

static uint32_t big_decimal_code(HlDecimal value) {
    HlUint128 magnitude = (HlUint128)(value.unscaled < 0 ? -value.unscaled : value.unscaled);
    uint32_t code = 0;
    for (int shift = 96; shift >= 0; shift -= 32) {
        code = (31 * code) + (uint32_t)(magnitude >> shift);
    }
    return (31 * (value.unscaled < 0 ? -code : code)) + (uint32_t)value.scale;
}

/* Both of HiveIntervalDayTime's parts have the interval's sign. */
static uint32_t interval_code(HlTime time) {
    HlInt128 total = hl_time_to_nanoseconds(time);
    uint32_t seconds = fold((uint64_t)(total / HL_NANOSECONDS_PER_SECOND));
    return (((17 * 37) + seconds) * 37) + (uint32_t)(total % HL_NANOSECONDS_PER_SECOND);
}

HL_INLINE uint32_t java_code(HlCell cell, HlTypeKind kind) {
    switch (kind) {
    case HL_BOOLEAN:
        return hl_cell_boolean(cell);
    case HL_BIGINT:
        return fold((uint64_t)hl_cell_integer(cell));
    case HL_DECIMAL:
        return big_decimal_code(hl_decimal_normalize(hl_cell_decimal(cell)));
    case HL_FLOAT:
        return float_bits(hl_cell_double(cell));
    case HL_DOUBLE:
        return fold(double_bits(hl_cell_double(cell)));
    case HL_STRING:
        return polynomial(0, hl_cell_string(cell));
    case HL_VARCHAR:
    case HL_CHAR:
    case HL_BINARY:
        return polynomial(1, hl_cell_string(cell));
    case HL_TIMESTAMP_LOCAL:
        return fold((uint64_t)hl_cell_time(cell).seconds) +
               (51 * (uint32_t)hl_cell_time(cell).nanoseconds);
    case HL_TIMESTAMP: {
        HlTime time = hl_cell_time(cell);
        return fold(((uint64_t)time.seconds << 30) | (uint64_t)time.nanoseconds);
    }
    case HL_INTERVAL_TIME:
        return interval_code(hl_cell_time(cell));
    default:
        return (uint32_t)hl_cell_integer(cell);
    }
}

/* ---- Version 2: MurmurHash3 of each value's serialized bytes ---- */

HL_INLINE uint32_t rotate_left(uint32_t bits, int count) {
    return (bits << count) | (bits >> (32 - count));
}

HL_INLINE uint32_t scramble(uint32_t block) {
    return rotate_left(block * 0xCC9E2D51, 15) * 0x1B873593;
}

HL_INLINE uint32_t murmur(const char *bytes, size_t length) {
    uint32_t code = MURMUR_SEED;
    size_t whole = length & ~(size_t)3;
    for (size_t i = 0; i < whole; i += 4) {
        uint32_t block = 0;
        memcpy(&block, bytes + i, sizeof block);
        code = (rotate_left(code ^ scramble(block), 13) * 5) + 0xE6546B64;
    }
    uint32_t tail = whole == length && __builtin_constant_p(length)
                        ? 0
                        : (uint32_t)hl_load_short(bytes + whole, length - whole);
    /* Hive extends the sign of each of these bytes, which the published algorithm does not. */
    tail ^= -((tail & 0x80) << 1) ^ -((tail & 0x8000) << 1) ^ -((tail & 0x800000) << 1);
    code ^= scramble(tail) ^ (uint32_t)length;
    code = (code ^ (code >> 16)) * 0x85EBCA6B;
    code = (code ^ (code >> 13)) * 0xC2B2AE35;
    return code ^ (code >> 16);
}

HL_INLINE size_t write_big_endian(HlUint128 value, size_t size, char *out) {
    for (size_t i = 0; i < size; i++) {
        out[i] = (char)(value >> (8 * (size - 1 - i)));
    }
    return size;
}

HL_INLINE uint32_t murmur_integer(HlUint128 value, size_t size) {
    char bytes[sizeof value];
    return murmur(bytes, write_big_endian(value, size, bytes));
}

/* As few bytes as hold the value and its sign, as BigInteger.toByteArray gives. */
static uint32_t murmur_big_integer(HlInt128 value) {
    size_t size = 1;
    for (HlInt128 rest = (value < 0 ? ~value : value) >> 7; rest; rest >>= 8) {
        size++;
    }
    return murmur_integer((HlUint128)value, size);
}

/* Hadoop's variable-length integer. */
static size_t write_varying(int64_t value, char *out) {
    if (value >= -112 && value <= 127) {
        return write_big_endian((HlUint128)value, 1, out);
    }
    uint64_t magnitude = (uint64_t)(value < 0 ? ~value : value);
    size_t size = 8 - ((size_t)__builtin_clzll(magnitude) / 8);
    out[0] = (char)((value < 0 ? -120 : -112) - (int)size);
    return 1 + write_big_endian(magnitude, size, out + 1);
}

/* TimestampWritableV2: 31 bits of seconds, then if need be the fraction's digits backward, and the
 * rest of the seconds. */
static uint32_t murmur_timestamp(HlTime time) {
    int64_t reversed = 0;
    for (int digit = 0; digit < 9; digit++, time.nanoseconds /= 10) {
        reversed = (reversed * 10) + (time.nanoseconds % 10);
    }
    int64_t high_seconds = time.seconds >> 31;
    bool is_longer = reversed || high_seconds;
    char bytes[24];
    size_t size =
        write_big_endian((time.seconds & INT32_MAX) | ((uint32_t)is_longer << 31), 4, bytes);
    size += is_longer ? write_varying(high_seconds ? ~reversed : reversed, bytes + size) : 0;
    size += high_seconds ? write_varying(high_seconds, bytes + size) : 0;
    return murmur(bytes, size);
}

HL_INLINE uint32_t murmur_code(HlCell cell, HlTypeKind kind) {
    switch (kind) {
    case HL_BOOLEAN:
    case HL_TINYINT:
        return java_code(cell, kind);
    case HL_SMALLINT:
        return murmur_integer((uint64_t)hl_cell_integer(cell), 2);
    case HL_BIGINT:
        return murmur_integer((uint64_t)hl_cell_integer(cell), 8);
    case HL_DECIMAL:
        return murmur_big_integer(hl_decimal_normalize(hl_cell_decimal(cell)).unscaled);
    /* A float's bits are taken for an integer, which is then converted to a float. */
    case HL_FLOAT:
        return murmur_integer(float_bits((int32_t)float_bits(hl_cell_double(cell))), 4);
    case HL_DOUBLE:
        return murmur_integer(double_bits((double)(int64_t)double_bits(hl_cell_double(cell))), 8);
    case HL_STRING:
    case HL_VARCHAR:
    case HL_CHAR:
    case HL_BINARY:
        return murmur(hl_cell_string(cell).data, hl_cell_string(cell).length);
    case HL_TIMESTAMP:
    case HL_TIMESTAMP_LOCAL:
        return murmur_timestamp(hl_cell_time(cell));
    default:
        return murmur_integer(java_code(cell, kind), 4);
    }
}

/* ---- Both ---- */

static uint32_t nested_code(HlCell cell, HlHashVersion version) {
    const HlType *type = cell.vector->type;
    if (type->kind == HL_UNION) {
        return code_of(hl_cell_field(cell, (size_t)hl_cell_integer(cell)), version);
    }
    uint32_t code = 0;
    size_t count = type->kind == HL_STRUCT ? type->child_count : hl_cell_length(cell);
    for (size_t i = 0; i < count; i++) {
        uint32_t part = code_of(
            type->kind == HL_STRUCT ? hl_cell_field(cell, i) : hl_cell_element(cell, i), version);
        /* A map's values never get the newer hash. */
        code = type->kind == HL_MAP
                   ? code + (part ^ code_of(hl_cell_map_value(cell, i), HL_HASH_JAVA))
                   : (31 * code) + part;
    }
    return code;
}

HL_INLINE uint32_t code_of_kind(HlCell cell, HlTypeKind kind, HlHashVersion version) {
    if (hl_cell_is_null(cell)) {
        return 0;
    }
    if (kind >= HL_ARRAY) {
        return nested_code(cell, version);
    }
    return version == HL_HASH_JAVA ? java_code(cell, kind) : murmur_code(cell, kind);
}

static uint32_t code_of(HlCell cell, HlHashVersion version) {
    return code_of_kind(cell, cell.vector->type->kind, version);
}

HL_INLINE void add_column(const HlVector *column, HlTypeKind kind, size_t count,
                          HlHashVersion version, int32_t *restrict codes) {
    for (size_t i = 0; i < count; i++) {
        codes[i] = (int32_t)((31 * (uint32_t)codes[i]) +
                             code_of_kind(hl_vector_cell(column, i), kind, version));
    }
}

void hl_hash_codes(const HlVector *columns, size_t column_count, size_t row_count,
                   HlHashVersion version, int32_t *codes) {
    memset(codes, 0, row_count * sizeof *codes);
    for (const HlVector *column = columns; column < columns + column_count; column++) {
        switch (column->type->kind) {
        case HL_INT:
            add_column(column, HL_INT, row_count, version, codes);
            break;
        case HL_BIGINT:
            add_column(column, HL_BIGINT, row_count, version, codes);
            break;
        case HL_STRING:
            add_column(column, HL_STRING, row_count, version, codes);
            break;
        default:
            add_column(column, column->type->kind, row_count, version, codes);
            break;
        }
    }
}
