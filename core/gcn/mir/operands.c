// Registers, subregisters, constants and symbols, as MIR spells them.
#include "core/gcn/isa/words.h"
#include "core/gcn/mir/translator.h"
#include "core/gcn/read/mir_syntax.h"

#include <string.h>

enum { STACK_POINTER = 32, FRAME_POINTER = 33, LARGEST_BITS = 32 * VIRTUAL_DWORDS };

Operand fixed_register(Location location, unsigned count) {
    return (Operand){OPERAND_REGISTER, "a register", location, count, .bits = 32 * count};
}

Operand literal(int64_t value, unsigned bits) {
    return (Operand){OPERAND_INTEGER, "a constant", .integer = value, .bits = bits};
}

static Operand numbered_register(Translator *t, uint32_t number, bool is_scalar, unsigned bits) {
    if (number >= VIRTUAL_NUMBERS || !bits || bits > LARGEST_BITS) {
        reject(t, number >= VIRTUAL_NUMBERS ? "so many registers" : "a register of that size");
        number = 0;
        bits = 32;
    }
    Operand operand = fixed_register(LOCATION_VIRTUAL | (is_scalar ? VIRTUAL_SCALAR : 0) |
                                         number * VIRTUAL_DWORDS,
                                     (bits + 31) / 32);
    operand.bits = bits;
    return operand;
}

Operand fresh_register(Translator *t, bool is_scalar, unsigned bits) {
    return numbered_register(t, t->next_number++, is_scalar, bits);
}

static Operand as_mask(Operand operand) {
    operand.is_mask = true;
    operand.bits = 1;
    return operand;
}

Operand fresh_mask(Translator *t) {
    return as_mask(fresh_register(t, true, t->wave_size));
}

Operand fresh_like(Translator *t, Operand model) {
    return model.is_mask ? fresh_mask(t)
                         : fresh_register(t, !is_vector_register(model), model.bits);
}

Operand field_of(Translator *t, Operand whole, unsigned low, unsigned bits) {
    if (whole.is_mask || (!low && bits == whole.bits))
        return whole;
    Operand part = whole;
    part.bits = bits;
    if (whole.kind != OPERAND_REGISTER) {
        part.integer = whole.integer >> MIN(low, 63);
        if (low && whole.kind != OPERAND_INTEGER && whole.kind != OPERAND_NONE)
            reject(t, "a part of '%s'", whole.text);
        return part;
    }
    low += whole.low;
    if (!bits || low + bits > 32 * whole.count) {
        reject(t, "bits beyond the end of '%s'", whole.text);
        return fresh_register(t, false, bits);
    }
    part.location += low / 32;
    part.low = low % 32;
    part.count = (part.low + bits + 31) / 32;
    part.half = bits != 16 || low % 16 ? HALF_UNSAID : part.low ? HALF_HIGH : HALF_LOW;
    return part;
}

// Reads "sub2_sub3", "vgpr4_vgpr5" or "vgpr1_hi16" as bits from the start of the file.
static bool read_run(const char *text, const char *prefix, unsigned *low, unsigned *bits) {
    *low = *bits = 0;
    for (char *end; g_str_has_prefix(text, prefix) && g_ascii_isdigit(text[strlen(prefix)]);
         text = end + (*end == '_')) {
        uint64_t number = g_ascii_strtoull(text + strlen(prefix), &end, 10);
        if (number >= VGPR_COUNT || (*bits && 32 * number != *low + *bits))
            return false;
        *low = *bits ? *low : 32 * number;
        *bits += 32;
    }
    if (*bits <= 32 && (g_str_has_prefix(text, "lo16") || g_str_has_prefix(text, "hi16"))) {
        *low += *text == 'h' ? 16 : 0;
        *bits = 16;
        text += strlen("lo16");
    }
    return *bits && !g_ascii_isalnum(*text) && *text != '_';
}

Operand subregister(Translator *t, Operand whole, const char *name) {
    unsigned low, bits;
    if (read_run(name, "sub", &low, &bits))
        return field_of(t, whole, low, bits);
    reject(t, "the subregister %s", name);
    return whole;
}

