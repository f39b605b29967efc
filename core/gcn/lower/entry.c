// The registers at entry, and where shaders and ordinary functions get their arguments. What is not
// set holds garbage.
#include "core/gcn/abi/places.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/ids.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/resources.h"
#include "core/gcn/lower/scratch.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"

#include <string.h>

enum { SHADER_SGPRS = 44 };

Reg source_input(Machine *m, const char *key) {
    int index = wave_find_input(m->interface, key);
    return index < 0 ? 0 : wave_input(&m->builder, index, PART_VALUE);
}

void set_at_entry(Machine *m, Location first, Reg value) {
    for (unsigned i = 0; value && i < width_of(m, value) / 32; i++) {
        write_location(m, first + i, dword_of(m, value, i));
        if (first < SGPR_COUNT || !location_is_scalar(first))
            trace_write(m, WRITE_REGISTER, first + i, dword_of(m, value, i));
    }
}

static Reg argument_value(Machine *m, const Part *part) {
    char key[32];
    g_snprintf(key, sizeof key, "arg%u.%u", part->argument, part->element);
    Reg value = source_input(m, key);
    if (!value)
        return garbage(m, key, part->type.width, true);
    if (width_of(m, value) != part->type.width)
        gcn_unsupported(m, "a data layout that is not amdgcn's");
    return widen(m, value, part->type.width);
}

// What the caller has put on the stack, by dword. It is stored once the frame's size is known.
typedef struct {
    Places places;
    IndexVec stack;
} Passing;

// `bits` fill the low end of the next dword.
static void pass_dword(Machine *m, Passing *passing, const Part *part, Reg bits) {
    Location location = places_take(&passing->places, part->in_sgpr);
    if (width_of(m, bits) < 32)
        bits = part->extension ? resize(m, bits, 32, part->extension == EXTEND_SIGN)
                               : replace_field(m, entry_value(m, location), 0, bits);
    if (location >= LOCATION_SLOT)
        *index_entry(&passing->stack, location - LOCATION_SLOT) = bits;
    else
        set_at_entry(m, location, bits);
}

// The stack gets the bytes of the source's own object.
static void pass_copy(Machine *m, Passing *passing, const Part *part, Reg pointer) {
    char key[32];
    g_snprintf(key, sizeof key, "arg%u.0", part->argument);
    int input = wave_find_input(m->interface, key);
    unsigned object = input < 0 ? OBJECT_NONE : m->interface->inputs.at[input].object;
    if (!object)
        gcn_unsupported(m, "a byval argument after so many others");
    uint32_t first = places_take_copy(&passing->places, part) / 4;
    Reg start = join_halves(m, constant(m, 32, PRIVATE_APERTURE >> 32), pointer);
    for (uint32_t at = 0; at < part->copied_bytes; at += 4) {
        WaveAccess access = {PLANE_DATA, MIN(part->copied_bytes - at, 4), .space = SPACE_PRIVATE};
        Reg bytes = wave_load(&m->builder, access, constant(m, OBJECT_WIDTH, object),
                              with_constant(m, OP_ADD, start, at), m->launched);
        *index_entry(&passing->stack, first + at / 4) =
            access.bytes == 4
                ? bytes
                : replace_field(m, garbage(m, "padding on the stack", 32, false), 0, bytes);
    }
    if (m->signature->exposes_copy_address)
        wave_add_caveat(&m->builder, CAVEAT_MEMORY, NO_VERDICT,
                        "the address of a byval argument is the back end's choice");
}

// Passes the scalar at `index`, and returns the index of the next.
static uint32_t pass_scalar(Machine *m, Passing *passing, uint32_t index) {
    const PartVec *parts = &m->signature->arguments;
    const Part *part = &parts->at[index];
    Reg value = m->boundary->arguments.at[index++];
    if (part->is_copied) {
        pass_copy(m, passing, part, value);
        return index;
    }
    if (index < parts->count && parts->at[index].in_high_half)
        value = join_halves(m, m->boundary->arguments.at[index++], value);
    for (unsigned low = 0, width = width_of(m, value); low < width; low += 32)
        pass_dword(m, passing, part,
                   width - low >= 32 ? dword_of(m, value, low / 32)
                                     : field(m, value, low, width - low));
    return index;
}

// The hardware needs one interpolant, so llc enables the first if no other is; that takes v0 and
// v1.
static bool has_dummy_interpolant(const Machine *m) {
    const Signature *signature = m->signature;
    uint32_t inputs = m->options->launch.ps_inputs;
    VEC_EACH (part, signature->arguments)
        if (!part->in_sgpr) {
            bool is_given = inputs & 1 && (part->is_used || signature->forced_ps_inputs & 1);
            inputs = (inputs & ~1u) | is_given;
            break;
        }
    return !(inputs & 0x7f) || (!(inputs & 0xf) && inputs >> 11 & 1);
}

// The wave's offset in scratch follows the arguments, unless the stage has a place for it.
static void set_wave_offset(Machine *m, const Places *places) {
    enum { MERGED_WAVE_OFFSET = 5 };
    bool is_merged = m->signature->is_merged_stage;
    if (is_merged && places_free_sgpr(places) > MERGED_WAVE_OFFSET)
        gcn_unsupported(m, "scratch in a shader that takes the wave's offset as an argument");
    set_at_entry(m, is_merged ? MERGED_WAVE_OFFSET : places_free_sgpr(places),
                 scratch_wave_offset(m));
}

