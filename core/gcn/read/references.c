// llc forms an address as s_getpc_b64, then s_add_u32 and s_addc_u32 of its halves and two
// literals. The lowering still runs these instructions, so a sequence that only looks like it gains
// nothing.
#include "core/gcn/read/references.h"

#include <string.h>

enum { REACH = 12, LITERAL_OFFSET = 4 }; // instructions within which the three lie; bytes

static bool is_named(const Instruction *instruction, const char *name, const char *gfx12_name) {
    return !strcmp(instruction->opcode->name, name) ||
           !strcmp(instruction->opcode->name, gfx12_name);
}

static bool adds_to(const Instruction *instruction, Half half, Location pair) {
    return (half == HALF_LOW ? is_named(instruction, "s_add_u32", "s_add_co_u32")
                             : is_named(instruction, "s_addc_u32", "s_add_co_ci_u32")) &&
           instruction->operand_count == 3 && instruction->operands[1].kind == OPERAND_REGISTER &&
           instruction->operands[1].location == pair + (half == HALF_HIGH);
}

static bool gets_pc(const Instruction *instruction) {
    return !strcmp(instruction->opcode->name, "s_getpc_b64") && instruction->operand_count == 1;
}

int reference_base(const InstructionVec *instructions, uint32_t index) {
    const Instruction *user = &instructions->at[index];
    for (uint32_t i = index; i-- > index - MIN(index, REACH);) {
        const Instruction *candidate = &instructions->at[i];
        Location pair = candidate->operands[0].location;
        if (gets_pc(candidate) && (adds_to(user, HALF_LOW, pair) || adds_to(user, HALF_HIGH, pair)))
            return (int)i;
    }
    return -1;
}

typedef struct {
    uint32_t adds[2]; // of the low half, and of the high
    uint64_t address;
} Sum;

// The sum that starts at instruction `index`, if both of its terms are plain numbers.
static bool find_sum(const InstructionVec *instructions, uint32_t index, Sum *sum) {
    const Instruction *base = &instructions->at[index];
    *sum = (Sum){.address = base->address + base->size};
    unsigned found = 0;
    for (uint32_t i = index + 1;
         gets_pc(base) && found < 2 && i < MIN(index + REACH, instructions->count); i++) {
        const Instruction *add = &instructions->at[i];
        if (!adds_to(add, HALF_LOW + found, base->operands[0].location))
            continue;
        if (add->operands[2].kind != OPERAND_INTEGER)
            return false;
        sum->address += (uint64_t)(uint32_t)add->operands[2].integer << 32 * found;
        sum->adds[found++] = i;
    }
    return found == 2 && base->size;
}

bool reference_far_target(const InstructionVec *instructions, uint32_t index, uint64_t *address) {
    const Instruction *jump = &instructions->at[index];
    Sum sum;
    for (uint32_t i = index;
         !strcmp(jump->opcode->name, "s_setpc_b64") && i-- > index - MIN(index, REACH);)
        if (find_sum(instructions, i, &sum) && sum.adds[1] < index &&
            instructions->at[sum.adds[0]].operands[0].location == jump->operands[0].location) {
            *address = sum.address;
            return true;
        }
    return false;
}

static int64_t distance(const Instruction *base, const Instruction *user) {
    return (int64_t)(user->address + LITERAL_OFFSET - (base->address + base->size));
}

static Operand symbol_operand(SymbolOffset place, int64_t bias, Reference reference, Half half) {
    if (!place.symbol)
        return (Operand){OPERAND_WORD, .text = "an address outside the code object"};
    return (Operand){OPERAND_SYMBOL,     place.symbol,
                     .part = half,       reference,
                     .is_literal = true, .integer = (int64_t)((uint64_t)place.offset + bias)};
}

// A literal prints as the addend that stands in its place, so it is the last number.
static Operand *literal_of(Instruction *instruction) {
    for (unsigned i = instruction->operand_count; i--;)
        if (instruction->operands[i].kind == OPERAND_INTEGER)
            return &instruction->operands[i];
    return NULL;
}