unsigned read_type(const char *type, VirtualRegister *reg) {
    static const unsigned pointer_bits[] = {64, 64, 32, 32, 64, 32, 32, 160, 128, 192};
    uint64_t count = *type == '<' ? g_ascii_strtoull(type + 1, NULL, 10) : 1;
    const char *element = strstr(type, " x ") ? strstr(type, " x ") + strlen(" x ") : type;
    uint64_t number = *element ? g_ascii_strtoull(element + 1, NULL, 10) : 0;
    if (*element == 'p') {
        reg->space = (int)MIN(number, INT16_MAX);
        number = number < G_N_ELEMENTS(pointer_bits) ? pointer_bits[number] : 64;
    }
    reg->element = MIN(number, UINT16_MAX);
    return MIN(count, UINT16_MAX) * reg->element;
}

// "vreg_64_align2", "sreg_1": the first number says the size.
static unsigned class_bits(const Translator *t, const char *name) {
    uint64_t bits = g_ascii_strtoull(name + strcspn(name, "0123456789"), NULL, 10);
    return g_str_has_prefix(name, "m0") ? 32
           : bits == 1 && *name == 's'  ? t->wave_size
                                        : MIN(bits, UINT16_MAX);
}

static bool is_constant_register(const MirRegister *reg) {
    return reg->definition && (g_str_equal(reg->definition->opcode, "G_CONSTANT") ||
                               g_str_equal(reg->definition->opcode, "G_FCONSTANT"));
}

const VirtualRegister *virtual_register(Translator *t, const MirRegister *reg) {
    VirtualRegister *known = pointer_map_get(&t->registers, reg);
    if (known)
        return known;
    const char *name = reg->class_name ? reg->class_name : "_";
    known = g_new(VirtualRegister, 1);
    *known = (VirtualRegister){.space = -1, .has_no_class = g_str_equal(name, "_")};
    unsigned of_class = class_bits(t, name), typed = reg->type ? read_type(reg->type, known) : 0;
    bool is_mask =
        g_str_equal(name, "vcc") || (typed == 1 && of_class == t->wave_size && *name == 's');
    bool is_scalar = known->has_no_class
                         ? is_constant_register(reg) || pointer_map_get(&t->uniform, reg)
                         : is_mask || (*name != 'v' && *name != 'a');
    int64_t number;
    if (!word_integer(reg->name + 1, &number))
        number = t->next_number++;
    // A class may be wider than its type.
    known->whole = numbered_register(t, MIN((uint64_t)number, VIRTUAL_NUMBERS), is_scalar,
                                     is_mask ? t->wave_size : MAX(of_class, typed));
    known->whole.bits = typed && t->is_generic ? MIN(typed, LARGEST_BITS) : known->whole.bits;
    known->whole = is_mask ? as_mask(known->whole) : known->whole;
    known->whole.half = of_class == 16 ? HALF_LOW : HALF_UNSAID;
    known->whole.text = g_string_chunk_insert(t->out->strings, reg->name);
    known->element = typed ? known->element : known->whole.bits;
    g_ptr_array_add(t->owned, known);
    pointer_map_set(&t->registers, reg, known);
    return known;
}

void make_vector_register(Translator *t, const MirRegister *reg) {
    ((VirtualRegister *)virtual_register(t, reg))->whole.location &= ~VIRTUAL_SCALAR;
}