static void enter_shader(Machine *m) {
    const Signature *signature = m->signature;
    bool is_pixel = signature->convention == CONVENTION_PIXEL;
    uint32_t given = is_pixel ? m->options->launch.ps_inputs : UINT32_MAX;
    Passing passing = {.places = {.sgpr_limit = SHADER_SGPRS, .vgpr_limit = VGPR_COUNT}};
    if (m->code->target.system == SYSTEM_MESA) {
        set_at_entry(m, LOCATION_SGPR, field(m, scratch_descriptor(m, false, m->wave_size), 0, 64));
        passing.places.taken_sgprs = 3;
    }
    if (is_pixel && has_dummy_interpolant(m)) {
        passing.places.next_vgpr = 2;
        given &= ~1u;
    }
    unsigned input = 0;
    for (uint32_t i = 0; i < signature->arguments.count;) {
        const Part *part = &signature->arguments.at[i];
        bool is_given = part->in_sgpr || input >= PS_INPUT_COUNT || given >> input & 1;
        input += !part->in_sgpr;
        while (i < signature->arguments.count && signature->arguments.at[i].value == part->value)
            i = is_given ? pass_scalar(m, &passing, i) : i + 1;
    }
    if (passing.stack.count)
        gcn_unsupported(m, "so many arguments");
    VEC_FREE(passing.stack);
    if (m->has_source && m->memory->stack.size && !(m->features & ARCHITECTED_SCRATCH))
        set_wave_offset(m, &passing.places);
    set_architected_group_ids(m, true);
}

static void set_implicit_inputs(Machine *m) {
    enum { POINTER_SGPRS = 4 };
    static const char *const pointers[] = {"dispatch.ptr", "queue.ptr", "implicitarg.ptr",
                                           "dispatch.id"};
    for (unsigned i = 0; i < G_N_ELEMENTS(pointers); i++)
        set_at_entry(m, POINTER_SGPRS + 2 * i, source_input(m, pointers[i]));
    for (unsigned axis = 0; axis < 3 && !(m->features & GFX12); axis++)
        set_at_entry(m, GROUP_ID_SGPRS + axis, group_id(m, axis));
    set_architected_group_ids(m, true);
    set_at_entry(m, LOCATION_VGPR + WORKITEM_IDS_VGPR, packed_workitem_ids(m, 3));
}

static void enter_function(Machine *m) {
    const Signature *signature = m->signature;
    bool is_flat = m->boundary->scratch_access == SCRATCH_FLAT;
    Passing passing = {.places = places_of_function(signature, m->options->launch.inreg, is_flat)};
    if (!(m->features & ARCHITECTED_SCRATCH))
        set_at_entry(m, LOCATION_FLAT_SCRATCH, scratch_base(m, true));
    if (!is_flat)
        set_at_entry(m, LOCATION_SGPR, scratch_descriptor(m, true, m->wave_size));
    set_at_entry(m, STACK_POINTER,
                 constant(m, 32, m->options->launch.stack_pointer * (is_flat ? 1 : m->wave_size)));
    if (!signature->is_graphics)
        set_implicit_inputs(m);
    Segment *stack = &m->memory->stack;
    if (signature->result_bytes)
        set_at_entry(m, places_take(&passing.places, false), constant(m, 32, stack->start));
    for (uint32_t i = 0; i < signature->arguments.count;)
        i = pass_scalar(m, &passing, i);
    stack->size = MAX(stack->size, signature->result_bytes + passing.places.stack_bytes);
    for (uint32_t i = 0; i < passing.stack.count; i++)
        if (passing.stack.at[i])
            initialize_segment(m, stack, signature->result_bytes + 4 * i, passing.stack.at[i]);
    VEC_FREE(passing.stack);
}

// llc takes an id that the convention does not supply as undefined.
static void refuse_missing_inputs(Machine *m) {
    Convention convention = m->signature->convention;
    bool is_shader = convention == CONVENTION_SHADER || convention == CONVENTION_PIXEL ||
                     m->signature->is_graphics;
    VEC_EACH (input, m->interface->inputs) {
        if (!m->has_source || (input->kind != INPUT_ID && input->kind != INPUT_WORKITEM_X))
            continue;
        if (g_str_has_prefix(input->key, "denormal."))
            gcn_unsupported(m, "a dynamic denormal mode in machine code");
        else if (is_shader && !(m->features & GFX12 && convention == CONVENTION_SHADER &&
                                g_str_has_prefix(input->key, "workgroup.id.")))
            gcn_unsupported(m, "llvm.amdgcn.%s, which a shader is not given", input->key);
    }
}

void gcn_enter(Machine *m) {
    m->lane_id = wave_emit(&m->builder, OP_LANE_ID, 32, 0, 0, 0, 0);
    m->launched = wave_emit(&m->builder, OP_LAUNCHED, 1, 0, 0, 0, 0);
    m->entry_exec = whole_ballot(m, m->launched);
    write_exec(m, m->entry_exec);
    refuse_missing_inputs(m);
    m->boundary->scratch_access = m->options->launch.inreg == INREG_FROM_S0
                                      ? SCRATCH_FLAT
                                      : convention_scratch_access(m->function);
    read_declarations(m);
    VEC_EACH (part, m->signature->arguments)
        VEC_PUSH(m->boundary->arguments, argument_value(m, part));
    switch (m->signature->convention) {
    case CONVENTION_KERNEL:
        enter_kernel(m);
        break;
    case CONVENTION_FUNCTION:
        enter_function(m);
        break;
    default:
        enter_shader(m);
    }
}
