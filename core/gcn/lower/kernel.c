// How a kernel is started: the registers that its descriptor asks for, and its arguments in memory.
#include "core/gcn/abi/dispatch.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/ids.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/scratch.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"
#include "core/gcn/lower/symbols.h"

enum { MAX_USER_SGPRS = 32 };

static Reg load_uniform(Machine *m, Reg base, uint32_t offset, unsigned bytes) {
    Reg address = with_constant(m, OP_ADD, base, offset);
    return load_bytes(m, (Pointer){SPACE_GLOBAL, .is_scalar = true, .address = address}, bytes);
}

// Bits `low` to `low + width` of an argument that has `bits` in memory.
static Reg argument_bits(Machine *m, const Part *part, unsigned bits, unsigned low,
                         unsigned width) {
    Reg value = m->boundary->arguments.at[part - m->signature->arguments.at];
    if (part->referenced_bytes)
        return load_uniform(m, widen(m, value, 64), low / 8, width / 8);
    value = widen(m, value, bits);
    return width == 32 && low % 32 == 0 ? dword_of(m, value, low / 32)
                                        : field(m, value, low, width);
}

void doubt_unlisted_implicit(Machine *m, uint64_t dwords) {
    if (m->signature->unlisted_implicit & dwords)
        wave_add_caveat(&m->builder, CAVEAT_ABI, NO_PROOF,
                        "the code reads a hidden argument that the metadata does not list");
}

Reg kernarg_dword(Machine *m, uint32_t offset) {
    uint64_t implicit_dword = (offset - m->signature->implicit_offset) / 4;
    if (m->memory->implicit_arguments && implicit_dword < 64)
        doubt_unlisted_implicit(m, (uint64_t)1 << implicit_dword);
    if (m->memory->implicit_arguments && offset >= m->signature->implicit_offset &&
        offset < said_or(m->settings->kernarg_bytes, INT32_MAX))
        return load_uniform(m, m->memory->implicit_arguments,
                            offset - m->signature->implicit_offset, 4);
    uint64_t first = (uint64_t)offset * 8, end = first + 32;
    g_autofree char *name = g_strdup_printf("kernarg+%u", offset);
    Reg value = 0;
    VEC_EACH (part, m->signature->arguments) {
        // A scalar narrower than a byte has the byte to itself, unless the next one follows it.
        uint64_t start = part->bit_offset;
        uint64_t stop = part->referenced_bytes ? start + 8 * part->referenced_bytes
                                               : (start + part->type.width + 7) / 8 * 8;
        uint64_t low = MAX(start, first), high = MIN(MIN(stop, end), part->bit_limit);
        if (low >= high)
            continue;
        uint64_t width = high - low;
        Reg bits = argument_bits(m, part, stop - start, low - start, width);
        value = width == 32 ? bits
                            : replace_field(m, value ? value : garbage(m, name, 32, true),
                                            low - first, bits);
    }
    return value ? value : garbage(m, name, 32, true);
}

// Only llc's own code gets here: it reads the group's size to give each lane an array in LDS.
Reg dispatch_dword(Machine *m, uint32_t offset) {
    enum { SIZE_X_AND_Y = 4, SIZE_Z = 8 };
    g_autofree char *name = g_strdup_printf("dispatch+%u", offset);
    if (!m->has_source || (offset != SIZE_X_AND_Y && offset != SIZE_Z))
        return garbage(m, name, 32, true);
    wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_PROOF,
                    "the code reads the group's size, and only flat groups were tried");
    assume_flat_group(m);
    return constant(m, 32, offset == SIZE_Z ? 1 : 1 << 16 | m->signature->group_limit[0]);
}

static Reg segment_pointer(Machine *m, uint32_t low) {
    return constant(m, 64, (uint64_t)KERNARG_HIGH << 32 | low);
}