bool physical_register(Translator *t, const char *name, Operand *named) {
    static const struct {
        const char *name;
        Location location;
        unsigned count;
    } files[] = {{"sgpr", LOCATION_SGPR, SGPR_COUNT},
                 {"vgpr", LOCATION_VGPR, VGPR_COUNT},
                 {"agpr", LOCATION_AGPR, VGPR_COUNT},
                 {"ttmp", LOCATION_TTMP, 16}},
      others[] = {{"flat_scr", LOCATION_FLAT_SCRATCH, 2},
                  {"flat_scr_lo", LOCATION_FLAT_SCRATCH, 1},
                  {"flat_scr_hi", LOCATION_FLAT_SCRATCH + 1, 1},
                  {"sp_reg", STACK_POINTER, 1},
                  {"fp_reg", FRAME_POINTER, 1}};
    unsigned low, bits;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (read_run(name, files[i].name, &low, &bits) && low + bits <= 32 * files[i].count) {
            *named = field_of(t, fixed_register(files[i].location + low / 32, (bits + 31) / 32),
                              low % 32, bits);
            return true;
        }
    char word[32];
    g_strlcpy(word, name, MIN(strcspn(name, "(: ,") + 1, sizeof word));
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (g_str_equal(word, others[i].name)) {
            *named = fixed_register(others[i].location, others[i].count);
            return true;
        }
    Location location;
    unsigned count;
    Half half;
    if (g_str_equal(word, "private_rsrc_reg"))
        *named = frame_descriptor(t);
    else if (location_parse(word, &location, &count, &half))
        *named = fixed_register(location, count);
    else
        return false;
    return true;
}

bool named_register(Translator *t, const MirOperand *operand, Operand *named) {
    const char *text = mir_skip_flags(operand->text);
    if (!operand->reg)
        return *text == '$' && physical_register(t, text + 1, named);
    *named = virtual_register(t, operand->reg)->whole;
    const char *rest = text + strlen(operand->reg->name);
    if (*rest == '.')
        *named = subregister(t, *named, rest + 1);
    return true;
}

bool is_implicit(const MirOperand *operand) {
    return g_str_has_prefix(operand->text, "implicit");
}

static bool overlaps(Translator *t, const MirOperand *operand, Operand wanted) {
    Operand named;
    return named_register(t, operand, &named) && registers_overlap(named, wanted);
}

bool reads_register(Translator *t, Operand wanted) {
    VEC_EACH (operand, t->at->operands)
        if (!operand->is_definition && !operand->is_undef && overlaps(t, operand, wanted))
            return true;
    return false;
}

bool writes_register(Translator *t, Operand wanted) {
    VEC_EACH (operand, t->at->operands)
        if (operand->is_definition && overlaps(t, operand, wanted))
            return true;
    return false;
}

static bool is_annotation(const MirOperand *operand) {
    static const char *const starts[] = {"debug-",
                                         "mmra ",
                                         "pcsections ",
                                         "heap-alloc-marker ",
                                         "cfi-type ",
                                         "pre-instr-symbol ",
                                         "post-instr-symbol "};
    for (size_t i = 0; g_ascii_islower(*operand->text) && i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(operand->text, starts[i]))
            return true;
    return false;
}

static bool is_explicit_use(const MirOperand *operand) {
    return !operand->is_definition && !is_implicit(operand) && !is_annotation(operand);
}

const MirOperand *explicit_use(const MirInstruction *instruction, unsigned index) {
    VEC_EACH (operand, instruction->operands)
        if (is_explicit_use(operand) && !index--)
            return operand;
    return NULL;
}

// LLVM's quoting, in which a backslash starts a byte in hexadecimal.
static const char *read_name(Translator *t, const char **at) {
    g_autoptr(GString) name = g_string_new(NULL);
    const char *text = *at;
    if (*text != '"') {
        g_string_append_len(name, text, (gssize)strcspn(text, " "));
        *at += name->len;
        return g_string_chunk_insert(t->out->strings, name->str);
    }
    for (text++; *text && *text != '"'; text++) {
        bool is_byte = *text == '\\' && g_ascii_isxdigit(text[1]) && g_ascii_isxdigit(text[2]);
        g_string_append_c(name, is_byte ? (char)(g_ascii_xdigit_value(text[1]) * 16 +
                                                 g_ascii_xdigit_value(text[2]))
                                        : *text);
        text += is_byte ? 2 : g_str_has_prefix(text, "\\\\");
    }
    *at = text + (*text == '"');
    return g_string_chunk_insert(t->out->strings, name->str);
}

