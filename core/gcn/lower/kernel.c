// How a kernel is started: the registers that its descriptor asks for, and its arguments in memory.
#include "core/gcn/lower/machine.h"

enum { MAX_USER_SGPRS = 32 };

static Reg load_uniform(Machine *m, Reg base, uint32_t offset, unsigned bytes) {
    Reg address = with_constant(m, OP_ADD, base, offset);
    return load_bytes(m, (Pointer){SPACE_GLOBAL, .is_scalar = true, .address = address}, bytes);
}

// Bits `low` to `low + width` of an argument that has `bits` in memory.
static Reg argument_bits(Machine *m, const Part *part, unsigned bits, unsigned low,
                         unsigned width) {
    Reg value = m->arguments.at[part - m->function->signature.arguments.at];
    if (part->referenced_bytes)
        return load_uniform(m, widen(m, value, 64), low / 8, width / 8);
    value = widen(m, value, bits);
    return width == 32 && low % 32 == 0 ? dword_of(m, value, low / 32)
                                        : field(m, value, low, width);
}

Reg kernarg_dword(Machine *m, uint32_t offset) {
    if (m->implicit_arguments && offset >= m->kernarg.size)
        return load_uniform(m, m->implicit_arguments, offset - m->kernarg.size, 4);
    uint64_t first = (uint64_t)offset * 8, end = first + 32;
    g_autofree char *name = g_strdup_printf("kernarg+%u", offset);
    Reg value = 0;
    VEC_EACH (part, m->function->signature.arguments) {
        // A scalar narrower than a byte has the byte to itself, unless the next one follows it.
        uint64_t start = part->bit_offset;
        uint64_t stop = part->referenced_bytes ? start + 8 * part->referenced_bytes
                                               : (start + part->type.width + 7) / 8 * 8;
        if (stop <= first || start >= end)
            continue;
        uint64_t low = MAX(start, first), width = MIN(stop, end) - low;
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
    if (!m->function->has_source || (offset != SIZE_X_AND_Y && offset != SIZE_Z))
        return garbage(m, name, 32, true);
    wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_PROOF,
                    "the code reads the group's size, and only flat groups were tried");
    assume_flat_group(m);
    return constant(m, 32, offset == SIZE_Z ? 1 : 1 << 16 | m->function->signature.group_limit[0]);
}

static Reg segment_pointer(Machine *m, uint32_t low) {
    return constant(m, 64, (uint64_t)KERNARG_HIGH << 32 | low);
}

// Returns the next free SGPR.
static Location set_described_sgprs(Machine *m) {
    Reg dispatch = source_input(m, "dispatch.ptr");
    if (dispatch && m->lds.size)
        wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_WITNESS,
                        "the dispatch packet need not fit the work-item ids");
    const struct {
        const char *name;
        unsigned count;
        Reg value;
    } users[] = {
        {"private_segment_buffer", 4, scratch_descriptor(m, 128)},
        {"dispatch_ptr", 2, dispatch ? dispatch : segment_pointer(m, DISPATCH_LOW)},
        {"queue_ptr", 2, source_input(m, "queue.ptr")},
        {"kernarg_segment_ptr", 2, segment_pointer(m, KERNARG_LOW)},
        {"dispatch_id", 2, source_input(m, "dispatch.id")},
        {"flat_scratch_init", 2, 0},
        {"private_segment_size", 1, constant(m, 32, m->stack.size)},
    };
    bool is_hsa = m->function->listing->descriptor == DESCRIPTOR_HSA;
    Location next = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(users); i++) {
        g_autofree char *key =
            g_strconcat(is_hsa ? ".amdhsa_user_sgpr_" : "enable_sgpr_", users[i].name, NULL);
        if (declared(m, key, 0)) {
            set_at_entry(m, next, users[i].value);
            next += users[i].count;
        }
    }
    uint16_t skipped = declared(m, ".amdhsa_user_sgpr_kernarg_preload_offset", 0);
    int64_t preloaded = declared(m, ".amdhsa_user_sgpr_kernarg_preload_length", 0);
    for (int64_t i = 0; i < MIN(preloaded, MAX_USER_SGPRS); i++)
        set_at_entry(m, next++, kernarg_dword(m, 4 * (skipped + i)));
    return next;
}

