#include "core/gcn/timing/lanes.h"

#include "core/gcn/timing/facts.h"

#include <string.h>

static uint64_t draw(Lanes *lanes) {
    lanes->random = lanes->random * 0x9e3779b97f4a7c15 + 1;
    return lanes->random ^ lanes->random >> 32;
}

Lanes lanes_at_entry(void) {
    Lanes lanes = {.random = 1};
    for (unsigned i = 0; i < G_N_ELEMENTS(lanes.registers); i++)
        lanes.registers[i] = i < LOCATION_EXEC ? draw(&lanes) : UINT64_MAX;
    return lanes;
}

static uint64_t sample_of(Lanes *lanes, const Operand *operand, unsigned dword) {
    if (operand->kind == OPERAND_INTEGER)
        return (uint32_t)(operand->integer >> 32 * dword) * UINT64_C(0x100000001);
    bool is_held = operand->kind == OPERAND_REGISTER &&
                   operand->location + dword < G_N_ELEMENTS(lanes->registers);
    return is_held ? lanes->registers[operand->location + dword] : draw(lanes);
}

// `place` is the register that gets this dword of the result.
static uint64_t result_of(Lanes *lanes, const Instruction *instruction, Location place,
                          unsigned dword) {
    const Opcode *opcode = instruction->opcode;
    uint64_t any = draw(lanes), exec = lanes->registers[LOCATION_EXEC + dword];
    if (opcode->traits & COMPARES)
        return any & exec;
    if (opcode->unit != UNIT_SALU || instruction->operand_count < 2)
        return any;
    if (strstr(opcode->name, "_saveexec_") && place != LOCATION_EXEC + dword)
        return exec;
    uint64_t a = sample_of(lanes, &instruction->operands[1], dword);
    uint64_t b =
        instruction->operand_count > 2 ? sample_of(lanes, &instruction->operands[2], dword) : exec;
    return facts_fold(opcode, a, b, any);
}

void lanes_step(Lanes *lanes, const Issues *issues, uint32_t index) {
    const Instruction *instruction = &issues->function->instructions.at[index];
    if (!(issues->at[index].classes & WRITES_SGPR))
        return;
    Lanes before = *lanes;
    EACH_USE (use, issues, &issues->at[index])
        for (unsigned i = 0; use->roles & ROLE_WRITE && use->file & FILE_SCALAR && i < use->count &&
                             use->first + i < G_N_ELEMENTS(lanes->registers);
             i++)
            lanes->registers[use->first + i] =
                use->count > 2 ? draw(&before) : result_of(&before, instruction, use->first + i, i);
    lanes->random = before.random;
}

LaneSample lanes_active(const Lanes *lanes, const Issues *issues) {
    return (LaneSample){{lanes->registers[LOCATION_EXEC],
                         issues->setup.wave_size == 64 ? lanes->registers[LOCATION_EXEC_HI] : 0}};
}

bool lanes_are_apart(LaneSample a, LaneSample b) {
    return a.dwords[0] | a.dwords[1] && b.dwords[0] | b.dwords[1] && !(a.dwords[0] & b.dwords[0]) &&
           !(a.dwords[1] & b.dwords[1]);
}