// Returns the next free SGPR.
static Location set_described_sgprs(Machine *m) {
    Reg dispatch = source_input(m, "dispatch.ptr");
    if (dispatch && m->memory->lds.size)
        wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_LONE_WAVE_WITNESS,
                        "the dispatch packet need not fit the work-item ids");
    Reg values[USER_SGPR_KINDS] = {
        [USER_SCRATCH_DESCRIPTOR] = scratch_descriptor(m, false, m->wave_size),
        [USER_DISPATCH_POINTER] = dispatch ? dispatch : segment_pointer(m, DISPATCH_LOW),
        [USER_QUEUE_POINTER] = source_input(m, "queue.ptr"),
        [USER_KERNARG_POINTER] = segment_pointer(m, KERNARG_LOW),
        [USER_DISPATCH_ID] = source_input(m, "dispatch.id"),
        [USER_FLAT_SCRATCH] = scratch_base(m, false),
        [USER_SCRATCH_SIZE] = constant(m, 32, m->memory->stack.size),
    };
    Location next = 0;
    for (UserSgpr kind = 0; kind < USER_SGPR_KINDS; kind++)
        if (m->settings->user_sgprs[kind] > 0) {
            set_at_entry(m, next, values[kind]);
            next += user_sgpr_dwords(kind);
        }
    for (int64_t i = 0; i < MIN(m->settings->preload_length, MAX_USER_SGPRS); i++)
        set_at_entry(m, next++,
                     kernarg_dword(m, 4 * (said_or(m->settings->preload_offset, 0) + i)));
    return next;
}

// Returns the next free SGPR.
static Location set_user_sgprs(Machine *m) {
    Location next = 0;
    if (m->code->descriptor.kind)
        next = set_described_sgprs(m);
    else
        set_at_entry(m, m->options->launch.kernarg_sgpr, segment_pointer(m, KERNARG_LOW));
    return CLAMP(m->settings->user_sgpr_count, next, MAX(next, MAX_USER_SGPRS));
}

// AMDGPUUsage, "Initial Kernel Execution State".
static void set_system_registers(Machine *m, Location next) {
    const Settings *settings = m->settings;
    for (unsigned axis = 0; axis < 3 && !(m->features & GFX12); axis++)
        if (said_or(settings->group_ids[axis], axis == 0))
            set_at_entry(m, next++, group_id(m, axis));
    set_architected_group_ids(m, settings->group_ids[2] > 0);
    next += settings->group_info > 0;
    if (settings->enables_scratch > 0 && !(m->features & ARCHITECTED_SCRATCH))
        set_at_entry(m, next, scratch_wave_offset(m));

    unsigned axes = CLAMP(settings->last_workitem_axis, 0, 2) + 1;
    if (m->features & PACKED_IDS)
        set_at_entry(m, LOCATION_VGPR, packed_workitem_ids(m, axes));
    else
        for (unsigned axis = 0; axis < axes; axis++)
            set_at_entry(m, LOCATION_VGPR + axis, workitem_id(m, axis));
}

// What only HSA lays down.
static void refuse_other_systems(Machine *m) {
    static const char *const keys[] = {"implicitarg.ptr", "dispatch.ptr", "queue.ptr",
                                       "dispatch.id"};
    if (!m->code->descriptor.kind &&
        (m->code->target.system == SYSTEM_HSA || m->settings->user_sgpr_count == UNSAID))
        gcn_unsupported(m, "a kernel whose file does not say how it is started");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (source_input(m, keys[i]))
            gcn_unsupported(m, "llvm.amdgcn.%s in a kernel with no .amdhsa_kernel block", keys[i]);
    if (m->memory->lds.size && m->signature->has_alloca)
        wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_WITNESS,
                        "an array that llc moved to LDS would need the group's size");
}

void enter_kernel(Machine *m) {
    if (m->code->descriptor.kind != DESCRIPTOR_HSA)
        refuse_other_systems(m);
    if (source_input(m, "kernarg.segment.ptr"))
        gcn_unsupported(m, "llvm.amdgcn.kernarg.segment.ptr against machine code");
    m->memory->implicit_arguments = source_input(m, "implicitarg.ptr");
    if (m->signature->metadata_doubt)
        wave_add_caveat(&m->builder, CAVEAT_ABI, NO_VERDICT, m->signature->metadata_doubt);
    const char *doubt = dispatch_doubt(m->function);
    if (doubt)
        wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_PROOF, doubt);
    set_system_registers(m, set_user_sgprs(m));
    for (uint32_t offset = 0; m->plan->kernarg_in_memory && offset < m->memory->kernarg.size;
         offset += 4)
        initialize_segment(m, &m->memory->kernarg, offset, kernarg_dword(m, offset));
}
