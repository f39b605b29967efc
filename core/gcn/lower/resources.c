// What the code declares of its registers, scratch, LDS and float mode, and holding it to that.
#include "core/gcn/lower/machine.h"

#include <string.h>

enum { UNDECLARED_SEGMENT = 1 << 16, LARGEST_SEGMENT = 1 << 20 };

// The least of what the keys declare. The last is a comment, and counts only if the rest are
// absent.
static uint32_t least_declared(const Machine *m, const char *const *keys, uint32_t otherwise,
                               uint32_t most) {
    int64_t least = -1;
    for (; *keys && (keys[1] || least < 0); keys++) {
        int64_t value = declared(m, *keys, -1);
        if (value >= 0 && (least < 0 || value < least))
            least = value;
    }
    return least < 0 ? otherwise : MIN(least, most);
}

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static void read_register_limits(Machine *m) {
    m->register_limits[SGPRS] =
        least_declared(m,
                       KEYS(".amdhsa_next_free_sgpr", ".sgpr_count", "wavefront_sgpr_count",
                            "numbered_sgpr", "NumSgprs"),
                       SGPR_COUNT, SGPR_COUNT);
    m->register_limits[VGPRS] =
        least_declared(m,
                       KEYS(".amdhsa_next_free_vgpr", ".amdhsa_accum_offset", ".vgpr_count",
                            "workitem_vgpr_count", "num_vgpr", "NumVgprs"),
                       VGPR_COUNT, VGPR_COUNT);
    m->register_limits[AGPRS] =
        least_declared(m, KEYS(".agpr_count", "num_agpr", "NumAgprs"), VGPR_COUNT, VGPR_COUNT);
    int64_t total = declared(m, ".amdhsa_next_free_vgpr", -1);
    int64_t first_agpr = declared(m, ".amdhsa_accum_offset", -1);
    if (total >= 0 && first_agpr >= 0)
        m->register_limits[AGPRS] = CLAMP(total - first_agpr, 0, m->register_limits[AGPRS]);
}

static void read_modes(Machine *m) {
    const Signature *signature = &m->function->signature;
    int64_t mode = declared(m, "FloatMode", signature->float_mode);
    m->ieee_mode = declared(m, "IeeeMode", signature->ieee_mode);
    m->clamps_nan = signature->clamps_nan || m->features & GFX12;
    if (m->function->listing->descriptor == DESCRIPTOR_HSA) {
        mode = (declared(m, ".amdhsa_float_round_mode_32", 0) & 3) << MODE_ROUND_32 |
               (declared(m, ".amdhsa_float_round_mode_16_64", 0) & 3) << MODE_ROUND_16_64 |
               (declared(m, ".amdhsa_float_denorm_mode_32", 0) & 3) << MODE_DENORMALS_32 |
               (declared(m, ".amdhsa_float_denorm_mode_16_64", 3) & 3) << MODE_DENORMALS_16_64;
        m->ieee_mode = declared(m, ".amdhsa_ieee_mode", 1);
        m->clamps_nan = declared(m, ".amdhsa_dx10_clamp", 1);
    }
    write_location(m, LOCATION_MODE, constant(m, 32, mode));
}

static void find_apertures(Machine *m) {
    VEC_EACH (instruction, m->function->instructions)
        for (unsigned i = 0; i < instruction->operand_count; i++) {
            const Operand *operand = &instruction->operands[i];
            if (operand->kind != OPERAND_WORD)
                continue;
            bool has_both = strstr(operand->text, "MEM_BASES");
            m->sees_private_aperture |= has_both || !strcmp(operand->text, "src_private_base");
            m->sees_lds_aperture |= has_both || !strcmp(operand->text, "src_shared_base");
        }
}

void read_declarations(Machine *m) {
    const Signature *signature = &m->function->signature;
    read_register_limits(m);
    read_modes(m);
    find_apertures(m);
    m->stack = (Segment){
        "the stack frame", SPACE_PRIVATE,
        .start = signature->convention == CONVENTION_FUNCTION ? FUNCTION_STACK_POINTER : 0,
        .size =
            least_declared(m,
                           KEYS(".amdhsa_private_segment_fixed_size", ".private_segment_fixed_size",
                                "workitem_private_segment_byte_size", ".scratch_memory_size",
                                "private_seg_size", "ScratchSize"),
                           UNDECLARED_SEGMENT, LARGEST_SEGMENT)};
    m->lds = (Segment){"the group's LDS", SPACE_LDS,
                       .size = least_declared(
                           m,
                           KEYS(".amdhsa_group_segment_fixed_size", ".group_segment_fixed_size",
                                "workgroup_group_segment_byte_size", "LDSByteSize"),
                           signature->convention != CONVENTION_FUNCTION && m->function->has_source
                               ? UNDECLARED_SEGMENT
                               : 0,
                           LARGEST_SEGMENT)};
    m->kernarg = (Segment){"the kernel's arguments", SPACE_GLOBAL,
                           KERNARG_LOW + m->options->launch.kernarg_header,
                           .size = (signature->argument_bytes + 7) / 8 * 8};
    if (declared(m, "has_dyn_sized_stack", 0) || declared(m, ".amdhsa_uses_dynamic_stack", 0))
        gcn_unsupported(m, "a stack of dynamic size");
}

void check_register_limits(Machine *m) {
    static const Location files[] = {LOCATION_SGPR, LOCATION_VGPR, LOCATION_AGPR};
    static const char *const names[] = {"SGPRs", "VGPRs", "AGPRs"};
    for (unsigned i = 0; i < m->instruction->operand_count; i++) {
        const Operand *operand = &m->instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER)
            continue;
        Location location = operand->location;
        unsigned file = location >= LOCATION_AGPR   ? AGPRS
                        : location >= LOCATION_VGPR ? VGPRS
                                                    : SGPRS;
        if (file == SGPRS && location >= SGPR_COUNT) {
            // On gfx9, vcc is the last two of the wave's SGPRs.
            if (location == LOCATION_VCC && m->features & GFX9 &&
                !declared(m, ".amdhsa_reserve_vcc", 1))
                fault_if(m, constant(m, 1, 1), "a use of vcc, which is not reserved");
        } else if (location - files[file] + operand->count > m->register_limits[file]) {
            fault_if(m, constant(m, 1, 1), "a use of %s, beyond the %u %s that are declared",
                     operand->text, m->register_limits[file], names[file]);
        }
    }
}
