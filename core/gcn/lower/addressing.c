// How each family of memory instructions forms its address, and the limits that the hardware puts
// on its terms. The ISA's chapters on scalar, vector, flat and LDS memory.
#include "core/gcn/lower/addressing.h"

#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/scratch.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"

// LLVM takes no scratch address to be larger, nor could hardware give a lane so much.
enum { SCRATCH_LIMIT = 1 << 30 };

Pointer pointer_plus(Machine *m, Pointer pointer, int64_t bytes) {
    pointer.address = with_constant(m, OP_ADD, pointer.address, bytes);
    return pointer;
}

void accept_cache_policy(Machine *m) {
    static const char *const names[] = {"glc", "slc", "dlc", "scc", "sc0",
                                        "sc1", "nt",  "nv",  "th",  "scope"};
    for (size_t i = 0; m->instruction->modifier_count && i < G_N_ELEMENTS(names); i++)
        modifier(m, names[i]);
}

static unsigned last_operand(const Machine *m) {
    return MAX(m->instruction->operand_count, 1) - 1;
}

// The first operand after the results.
static Reg lane_operand(Machine *m, OperandType type) {
    return plain_operand(m, m->instruction->output_count, type);
}

// With a scalar base, the VGPR is an unsigned 32-bit offset.
static Pointer global_pointer(Machine *m, int64_t offset) {
    Reg address = operand_at(m, last_operand(m))->kind == OPERAND_NONE
                      ? lane_operand(m, U64)
                      : binary(m, OP_ADD, plain_operand(m, last_operand(m), U64),
                               widen(m, lane_operand(m, U32), 64));
    return pointer_plus(m, (Pointer){SPACE_GLOBAL, .address = address}, offset);
}

static Reg is_aperture(Machine *m, Reg high) {
    return either(m, with_constant(m, OP_EQ, high, LDS_APERTURE >> 32),
                  with_constant(m, OP_EQ, high, PRIVATE_APERTURE >> 32));
}

Reg leads_to_aperture(Machine *m, Reg address) {
    return is_aperture(m, dword_of(m, address, 1));
}

// The register alone picks the aperture; the offset is added after. llvm-project PR 165427.
static Pointer flat_pointer(Machine *m, int64_t offset) {
    Reg base = lane_operand(m, U64);
    Pointer pointer =
        pointer_plus(m, (Pointer){SPACE_GLOBAL, .is_flat = true, .address = base}, offset);
    if (!offset)
        return pointer;
    Reg high = dword_of(m, pointer.address, 1), is_inside = is_aperture(m, high);
    Reg crosses = both(m, exec_bit(m), bit_not(m, binary(m, OP_EQ, dword_of(m, base, 1), high)));
    m->interface->has_apertures = true;
    fault_if(m, both(m, crosses, is_inside),
             "a flat access whose register lies outside the aperture that its offset reaches");
    // Mesa's README-ISA.md, "FlatSegmentOffsetBug".
    if (m->features & HAS_FLAT_OFFSET_BUG)
        fault_if(m, both(m, exec_bit(m), bit_not(m, is_inside)),
                 "a flat access with an offset, which gfx101x ignores");
    return pointer;
}

// LLVM's NegativeScratchOffsetBug, NegativeUnalignedScratchOffsetBug and FlatScratchSVSSwizzleBug.
static void avoid_scratch_errata(Machine *m, Reg vector, Reg scalar, int64_t offset) {
    bool has_vector = operand_at(m, m->instruction->output_count)->kind != OPERAND_NONE;
    bool has_scalar = operand_at(m, last_operand(m))->kind != OPERAND_NONE;
    if (offset < 0 &&
        (m->features & GFX9 ? has_scalar : m->features & GFX10 && has_vector && offset % 4))
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_PROOF,
                        "this processor mishandles such a negative offset in scratch");
    if (m->features & GFX11 && has_vector && has_scalar) {
        Reg carries = binary(m, OP_UADD_WRAPS, field(m, vector, 0, 2),
                             field(m, with_constant(m, OP_ADD, scalar, offset), 0, 2));
        unsure_if(m, both(m, exec_bit(m), carries),
                  "a scratch address whose low two bits carry, which gfx11 mishandles");
    }
}

