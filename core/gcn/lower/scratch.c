// How a wave finds its scratch memory: through a buffer descriptor, or through FLAT_SCRATCH. A
// kernel or shader gets the dispatch's, and must add its wave's offset. AMDGPUUsage, "Kernel
// Prolog".
#include "core/gcn/lower/scratch.h"

#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/symbols.h"

// The offset is such that adding it carries into the high half.
enum { WAVE_OFFSET = 0xc40000 };
static const uint64_t own_scratch = (uint64_t)SCRATCH_HIGH << 32;

// The third and fourth dwords of a descriptor, "Buffer Resource" in the ISA. No driver would choose
// the low bits, so they tell this descriptor from others.
enum { ADDS_LANE = 1 << 23, STRIDE_SHIFT = 21, STRIDE_MASK = 3 << STRIDE_SHIFT, MARK = 0x7b };
enum { TYPE_SHIFT = 30 };
static const uint64_t swizzles = UINT64_C(1) << 63;

static uint32_t lane_stride(unsigned wave_size) {
    return (wave_size == 64 ? 3 : 2) << STRIDE_SHIFT;
}

Reg scratch_wave_offset(Machine *m) {
    return constant(m, 32, WAVE_OFFSET);
}

Reg scratch_base(Machine *m, bool is_own) {
    return constant(m, 64, own_scratch - (is_own ? 0 : WAVE_OFFSET));
}

Reg scratch_descriptor(Machine *m, bool is_own, unsigned wave_size) {
    Bits high = (Bits)(ADDS_LANE | lane_stride(wave_size) | MARK) << 32 | UINT32_MAX;
    return join_halves(m, constant(m, 64, high),
                       with_constant(m, OP_OR, scratch_base(m, is_own), swizzles));
}

static bool is_near_scratch(Machine *m, Reg high) {
    Bits value;
    return is_constant(m, high, &value) && SCRATCH_HIGH - (uint16_t)value <= 1u;
}

bool is_scratch_descriptor(Machine *m, Location descriptor) {
    Bits flags;
    return is_near_scratch(m, read_registers(m, descriptor + 1, 1)) ||
           (is_constant(m, read_registers(m, descriptor + 3, 1), &flags) &&
            (flags & ~STRIDE_MASK) == (ADDS_LANE | MARK));
}

// PAL finds it in a table near the code, and Mesa through a user SGPR.
bool points_at_scratch_descriptor(Machine *m, Location pointer) {
    Reg high = read_registers(m, pointer + 1, 1);
    Bits value;
    return m->signature->convention != CONVENTION_FUNCTION &&
           m->code->target.system != SYSTEM_HSA && is_constant(m, high, &value) &&
           (is_near_scratch(m, high) || value - CODE_HIGH < CODE_HIGHS ||
            (value && value == m->signature->git_pointer_high));
}

static Reg differs(Machine *m, Reg value, Bits expected) {
    return bit_not(m, with_constant(m, OP_EQ, value, expected));
}

// Only HSA says in full how the registers that lead to scratch are set.
static void require_set_up(Machine *m, Reg is_wrong, const char *what) {
    if (m->code->descriptor.kind || m->signature->convention == CONVENTION_FUNCTION ||
        is_constant(m, is_wrong, NULL))
        fault_if(m, both(m, exec_bit(m), is_wrong), "%s", what);
    else
        wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_PROOF,
                        "how the code finds its scratch is not known");
}

// Scratch is interleaved by dwords, so the wave's offsets count wave_size times as much as a
// lane's.
Reg scratch_buffer_offset(Machine *m, Location descriptor, Reg wave_offset) {
    Reg base = read_registers(m, descriptor, 2), flags = read_registers(m, descriptor + 3, 1);
    Reg is_wrong = differs(m, dword_of(m, base, 1), (own_scratch | swizzles) >> 32);
    is_wrong = either(m, is_wrong, differs(m, read_registers(m, descriptor + 2, 1), UINT32_MAX));
    is_wrong = either(m, is_wrong,
                      differs(m, with_constant(m, OP_AND, flags, ADDS_LANE | STRIDE_MASK),
                              ADDS_LANE | lane_stride(m->wave_size)));
    require_set_up(m, is_wrong, "a use of a scratch descriptor that is not this wave's");
    // A shader may build the last dword itself, but then too it must be a buffer's.
    bool is_given = m->code->descriptor.kind == DESCRIPTOR_HSA ||
                    m->signature->convention == CONVENTION_FUNCTION;
    Reg is_changed =
        is_given ? differs(m, with_constant(m, OP_AND, flags, ~(Bits)STRIDE_MASK), ADDS_LANE | MARK)
                 : differs(m, field(m, flags, TYPE_SHIFT, 2), 0);
    unsure_if(m, both(m, exec_bit(m), both(m, is_changed, bit_not(m, is_wrong))),
              "a scratch descriptor with another type or format");
    Reg offset = binary(m, OP_ADD, dword_of(m, base, 0), wave_offset);
    unsure_if(m, bit_not(m, is_zero(m, with_constant(m, OP_AND, offset, 4 * m->wave_size - 1))),
              "a wave's offset in scratch that is no whole dword of each lane");
    return with_constant(m, OP_LSHR, offset, __builtin_ctz(m->wave_size));
}

void require_flat_scratch(Machine *m, Reg when) {
    if (!(m->features & ARCHITECTED_SCRATCH))
        require_set_up(
            m, both(m, when, differs(m, read_registers(m, LOCATION_FLAT_SCRATCH, 2), own_scratch)),
            "a use of scratch while FLAT_SCRATCH is not this wave's");
    else if (m->code->descriptor.kind == DESCRIPTOR_HSA && !m->settings->enables_scratch)
        fault_if(m, both(m, when, exec_bit(m)),
                 "a use of scratch, which the descriptor does not enable");
}
