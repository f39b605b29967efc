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
        lanes.registers[i] = draw(&lanes);
    // Most lanes start on, so that some are left under nested conditions.
    lanes.registers[LOCATION_EXEC] = lanes.registers[LOCATION_EXEC_HI] = ~(uint64_t)UINT8_MAX;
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
    EACH_USE (use, issues, &issues->at[index]) {
        unsigned end = MIN(use->first + use->count, LOCATION_FLAT_SCRATCH);
        for (Location at = use->first; use->roles & ROLE_WRITE && at < end; at++)
            lanes->registers[at] = use->count > 2
                                       ? draw(&before)
                                       : result_of(&before, instruction, at, at - use->first);
    }
    lanes->random = before.random;
}

LaneSample lanes_active(const Lanes *lanes, const Issues *issues) {
    return (LaneSample){{lanes->registers[LOCATION_EXEC],
                         issues->setup.wave_size == 64 ? lanes->registers[LOCATION_EXEC_HI] : 0}};
}

bool lanes_are_apart(LaneSample a, LaneSample b) {
    bool has_lanes = (a.dwords[0] || a.dwords[1]) && (b.dwords[0] || b.dwords[1]);
    return has_lanes && !(a.dwords[0] & b.dwords[0]) && !(a.dwords[1] & b.dwords[1]);
}