// "target-flags(amdgpu-rel32-lo) @table + 4"
static Operand read_symbol(Translator *t, const char *text) {
    const char *at = strchr(text, '@') + 1;
    g_autofree char *flags = g_strndup(text, at - text);
    Operand symbol = {OPERAND_SYMBOL, read_name(t, &at), .is_literal = true, .bits = 32};
    symbol.part = strstr(flags, "-hi)") ? HALF_HIGH : HALF_LOW;
    symbol.reference = strstr(flags, "gotprel")  ? REFERENCE_GOT
                       : strstr(flags, "-rel32") ? REFERENCE_RELATIVE
                                                 : REFERENCE_ABSOLUTE;
    if (g_str_has_prefix(at, " + ") || g_str_has_prefix(at, " - "))
        symbol.integer = (int64_t)((at[1] == '-' ? -1 : 1) * g_ascii_strtoull(at + 3, NULL, 10));
    return symbol;
}

static Operand read_other(Translator *t, const char *text) {
    Operand operand = {OPERAND_WORD, g_string_chunk_insert(t->out->strings, text), .bits = 32};
    if (word_integer(text, &operand.integer)) {
        operand.kind = OPERAND_INTEGER;
    } else if (g_str_has_prefix(text, "$sgpr_null") || g_str_has_prefix(text, "$noreg") ||
               g_str_equal(text, "_")) {
        operand.kind = OPERAND_NONE;
    } else if (g_str_has_prefix(text, "%stack.") || g_str_has_prefix(text, "%fixed-stack.")) {
        return frame_address(t, text);
    } else if (strstr(text, "<mcsymbol ")) { // the distance of a long branch
        emit_undefined(t, operand = fresh_register(t, true, 32));
    } else if (*text == '@' || (g_str_has_prefix(text, "target-flags(") && strchr(text, '@'))) {
        return read_symbol(t, text);
    } else if (*text == '$' || *text == '&') {
        // An aperture, or what the driver fills in.
        bool is_half = *text == '&' || g_str_has_suffix(text, "_lo");
        operand.text =
            g_string_chunk_insert_len(t->out->strings, text + 1,
                                      (gssize)strlen(text + 1) - (is_half && *text == '$' ? 3 : 0));
        operand.bits = is_half ? 32 : 64;
    }
    return operand;
}

Operand read_operand(Translator *t, const MirOperand *operand) {
    Operand named;
    if (!named_register(t, operand, &named))
        return read_other(t, mir_skip_flags(operand->text));
    if (!operand->reg)
        named.text = g_string_chunk_insert(t->out->strings, mir_skip_flags(operand->text));
    if (!operand->is_undef || operand->is_definition || has_stale_undef(t, named))
        return named;
    Operand undefined = named.is_mask
                            ? fresh_mask(t)
                            : fresh_register(t, !is_vector_register(named), 32 * named.count);
    emit_undefined(t, undefined);
    named.location = undefined.location;
    return named;
}

// Two `undef` uses of one register in an instruction read the same value.
static const Operand *same_undefined(const Translator *t, const MirOperand *operand) {
    for (unsigned i = 0; operand->is_undef && i < t->uses.count; i++)
        if (g_str_equal(explicit_use(t->at, i)->text, operand->text))
            return &t->uses.at[i];
    return NULL;
}

void read_operands(Translator *t) {
    t->defs.count = t->uses.count = 0;
    VEC_EACH (operand, t->at->operands) {
        if (is_implicit(operand) || is_annotation(operand))
            continue;
        const Operand *same = operand->is_definition ? NULL : same_undefined(t, operand);
        Operand read = same ? *same : read_operand(t, operand);
        if (operand->is_definition)
            VEC_PUSH(t->defs, read);
        else
            VEC_PUSH(t->uses, read);
    }
}

Operand def_at(Translator *t, unsigned index) {
    if (index < t->defs.count)
        return t->defs.at[index];
    reject(t, "too few results");
    return fresh_register(t, false, 32);
}

Operand use_at(Translator *t, unsigned index) {
    if (index < t->uses.count)
        return t->uses.at[index];
    reject(t, "too few operands");
    return literal(0, 32);
}

int64_t integer_at(Translator *t, unsigned index) {
    Operand operand = use_at(t, index);
    if (operand.kind != OPERAND_INTEGER)
        reject(t, "'%s' where a number belongs", operand.text);
    return operand.integer;
}