// Before gfx12, both registers are unsigned. llvm-project PRs 70634 and 78193.
static Pointer scratch_pointer(Machine *m, int64_t offset) {
    Reg vector = lane_operand(m, U32), scalar = plain_operand(m, last_operand(m), U32);
    Pointer pointer = pointer_plus(
        m, (Pointer){SPACE_PRIVATE, .address = binary(m, OP_ADD, vector, scalar)}, offset);
    require_flat_scratch(m, constant(m, 1, 1));
    avoid_scratch_errata(m, vector, scalar, offset);
    Reg is_negative = both(m, exec_bit(m), field(m, either(m, vector, scalar), 31, 1));
    Bits known;
    if (m->features & GFX12 || (is_constant(m, is_negative, &known) && !known))
        return pointer;
    if (m->signature->convention == CONVENTION_FUNCTION) {
        m->interface->has_apertures = true;
        Reg address = join_halves(m, constant(m, 32, PRIVATE_APERTURE >> 32), pointer.address);
        Reg object = wave_emit(&m->builder, OP_OBJECT_AT, OBJECT_WIDTH, 0, address, 0, 0);
        Reg is_beyond = bit_not(m, with_constant(m, OP_ULT, pointer.address, SCRATCH_LIMIT));
        exclude_if(m, both(m, is_negative, both(m, is_callers(m, object), is_beyond)),
                   "an object beyond the largest scratch");
    }
    fault_if(m, is_negative,
             "a scratch access with a negative register, which is taken as unsigned");
    return pointer;
}

static bool is_unset(Machine *m, Location first, unsigned count) {
    for (Location at = first; at < first + count; at++) {
        Reg value = read_location(m, at);
        if (!provenance(m, value)->is_unset)
            return false;
    }
    return true;
}

static Pointer vector_buffer_pointer(Machine *m, int64_t offset, unsigned bytes) {
    unsigned last = MAX(last_operand(m), 2);
    const Operand *descriptor = operand_at(m, last - 1);
    bool has_index = modifier(m, "idxen"), has_offset = modifier(m, "offen");
    Reg lane = has_index && has_offset   ? plain_operand(m, last - 2, U64)
               : has_index || has_offset ? plain_operand(m, last - 2, U32)
                                         : 0;
    BufferAccess access = {.index = has_index ? dword_of(m, lane, 0) : 0,
                           .offset = has_offset ? dword_of(m, lane, has_index) : constant(m, 32, 0),
                           .wave_offset = plain_operand(m, last, U32),
                           .immediate = offset,
                           .bytes = bytes};
    if (!expect_register(m, descriptor, 4))
        return (Pointer){SPACE_PRIVATE, .address = access.offset};
    if (!has_index && is_scratch_descriptor(m, descriptor->location)) {
        Reg start = scratch_buffer_offset(m, descriptor->location, access.wave_offset);
        return pointer_plus(
            m, (Pointer){SPACE_PRIVATE, .address = binary(m, OP_ADD, access.offset, start)},
            offset);
    }
    if (m->memory->stack.size && m->boundary->scratch_access != SCRATCH_FLAT &&
        m->code->descriptor.kind != DESCRIPTOR_HSA)
        wave_add_caveat(&m->builder, CAVEAT_MEMORY, NO_WITNESS,
                        "a buffer that was not taken for scratch may be scratch");
    if (m->has_source && is_unset(m, descriptor->location, 4))
        fault_if(m, exec_bit(m), "a use of a buffer resource that nothing has set");
    access.descriptor = read_registers(m, descriptor->location, 4);
    return buffer_pointer(m, &access, exec_bit(m));
}

// Each term loses its low bits, not their sum. The ISA, "Scalar Memory Addressing"; llvm-project PR
// 216269.
static Reg scalar_term(Machine *m, Reg term, unsigned bytes) {
    if (bytes == 2)
        unsure_if(m, field(m, term, 0, 1), "a 16-bit scalar load with an odd term in its address");
    return bytes < 4 ? term : with_constant(m, OP_AND, term, ~(Bits)3);
}

