// The values of symbols. One stands for the IR's global of its name, unless the code object holds
// other bytes for it: then the code reads those.
#include "core/gcn/lower/symbols.h"

#include "core/gcn/isa/effects.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/scratch.h"
#include "core/gcn/read/references.h"

#include <string.h>

enum { LARGEST_DATA = 1 << 24, POINTER_BYTES = 8 };
// The global offset table has an entry for each object, and from here on one for each callee.
enum { FIRST_CALLEE_ENTRY = 1 << 20 };

static const WaveObject *find_object(const Machine *m, const char *key) {
    VEC_EACH (object, m->interface->objects)
        if (!strcmp(object->key, key))
            return object;
    return NULL;
}

static bool has_same_pointer(const Machine *m, const WaveObject *global,
                             const WaveRelocation *expected, const DataPointer *found) {
    int64_t addend = 0;
    memcpy(&addend, global->contents + expected->offset, expected->bytes);
    const char *key = wave_find_object(m->interface, expected->target)->key;
    return found->offset == expected->offset && expected->bytes == POINTER_BYTES &&
           found->target.symbol && !strcmp(key + 1, found->target.symbol) &&
           found->target.offset == addend;
}

// Padding has no value in the IR, and the assembler's is zero like the lowering's.
static bool has_same_bytes(const WaveObject *global, const Data *data) {
    const WaveRelocation *pointer = global->relocations.at,
                         *end = pointer + global->relocations.count;
    for (uint64_t at = 0; at < global->size; at++) {
        if (global->relocations.count && pointer < end && pointer->offset == at)
            at += pointer++->bytes - 1;
        else if (!(global->poison_bytes && global->poison_bytes[at]) &&
                 !(global->undef_bytes && global->undef_bytes[at]) &&
                 (at >= data->size || global->contents[at] != (data->bytes ? data->bytes[at] : 0)))
            return false;
    }
    return true;
}

static bool has_same_pointers(const Machine *m, const WaveObject *global, const Data *data) {
    if (data->pointers.count != global->relocations.count)
        return false;
    for (uint32_t i = 0; i < data->pointers.count; i++)
        if (!has_same_pointer(m, global, &global->relocations.at[i], &data->pointers.at[i]))
            return false;
    return true;
}

// The reference's data stands in for the IR's globals.
static unsigned add_own_data(Machine *m, const char *symbol, const Data *data, uint32_t alignment) {
    g_autofree char *text =
        g_strconcat(m->options->is_reference ? "@" : "the code's ", symbol, NULL);
    const char *key = wave_intern(&m->builder, text);
    WaveObject *object =
        data->size > LARGEST_DATA || data->pointers.count
            ? NULL
            : wave_add_object(m->interface,
                              (WaveObject){key, key, OBJECT_GLOBAL, .sized = true, .constant = true,
                                           .size = data->size, .alignment = alignment});
    if (!object)
        return OBJECT_NONE;
    if (!object->contents) {
        object->contents = g_malloc0(data->size + 1);
        if (data->bytes)
            memcpy(object->contents, data->bytes, data->size);
    }
    return object->id;
}

static void doubt_data(Machine *m, RulesOut rules_out, const char *doubt, const char *symbol) {
    g_autofree char *what = g_strdup_printf("%s %s", symbol, doubt);
    wave_add_caveat(&m->builder, CAVEAT_MODULE, rules_out, wave_intern(&m->builder, what));
}

static bool is_intact(Machine *m, const WaveObject *global, Data *data) {
    if (!global->contents || !m->code->object)
        return true;
    if (!object_data(m->code->object, global->key + 1, data)) {
        doubt_data(m, NO_PROOF, "is defined in the IR, but not found in the code", global->name);
        return true;
    }
    if (!has_same_pointers(m, global, data))
        doubt_data(m, NO_PROOF, "holds pointers that do not name the IR's targets", global->name);
    return has_same_bytes(global, data);
}

// What a constant points at is read without being named.
static void check_pointees(Machine *m, const WaveObject *global) {
    VEC_EACH (object, m->interface->objects) {
        Data data = {0};
        if (global->relocations.count && *object->key == '@' && !is_intact(m, object, &data))
            doubt_data(m, NO_PROOF, "has other bytes in the code than in the IR", object->key);
        VEC_FREE(data.pointers);
    }
}

void check_first_bytes(Machine *m) {
    VEC_EACH (object, m->interface->objects) {
        Data data = {0};
        if (*object->key != '=')
            continue;
        if (!is_intact(m, object, &data))
            doubt_data(m, NO_PROOF, "starts with other bytes in the code than in the IR",
                       object->name);
        check_pointees(m, object);
        VEC_FREE(data.pointers);
    }
}

