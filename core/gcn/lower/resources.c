// What the code declares of its registers, scratch, LDS and float mode, and holding it to that.
#include "core/gcn/lower/resources.h"

#include "core/gcn/lower/arithmetic.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"
#include "core/gcn/lower/symbols.h"

#include <string.h>

enum { UNDECLARED_SEGMENT = 1 << 16, LARGEST_SEGMENT = 1 << 20 };
// The model of one ends below the private objects that runs give a caller.
enum { DYNAMIC_STACK = 1 << 18 };

static uint32_t limit(int64_t declared, uint32_t otherwise, uint32_t most) {
    return MIN(said_or(declared, otherwise), most);
}

static bool names_vcc(const MachineFunction *code) {
    VEC_EACH (instruction, code->instructions)
        for (unsigned i = 0; i < instruction->operand_count; i++)
            if (instruction->operands[i].kind == OPERAND_REGISTER &&
                instruction->operands[i].location - LOCATION_VCC < 2)
                return true;
    return false;
}

// gfx908 gives a wave as many AGPRs as VGPRs. Later processors split one block between them.
static int64_t granted_agprs(const Machine *m, const Settings *settings) {
    if (settings->vgprs_and_agprs == UNSAID)
        return VGPR_COUNT;
    return settings->vgprs_and_agprs -
           (m->features & HAS_CDNA2 ? said_or(settings->first_agpr, 0) : 0);
}

static void read_register_limits(Machine *m) {
    const Settings *settings = m->settings;
    // A function cannot count the registers of callees that it does not know.
    Settings unsaid = settings_unsaid();
    if (m->signature->convention == CONVENTION_FUNCTION && m->code->calls_unknown_code)
        settings = &unsaid;
    m->boundary->register_limits[SGPRS] = limit(settings->sgprs, SGPR_COUNT, SGPR_COUNT);
    m->boundary->register_limits[VGPRS] = limit(settings->vgprs, VGPR_COUNT, VGPR_COUNT);
    m->boundary->register_limits[AGPRS] = limit(settings->agprs, VGPR_COUNT, VGPR_COUNT);
    m->boundary->register_limits[AGPRS] =
        CLAMP(granted_agprs(m, settings), 0, m->boundary->register_limits[AGPRS]);
    // On gfx9, vcc is the last two of the wave's SGPRs.
    if (settings->granted_sgprs != UNSAID && names_vcc(m->code))
        m->boundary->register_limits[SGPRS] =
            MIN(m->boundary->register_limits[SGPRS], settings->granted_sgprs - 2);
}

void read_modes(Machine *m) {
    const Settings *settings = m->settings;
    const Signature *signature = m->signature;
    uint32_t mode =
        said_or(settings->round_32, 0) << MODE_ROUND_32 |
        said_or(settings->round_16_64, 0) << MODE_ROUND_16_64 |
        said_or(settings->denormals_32, signature->float_mode >> MODE_DENORMALS_32 & 3)
            << MODE_DENORMALS_32 |
        said_or(settings->denormals_16_64, signature->float_mode >> MODE_DENORMALS_16_64)
            << MODE_DENORMALS_16_64 |
        (said_or(settings->dx10_clamp, signature->clamps_nan) || m->features & GFX12)
            << MODE_DX10_CLAMP |
        (said_or(settings->ieee_mode, signature->ieee_mode) != 0) << MODE_IEEE |
        (settings->fp16_overflow > 0) << MODE_FP16_OVERFLOW;
    write_location(m, LOCATION_MODE, constant(m, 32, mode));
    if (settings->exceptions > 0)
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_PROOF,
                        "the descriptor makes arithmetic exceptions trap");
}

static void find_apertures(Machine *m) {
    VEC_EACH (instruction, m->code->instructions)
        for (unsigned i = 0; i < instruction->operand_count; i++) {
            const Operand *operand = &instruction->operands[i];
            if (operand->kind != OPERAND_WORD)
                continue;
            bool has_both = strstr(operand->text, "MEM_BASES");
            m->memory->sees_private_aperture |=
                has_both || !strcmp(operand->text, "src_private_base");
            m->memory->sees_lds_aperture |= has_both || !strcmp(operand->text, "src_shared_base");
        }
}

// llc does not always say so of a function. A kernel must, or it gets no room to grow.
static void read_stack(Machine *m) {
    bool is_function = m->signature->convention == CONVENTION_FUNCTION;
    m->memory->has_dynamic_stack =
        m->settings->has_dynamic_stack > 0 ||
        (is_function &&
         (m->signature->has_dynamic_alloca || m->code->recurses || m->code->calls_unknown_code));
    m->memory->stack = (Segment){
        "the stack frame", SPACE_PRIVATE,
        .start = is_function ? m->options->launch.stack_pointer : 0,
        .size = m->memory->has_dynamic_stack
                    ? DYNAMIC_STACK
                    : limit(m->settings->scratch_bytes, UNDECLARED_SEGMENT, LARGEST_SEGMENT)};
    // The caller's place for a result in memory is taken to lie just below.
    m->memory->stack.start -= m->signature->result_bytes;
    m->memory->stack.size += m->signature->result_bytes;
}

