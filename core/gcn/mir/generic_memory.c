// Generic loads, stores, atomics and buffer accesses. The memory operand says how much they move.
#include "core/gcn/mir/generic.h"

#include <string.h>

enum { FLAT = 0, LDS = 3, CHUNK = 96 }; // a chunk leaves room to start anywhere in a dword

// From "(load (<4 x s16>) from ...)". A vector's elements may each be narrower than in the
// register.
static unsigned accessed_bits(Translator *t, unsigned *element) {
    const char *type = t->place.accesses ? strstr(t->place.accesses + 1, " (") : NULL;
    g_autofree char *name = type ? g_strndup(type + 2, strcspn(type + 2, ")")) : g_strdup("");
    VirtualRegister read = {0};
    unsigned bits = read_type(name, &read);
    if (!bits)
        reject(t, "an access that does not say its size");
    *element = read.element;
    return bits ? bits : 32;
}

static Operand offset_by(Translator *t, Operand pointer, int64_t bytes) {
    Element e = {t, .is_scalar = !is_vector_register(pointer)};
    return bytes ? COMPUTED(&e, "add", pointer.bits, pointer, literal(bytes, pointer.bits))
                 : pointer;
}

static void transfer(Translator *t, const char *verb, Operand data, Operand pointer, int space) {
    char name[24];
    g_snprintf(name, sizeof name, "%s_p%d", verb, space);
    for (unsigned low = 0; low < data.bits; low += CHUNK)
        PSEUDO(t, name, field_of(t, data, low, MIN(data.bits - low, CHUNK)),
               offset_by(t, pointer, low / 8));
}

static void load(Translator *t) {
    Operand result = def_at(t, 0);
    unsigned element, bits = accessed_bits(t, &element), wide = type_at(t, 0)->element;
    Operand loaded = fresh_register(t, !is_vector_register(result) && !result.is_mask, bits);
    transfer(t, "load", loaded, use_at(t, 0), type_at(t, 1)->space);
    if (bits >= result.bits) {
        deliver(t, result, loaded);
        return;
    }
    element = wide == result.bits ? bits : element;
    for (unsigned i = 0; element && i < bits / element; i++) {
        Operand to = field_of(t, result, i * wide, wide),
                from = field_of(t, loaded, i * element, element);
        if (g_str_equal(t->at->opcode, "G_LOAD"))
            emit_copy(t, to, from);
        else
            PSEUDO(t, g_str_equal(t->at->opcode, "G_SEXTLOAD") ? "sext" : "zext", to, from);
    }
}

static void store(Translator *t) {
    Operand value = use_at(t, 0);
    unsigned element, bits = accessed_bits(t, &element), wide = type_at(t, 0)->element;
    if (bits < value.bits && wide < value.bits && element < wide && element) {
        Operand packed = fresh_register(t, false, bits);
        for (unsigned i = 0; i < bits / element; i++)
            emit_copy(t, field_of(t, packed, i * element, element),
                      field_of(t, value, i * wide, element));
        value = packed;
    }
    transfer(t, "store", field_of(t, value, 0, MIN(bits, value.bits)), use_at(t, 1),
             type_at(t, 1)->space);
}

// Through the change of width that the IR translator adds; or -1.
static int64_t constant_length(const MirOperand *operand) {
    const MirInstruction *made = operand && operand->reg ? operand->reg->definition : NULL;
    const MirOperand *source = made ? explicit_use(made, 0) : NULL;
    if (source && source->reg && opcode_name_matches("G_TRUNC G_ZEXT", made->opcode)) {
        made = source->reg->definition;
        source = made ? explicit_use(made, 0) : NULL;
    }
    const char *number =
        source && g_str_equal(made->opcode, "G_CONSTANT") ? strchr(source->text, ' ') : NULL;
    return number ? g_ascii_strtoll(number, NULL, 10) : -1;
}

// G_MEMSET, G_MEMCPY and G_MEMMOVE. All is read before any is written.
static void fill_or_move(Translator *t) {
    enum { MOST_BYTES = 1024 };
    int64_t length = constant_length(explicit_use(t->at, 2));
    bool fills = g_str_equal(t->at->opcode, "G_MEMSET");
    if (length < 0 || length > MOST_BYTES) {
        reject(t, "a length that is large or not constant");
        return;
    }
    OperandVec bytes = {0};
    for (int64_t i = 0; i < length; i++) {
        VEC_PUSH(bytes, fills ? field_of(t, use_at(t, 1), 0, 8) : fresh_register(t, false, 8));
        if (!fills)
            transfer(t, "load", bytes.at[i], offset_by(t, use_at(t, 1), i), type_at(t, 1)->space);
    }
    for (int64_t i = 0; i < length; i++)
        transfer(t, "store", bytes.at[i], offset_by(t, use_at(t, 0), i), type_at(t, 0)->space);
    VEC_FREE(bytes);
}

// clang-format off
static const struct {
    const char *opcode, *name; // as from gfx11 on
    char type;
} atomics[] = {
    {"XCHG", "swap", 'b'}, {"ADD", "add", 'u'},  {"SUB", "sub", 'u'},  {"AND", "and", 'b'},
    {"OR", "or", 'b'},     {"XOR", "xor", 'b'},  {"MIN", "min", 'i'},  {"MAX", "max", 'i'},
    {"UMIN", "min", 'u'},  {"UMAX", "max", 'u'}, {"FADD", "add", 'f'}, {"FMIN", "min", 'f'},
    {"FMAX", "max", 'f'},  {"UINC_WRAP", "inc", 'u'}, {"UDEC_WRAP", "dec", 'u'},
    {"USUB_COND", "cond_sub", 'u'}, {"USUB_SAT", "sub_clamp", 'u'},
};
// clang-format on