static void apply_relocation(MachineFunction *function, uint32_t index,
                             const ElfRelocation *relocation) {
    static const struct {
        Reference reference;
        Half half;
    } kinds[] = {
        [R_AMDGPU_ABS32_LO] = {REFERENCE_ABSOLUTE, HALF_LOW},
        [R_AMDGPU_ABS32_HI] = {REFERENCE_ABSOLUTE, HALF_HIGH},
        [R_AMDGPU_ABS32] = {REFERENCE_ABSOLUTE, HALF_LOW},
        [R_AMDGPU_GOTPCREL32_LO] = {REFERENCE_GOT, HALF_LOW},
        [R_AMDGPU_GOTPCREL32_HI] = {REFERENCE_GOT, HALF_HIGH},
        [R_AMDGPU_REL32_LO] = {REFERENCE_RELATIVE, HALF_LOW},
        [R_AMDGPU_REL32_HI] = {REFERENCE_RELATIVE, HALF_HIGH},
    };
    Instruction *instruction = &function->instructions.at[index];
    Operand *literal = literal_of(instruction);
    unsigned numbers = 0;
    for (unsigned i = 0; i < instruction->operand_count; i++)
        numbers += instruction->operands[i].kind == OPERAND_INTEGER;
    if (numbers != 1 || relocation->type >= G_N_ELEMENTS(kinds) || !kinds[relocation->type].half ||
        relocation->address + 4 != instruction->address + instruction->size) {
        instruction->opcode = opcode_named("relocated");
        return;
    }
    function->guesses_symbols |= relocation->symbol.type == STT_SECTION;
    int base = reference_base(&function->instructions, index);
    int64_t bias = base < 0 ? 0 : distance(&function->instructions.at[base], instruction);
    *literal = symbol_operand(object_relocation_target(function->object, relocation, bias), bias,
                              kinds[relocation->type].reference, kinds[relocation->type].half);
}

// The loader fills an entry of the global offset table by a relocation; the linker may have
// already.
static SymbolOffset table_entry(const CodeObject *object, uint64_t address) {
    const ElfRelocation *relocation = elf_relocation_in(&object->elf, address, address + 1);
    SymbolOffset place =
        relocation ? object_relocation_target(object, relocation, 0) : (SymbolOffset){0};
    return place.offset ? (SymbolOffset){0} : place;
}

static void name_sum(MachineFunction *function, uint32_t base, const Sum *sum) {
    const InstructionVec *instructions = &function->instructions;
    const ElfSection *section = elf_section_at(&function->object->elf, sum->address);
    bool is_entry = section && !strcmp(section->name, ".got");
    SymbolOffset place = is_entry ? table_entry(function->object, sum->address)
                                  : object_place_of(function->object, sum->address);
    function->guesses_symbols |= !is_entry;
    for (unsigned i = 0; i < 2; i++) {
        Instruction *add = &instructions->at[sum->adds[i]];
        add->operands[2] =
            symbol_operand(place, distance(&instructions->at[base], add),
                           is_entry ? REFERENCE_GOT : REFERENCE_RELATIVE, HALF_LOW + i);
    }
}

void references_find_symbols(MachineFunction *function) {
    const InstructionVec *instructions = &function->instructions;
    for (uint32_t i = 0; i < instructions->count; i++) {
        const Instruction *instruction = &instructions->at[i];
        const ElfRelocation *relocation = elf_relocation_in(
            &function->object->elf, instruction->address, instruction->address + instruction->size);
        if (relocation)
            apply_relocation(function, i, relocation);
    }
    Sum sum;
    // A sum that lies inside the function is a long branch's target.
    for (uint32_t i = 0; i < instructions->count; i++)
        if (find_sum(instructions, i, &sum) && (sum.address <= instructions->at[0].address ||
                                                sum.address > VEC_LAST(*instructions).address))
            name_sum(function, i, &sum);
}