// What the hardware is told to set up, as each kind of descriptor spells it.
typedef enum { USER_SGPRS, GROUP_X, GROUP_Y, GROUP_Z, GROUP_INFO, WAVE_OFFSET, LAST_AXIS } Setting;

static int64_t setting(const Machine *m, Setting which, int64_t otherwise) {
    // clang-format off
    static const char *const keys[][DESCRIPTOR_KERNEL_CODE + 1] = {
        [USER_SGPRS] = {"COMPUTE_PGM_RSRC2:USER_SGPR", ".amdhsa_user_sgpr_count", "user_sgpr_count"},
        [GROUP_X] = {"COMPUTE_PGM_RSRC2:TGID_X_EN", ".amdhsa_system_sgpr_workgroup_id_x", "enable_sgpr_workgroup_id_x"},
        [GROUP_Y] = {"COMPUTE_PGM_RSRC2:TGID_Y_EN", ".amdhsa_system_sgpr_workgroup_id_y", "enable_sgpr_workgroup_id_y"},
        [GROUP_Z] = {"COMPUTE_PGM_RSRC2:TGID_Z_EN", ".amdhsa_system_sgpr_workgroup_id_z", "enable_sgpr_workgroup_id_z"},
        [GROUP_INFO] = {"COMPUTE_PGM_RSRC2:TG_SIZE_EN", ".amdhsa_system_sgpr_workgroup_info", "enable_sgpr_workgroup_info"},
        [WAVE_OFFSET] = {"COMPUTE_PGM_RSRC2:SCRATCH_EN", ".amdhsa_system_sgpr_private_segment_wavefront_offset", "enable_sgpr_private_segment_wave_byte_offset"},
        [LAST_AXIS] = {"COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT", ".amdhsa_system_vgpr_workitem_id", "enable_vgpr_workitem_id"},
    };
    // clang-format on
    return declared(m, keys[which][m->function->listing->descriptor], otherwise);
}

// Returns the next free SGPR.
static Location set_user_sgprs(Machine *m) {
    Location next = 0;
    if (m->function->listing->descriptor)
        next = set_described_sgprs(m);
    else
        set_at_entry(m, m->options->launch.kernarg_sgpr, segment_pointer(m, KERNARG_LOW));
    int64_t count = setting(m, USER_SGPRS, 0);
    return CLAMP(count, next, MAX(next, MAX_USER_SGPRS));
}

static void set_system_registers(Machine *m, Location next) {
    for (unsigned axis = 0; axis < 3 && !(m->features & GFX12); axis++)
        if (setting(m, GROUP_X + axis, axis == 0))
            set_at_entry(m, next++, group_id(m, axis));
    set_architected_group_ids(m, setting(m, GROUP_Z, 0));
    next += setting(m, GROUP_INFO, 0) != 0;
    if (setting(m, WAVE_OFFSET, 0) && !(m->features & ARCHITECTED_SCRATCH))
        set_at_entry(m, next, constant(m, 32, 0));

    unsigned axes = CLAMP(setting(m, LAST_AXIS, 0), 0, 2) + 1;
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
    if (!m->function->listing->descriptor &&
        (m->function->assembly->system == SYSTEM_HSA || setting(m, USER_SGPRS, -1) < 0))
        gcn_unsupported(m, "a kernel whose text does not say how it is started");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (source_input(m, keys[i]))
            gcn_unsupported(m, "llvm.amdgcn.%s in a kernel with no .amdhsa_kernel block", keys[i]);
    if (m->lds.size && m->function->signature.has_alloca)
        wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_WITNESS,
                        "an array that llc moved to LDS would need the group's size");
}

void enter_kernel(Machine *m) {
    if (m->function->listing->descriptor != DESCRIPTOR_HSA)
        refuse_other_systems(m);
    if (source_input(m, "kernarg.segment.ptr"))
        gcn_unsupported(m, "llvm.amdgcn.kernarg.segment.ptr against machine code");
    m->implicit_arguments = source_input(m, "implicitarg.ptr");
    set_system_registers(m, set_user_sgprs(m));
    for (uint32_t offset = 0; m->plan->kernarg_in_memory && offset < m->kernarg.size; offset += 4)
        initialize_segment(m, &m->kernarg, offset, kernarg_dword(m, offset));
}