// For LDS, `data` may have two values.
static Operand atomic(Translator *t, const char *name, char type, Operand data) {
    int space = type_at(t, t->defs.count)->space;
    unsigned bits = def_at(t, 0).bits;
    Operand old = fresh_register(t, false, bits), pointer = use_at(t, 0);
    if ((bits != 32 && bits != 64) || type_at(t, 0)->element != bits || (space > 1 && space != LDS))
        reject(t, "an atomic of that type");
    bool has_two = data.bits > bits;
    g_autofree char *spelling =
        space == LDS
            ? g_strdup_printf("ds_%s_rtn_%c%u $0, $1, $2%s",
                              has_two                     ? "cmpstore"
                              : g_str_equal(name, "swap") ? "wrxchg"
                                                          : name,
                              type, bits, has_two ? ", $3" : "")
            : g_strdup_printf("%s_atomic_%s_%c%u $0, $1, $2%s glc", space ? "global" : "flat", name,
                              type, bits, space == FLAT ? "" : ", off");
    data = in_vector_register(t, data);
    SPELL(t, spelling, old, pointer, space == LDS ? field_of(t, data, 0, bits) : data,
          field_of(t, data, data.bits - bits, bits));
    emit_copy(t, def_at(t, 0), old);
    return old;
}

static void compare_and_swap(Translator *t) {
    unsigned bits = def_at(t, 0).bits;
    Operand both = use_at(t, 1);
    if (t->uses.count > 2) {
        both = fresh_register(t, false, 2 * bits);
        emit_copy(t, field_of(t, both, 0, bits), use_at(t, 2));
        emit_copy(t, field_of(t, both, bits, bits), use_at(t, 1));
    }
    Operand old = atomic(t, "cmpswap", 'b', both);
    if (t->defs.count > 1)
        deliver(t, def_at(t, 1), compared(&(Element){.t = t}, "eq", old, use_at(t, 1)));
}

void access_buffer(Translator *t, const BufferUse *use) {
    static const char *const sizes[] = {"b32", "b64", "b96", "b128"};
    unsigned element, bits = accessed_bits(t, &element);
    bool stores = !t->defs.count;
    Operand data = fresh_register(t, false, MAX(bits, 32)), lane = fresh_register(t, false, 64);
    if (bits > 128 || (bits % 32 && bits != 8 && bits != 16)) {
        reject(t, "a buffer access of that size");
        return;
    }
    if (stores)
        emit_copy(t, data, field_of(t, use->data, 0, bits));
    emit_copy(t, field_of(t, lane, 0, 32), use->index);
    emit_copy(t, field_of(t, lane, 32, 32), use->offset);
    g_autofree char *narrow = g_strdup_printf("%c%u",
                                              stores           ? 'b'
                                              : use->is_signed ? 'i'
                                                               : 'u',
                                              bits);
    g_autofree char *spelling = g_strdup_printf(
        "buffer_%s_%s $0, $1, $2, $3 offen%s offset:%d", stores ? "store" : "load",
        bits < 32 ? narrow : sizes[bits / 32 - 1], use->has_index ? " idxen" : "", use->immediate);
    SPELL(t, spelling, data, use->has_index ? lane : field_of(t, lane, 32, 32), use->resource,
          use->wave_offset);
    if (!stores)
        deliver(t, use->data, data);
}

// [data,] resource, index, offset, scalar offset, immediate offset, policy, whether it has an index
static void buffer(Translator *t) {
    unsigned first = !t->defs.count;
    access_buffer(t, &(BufferUse){first ? use_at(t, 0) : def_at(t, 0), use_at(t, first),
                                  use_at(t, first + 1), use_at(t, first + 2), use_at(t, first + 3),
                                  (int)(integer_at(t, first + 4) & INT32_MAX),
                                  integer_at(t, first + 6) != 0, strstr(t->at->opcode, "LOAD_S")});
}

bool translate_generic_memory(Translator *t) {
    const char *opcode = t->at->opcode;
    for (size_t i = 0; g_str_has_prefix(opcode, "G_ATOMICRMW_") && i < G_N_ELEMENTS(atomics); i++)
        if (g_str_equal(opcode + strlen("G_ATOMICRMW_"), atomics[i].opcode)) {
            atomic(t, atomics[i].name, atomics[i].type, use_at(t, 1));
            return true;
        }
    if (opcode_name_matches("G_LOAD G_ZEXTLOAD G_SEXTLOAD", opcode))
        load(t);
    else if (g_str_equal(opcode, "G_STORE"))
        store(t);
    else if (opcode_name_matches("G_MEMSET G_MEMCPY G_MEMCPY_INLINE G_MEMMOVE", opcode))
        fill_or_move(t);
    else if (opcode_name_matches("G_ATOMIC_CMPXCHG* G_AMDGPU_ATOMIC_CMPXCHG", opcode))
        compare_and_swap(t);
    else if (opcode_name_matches("G_AMDGPU_BUFFER_LOAD* G_AMDGPU_BUFFER_STORE* !*FORMAT* !*TFE",
                                 opcode))
        buffer(t);
    else
        return false;
    return true;
}