// The code relies on the room and the alignment that the IR gives a variable.
static void check_place(Machine *m, const WaveObject *global) {
    Data data = {0};
    if (!m->code->object || !m->has_source || !global->size || global->space != SPACE_GLOBAL)
        return;
    if (!object_data(m->code->object, global->key + 1, &data)) {
        if (global->sized)
            doubt_data(m, NO_PROOF, "is defined in the IR, but not found in the code",
                       global->name);
    } else if (data.size < global->size || data.alignment < global->alignment) {
        doubt_data(m, NO_PROOF, "is smaller or less aligned in the code than in the IR",
                   global->name);
    } else if (!global->constant && !data.is_writable) {
        doubt_data(m, NO_PROOF, "can be written in the IR, but not in the code", global->name);
    }
    VEC_FREE(data.pointers);
}

static unsigned object_of_symbol(Machine *m, const char *symbol) {
    g_autofree char *key = g_strconcat("@", symbol, NULL);
    const WaveObject *global = find_object(m, key);
    Data data = {0};
    unsigned id = OBJECT_NONE;
    if (global && global->kind == OBJECT_GLOBAL) {
        check_place(m, global);
        check_pointees(m, global);
        id = is_intact(m, global, &data) ? global->id
                                         : add_own_data(m, symbol, &data, global->alignment);
    } else if (!global && m->code->object && object_data(m->code->object, symbol, &data) &&
               !data.is_writable && !data.is_code) {
        // Such as a private constant, whose name a code object does not keep.
        id = add_own_data(m, symbol, &data, 256);
        if (!m->options->is_reference)
            doubt_data(m, NO_WITNESS, "is data that no global of the IR is named after", symbol);
    } else if (!m->has_source || (m->options->is_reference && *symbol != '.')) {
        const char *name = wave_intern(&m->builder, key);
        global =
            wave_add_object(m->interface, (WaveObject){name, name, OBJECT_GLOBAL, .alignment = 16});
        id = global ? global->id : OBJECT_NONE;
    }
    VEC_FREE(data.pointers);
    return id;
}

Reg object_base(Machine *m, unsigned id) {
    return wave_emit(&m->builder, OP_OBJECT_BASE, 64, 0, constant(m, OBJECT_WIDTH, id), 0, 0);
}

// The callees that were linked in, and then those with no body; NULL past them.
static const char *callee_at(const Machine *m, uint32_t index) {
    uint32_t linked = m->code->callees ? m->code->callees->len : 0;
    if (index < linked)
        return ((const MachineFunction *)m->code->callees->pdata[index])->name;
    if (index - linked >= m->function->outside.count)
        return NULL;
    const char *name = m->function->outside.at[index - linked].stand_in.name;
    return name ? name : "";
}

static int find_callee(const Machine *m, const char *symbol) {
    for (int i = 0; callee_at(m, i); i++)
        if (!strcmp(callee_at(m, i), symbol))
            return i;
    return -1;
}

// It is made up, unless the IR uses it as a value.
Reg callee_address(Machine *m, const char *symbol) {
    g_autofree char *key = g_strconcat("@", symbol, NULL);
    const WaveObject *object = find_object(m, key);
    int index = find_callee(m, symbol);
    return object      ? object_base(m, object->id)
           : index < 0 ? 0
                       : constant(m, 64, (uint64_t)CALLEE_HIGH << 32 | (uint32_t)index << 12);
}

Reg got_entry(Machine *m, uint32_t offset) {
    const char *callee = callee_at(m, offset / POINTER_BYTES - FIRST_CALLEE_ENTRY);
    return callee ? callee_address(m, callee) : object_base(m, offset / POINTER_BYTES);
}

// Each s_getpc_b64 gives an address of its own with a low half of zero, so that adding to it folds.
uint64_t program_counter(const Machine *m, const Instruction *getpc) {
    return (uint64_t)(CODE_HIGH + (getpc - m->code->instructions.at) % CODE_HIGHS) << 32;
}

static bool writes_scc(const Machine *m, const Instruction *instruction) {
    Effects effects = instruction_effects(instruction, m->features, m->wave_size);
    for (unsigned i = 0; i < effects.defs.count; i++)
        if (effects.defs.at[i].first == LOCATION_SCC)
            return true;
    return false;
}