// Each kernel that calls the function lays LDS out, and may pass a number to look the layout up by.
static void borrow_lds(Machine *m) {
    enum { KERNEL_NUMBER = 15 };
    m->memory->lds.size = UNDECLARED_SEGMENT;
    write_location(m, KERNEL_NUMBER, constant(m, 32, 0));
    wave_add_caveat(
        &m->builder, CAVEAT_MEMORY, NO_PROOF,
        "what a function finds and leaves in an LDS variable is compared only as part of a kernel");
    VEC_EACH (instruction, m->code->instructions)
        if (!strcmp(instruction->opcode->name, "s_trap"))
            wave_add_caveat(&m->builder, CAVEAT_MEMORY, NO_WITNESS,
                            "llc traps at an LDS variable that no kernel gives a place");
}

// The launch adds dynamic LDS after what is declared, which llc pads to its alignment.
static void read_lds(Machine *m) {
    bool is_function = m->signature->convention == CONVENTION_FUNCTION;
    m->memory->lds = (Segment){"the group's LDS", SPACE_LDS,
                               .size = limit(m->settings->lds_bytes,
                                             !is_function && m->has_source ? UNDECLARED_SEGMENT : 0,
                                             LARGEST_SEGMENT)};
    bool has_others = false;
    VEC_EACH (part, m->signature->arguments)
        has_others |=
            part->is_used && part->type.kind == TYPE_POINTER && part->type.format == SPACE_LDS;
    VEC_EACH (object, m->interface->objects) {
        if (object->space != SPACE_LDS || !m->has_source ||
            (object->kind != OBJECT_GLOBAL && !(is_function && *object->key == '@')))
            continue;
        if (is_function && object->kind == OBJECT_PRIVATE) {
            borrow_lds(m);
            continue;
        }
        if (is_function || has_others || object->size || m->settings->lds_bytes == UNSAID ||
            m->memory->sees_lds_aperture)
            gcn_unsupported(m, "the LDS variable %s, whose address the machine code does not name",
                            object->name);
        if (m->signature->exposes_lds_address)
            wave_add_caveat(&m->builder, CAVEAT_MEMORY, NO_WITNESS,
                            "the address of dynamic LDS is the back end's choice");
        m->memory->dynamic_lds = object->id;
        has_others = true;
    }
}

static void doubt_reading(Machine *m) {
    if (m->code->unassembled) {
        g_autofree char *what =
            g_strdup_printf("LLVM cannot assemble the text (%s)", m->code->unassembled);
        wave_add_caveat(&m->builder, CAVEAT_MODULE, NO_PROOF, wave_intern(&m->builder, what));
    }
    if (m->code->layout_doubt)
        wave_add_caveat(&m->builder, CAVEAT_MODULE, NO_VERDICT, m->code->layout_doubt);
    if (m->signature->wave_size && m->signature->wave_size != m->wave_size)
        wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_PROOF,
                        "the code is for another wave size than the IR asks for");
    if (m->code->has_namesake)
        wave_add_caveat(&m->builder, CAVEAT_MODULE, NO_WITNESS,
                        "the file has several functions of this name");
    if (m->code->guesses_wave_size)
        wave_add_caveat(&m->builder, CAVEAT_LAUNCH, NO_VERDICT,
                        "the code does not show its wave size; give it with --wave");
}

void read_declarations(Machine *m) {
    doubt_reading(m);
    check_first_bytes(m);
    read_register_limits(m);
    read_modes(m);
    find_apertures(m);
    read_stack(m);
    read_lds(m);
    m->memory->kernarg = (Segment){"the kernel's arguments", SPACE_GLOBAL,
                                   KERNARG_LOW + m->options->launch.kernarg_header,
                                   .size = (m->signature->argument_bytes + 7) / 8 * 8};
}

void check_register_limit(Machine *m, Location location, unsigned count, const char *name) {
    static const Location files[] = {LOCATION_SGPR, LOCATION_VGPR, LOCATION_AGPR};
    static const char *const names[] = {"SGPRs", "VGPRs", "AGPRs"};
    unsigned file = location >= LOCATION_AGPR ? AGPRS : location >= LOCATION_VGPR ? VGPRS : SGPRS;
    if (file == SGPRS && location >= SGPR_COUNT) {
        // On gfx9, vcc is the last two of the wave's SGPRs.
        if (location - LOCATION_VCC < 2 && m->features & GFX9 && !m->settings->reserves_vcc)
            fault_if(m, constant(m, 1, 1), "a use of vcc, which is not reserved");
    } else if (location - files[file] + count > m->boundary->register_limits[file]) {
        fault_if(m, constant(m, 1, 1), "a use of %s, beyond the %u %s that are declared", name,
                 m->boundary->register_limits[file], names[file]);
    }
}

void check_register_limits(Machine *m) {
    for (unsigned i = 0; i < m->instruction->operand_count; i++) {
        const Operand *operand = &m->instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER && !location_is_virtual(operand->location) &&
            !(m->row->flags & CHECKS_OWN_LIMITS && operand->count > 4))
            check_register_limit(m, operand->location, operand->count, operand->text);
    }
}