static Pointer scalar_pointer(Machine *m, Family family, int64_t offset, unsigned bytes) {
    const Operand *third = operand_at(m, 2);
    bool is_immediate = third->kind == OPERAND_INTEGER;
    Reg immediate = scalar_term(m, constant(m, 64, is_immediate ? third->integer : offset), bytes);
    Reg variable =
        is_immediate ? constant(m, 32, 0) : scalar_term(m, plain_operand(m, 2, U32), bytes);
    if (family == FAMILY_SCALAR_SCRATCH && !is_immediate) // it counts in bytes of each lane
        variable = with_constant(m, OP_MUL, plain_operand(m, 2, U32), m->wave_size);
    Reg sum = binary(m, OP_ADD, widen(m, variable, 64), immediate);
    // Illegal by llvm-project PR 89165, though older processors are seen to subtract.
    if (m->features & GFX12 || family == FAMILY_SCALAR_BUFFER)
        unsure_if(m, field(m, sum, 63, 1),
                  "a scalar access whose offsets add up to less than zero");
    Pointer pointer = {.space = SPACE_GLOBAL};
    if (family != FAMILY_SCALAR_BUFFER)
        pointer.address = binary(m, OP_ADD, scalar_term(m, plain_operand(m, 1, U64), bytes), sum);
    else if (expect_register(m, operand_at(m, 1), 4))
        pointer =
            scalar_buffer_pointer(m, read_registers(m, operand_at(m, 1)->location, 4), sum, bytes);
    else
        pointer.address = sum;
    if (family == FAMILY_SCALAR_SCRATCH || m->instruction->opcode->traits & STORES)
        wave_add_caveat(
            &m->builder, CAVEAT_HARDWARE, NO_VERDICT,
            "what the vector unit sees of scalar stores and scalar scratch is not modelled");
    pointer.is_scalar = true;
    pointer.is_cached = !modifier(m, "glc") && !(m->instruction->opcode->traits & STORES);
    return pointer;
}

// LLVM's LDSMisalignedBug: in WGP mode, several dwords must be aligned to their size.
void avoid_lds_erratum(Machine *m, Pointer pointer, unsigned bytes) {
    if (!(m->features & HAS_LDS_ALIGNMENT_BUG) || !m->settings->wgp_mode || bytes <= 4 ||
        (pointer.space != SPACE_LDS && !pointer.is_flat))
        return;
    Reg is_odd = bit_not(m, is_zero(m, field(m, pointer.address, 0, bytes > 8 ? 4 : 3)));
    if (pointer.is_flat)
        is_odd = both(m, is_odd,
                      with_constant(m, OP_EQ, dword_of(m, pointer.address, 1), LDS_APERTURE >> 32));
    unsure_if(m, both(m, exec_bit(m), is_odd),
              "a wide LDS access that is not aligned to its size, which gfx101x mishandles");
}

// The prover has one memory for all spaces. No witness rests on this, since llc takes some flat
// pointers to be global, such as those that it loads from constant memory.
static void doubt_space(Machine *m, Pointer pointer) {
    if (m->signature->needs_flat)
        unsure_if(m,
                  both(m, pointer.is_scalar ? constant(m, 1, 1) : exec_bit(m),
                       leads_to_aperture(m, pointer.address)),
                  "a global access through a flat pointer that leads to LDS or scratch");
}

Pointer operand_pointer(Machine *m, Family family, unsigned data_operands, unsigned bytes) {
    static const unsigned address_operands[] = {
        [FAMILY_GLOBAL] = 2,        [FAMILY_FLAT] = 1,          [FAMILY_SCRATCH] = 2,
        [FAMILY_BUFFER] = 3,        [FAMILY_LDS] = 1,           [FAMILY_SCALAR] = 2,
        [FAMILY_SCALAR_BUFFER] = 2, [FAMILY_SCALAR_SCRATCH] = 2};
    expect_operands(m, address_operands[family] + data_operands);
    accept_cache_policy(m);
    int64_t offset = integer_modifier(m, "offset", 0);
    Pointer pointer =
        family == FAMILY_GLOBAL    ? global_pointer(m, offset)
        : family == FAMILY_FLAT    ? flat_pointer(m, offset)
        : family == FAMILY_SCRATCH ? scratch_pointer(m, offset)
        : family == FAMILY_BUFFER  ? vector_buffer_pointer(m, offset, bytes)
        : family == FAMILY_LDS
            ? pointer_plus(m, (Pointer){SPACE_LDS, .address = lane_operand(m, U32)}, offset)
            : scalar_pointer(m, family, offset, bytes);
    pointer.extent = bytes;
    avoid_lds_erratum(m, pointer, bytes);
    if (family == FAMILY_GLOBAL || family == FAMILY_SCALAR)
        doubt_space(m, pointer);
    return pointer;
}