// The made-up program counter never carries, so running the code would not show a lost carry.
void check_address_carry(Machine *m) {
    const InstructionVec *all = &m->code->instructions;
    int index = (int)(m->instruction - all->at), base = reference_base(all, index);
    if (base < 0)
        return;
    bool has_carry = false;
    for (int i = base + 1; i < index; i++) {
        bool is_term = reference_base(all, i) == base;
        if (is_term && all->at[i].opcode == m->instruction->opcode)
            return; // this adds to a finished address
        if (writes_scc(m, &all->at[i]))
            has_carry = is_term;
    }
    if (!has_carry)
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_PROOF,
                        "a sum with the program counter loses the carry of its low half");
}

// Where this instruction's literal lies, counted from the s_getpc_b64 that it belongs to; or 0.
static uint64_t literal_address(const Machine *m) {
    const Instruction *all = m->code->instructions.at, *user = m->instruction;
    int base = reference_base(&m->code->instructions, user - all);
    if (base < 0)
        return 0;
    uint64_t address = program_counter(m, &all[base]) + 4;
    for (const Instruction *between = &all[base + 1]; between < user; between++) {
        // Text that stands as it was written has no sizes, but only scalar instructions come here.
        bool has_literal = between->operands[1].is_literal || between->operands[2].is_literal;
        address += between->size ? between->size : has_literal ? 8 : 4;
    }
    return address;
}

static Reg named_constant(Machine *m, const char *word, unsigned width) {
    static const struct {
        const char *name;
        uint64_t value;
    } apertures[] = {
        {"src_shared_base", LDS_APERTURE},
        {"src_shared_limit", LDS_APERTURE | UINT32_MAX},
        {"src_private_base", PRIVATE_APERTURE},
        {"src_private_limit", PRIVATE_APERTURE | UINT32_MAX},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(apertures); i++)
        if (!strcmp(word, apertures[i].name))
            return constant(m, width, apertures[i].value);
    if (!strcmp(word, "src_vccz") || !strcmp(word, "src_execz"))
        return widen(m,
                     is_zero(m, read_registers(m, word[4] == 'v' ? LOCATION_VCC : LOCATION_EXEC,
                                               m->wave_size / 32)),
                     width);
    // The driver fills these in.
    if (width == 32 &&
        (!strcmp(word, "SCRATCH_RSRC_DWORD0") || !strcmp(word, "SCRATCH_RSRC_DWORD1")))
        return field(m, scratch_descriptor(m, false, m->wave_size),
                     g_str_has_suffix(word, "1") ? 32 : 0, 32);
    return 0;
}

// An address before a variable's start or at its end looks like one in its neighbour.
static void doubt_neighbours(Machine *m, const char *name, bool is_start) {
    const ElfSymbol *symbol = object_symbol(m->code->object, name);
    VEC_EACH (global, m->interface->objects) {
        const ElfSymbol *other = *global->key == '@' && global->size
                                     ? object_symbol(m->code->object, global->key + 1)
                                     : NULL;
        if (symbol && other && other != symbol && other->section == symbol->section &&
            (!is_start ||
             (m->signature->offsets_globals && other->address + other->size == symbol->address)))
            doubt_data(m, NO_WITNESS, "may be reached by an address in its neighbour",
                       global->name);
    }
}

static Reg relocated(Machine *m, const Operand *operand) {
    int callee = find_callee(m, operand->text);
    unsigned id =
        callee < 0 ? object_of_symbol(m, operand->text) : FIRST_CALLEE_ENTRY + (unsigned)callee;
    uint64_t place = operand->reference == REFERENCE_ABSOLUTE ? 0 : literal_address(m);
    if (!id || (operand->reference != REFERENCE_ABSOLUTE && !place))
        return 0;
    if (m->code->guesses_symbols && callee < 0 && operand->reference != REFERENCE_GOT)
        doubt_neighbours(m, operand->text, operand->integer == (uint32_t)place);
    Reg value = operand->reference == REFERENCE_GOT
                    ? constant(m, 64, (uint64_t)GOT_HIGH << 32 | id * POINTER_BYTES)
                    : got_entry(m, id * POINTER_BYTES);
    return dword_of(m, with_constant(m, OP_ADD, value, operand->integer - place),
                    operand->part == HALF_HIGH);
}

Reg symbol_value(Machine *m, const Operand *operand, unsigned width) {
    Reg value = named_constant(m, operand->text, width);
    if (!value && operand->kind == OPERAND_SYMBOL && width == 32)
        value = relocated(m, operand);
    if (!value)
        gcn_unsupported(m, "operand '%s'", operand->text);
    return value ? value : constant(m, width, 0);
}
