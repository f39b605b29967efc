// The registers at entry, for kernels, shaders and ordinary functions. What is not set here holds
// garbage.
#include "core/gcn/machine.h"

#include <string.h>

enum { WORKITEM_ID_BITS = 10, PS_INPUT_COUNT = 16 };
enum { FUNCTION_SGPRS = 30, FUNCTION_VGPRS = 31, STACK_POINTER = 32, SHADER_SGPRS = 44 };
enum { TTMP_GROUP_X = LOCATION_TTMP + 9, TTMP_GROUP_YZ = LOCATION_TTMP + 7 };

static const char *const workitem_keys[] = {"workitem.id.x", "workitem.id.y", "workitem.id.z"};
static const char *const group_keys[] = {"workgroup.id.x", "workgroup.id.y", "workgroup.id.z"};

static int64_t declared(const Machine *m, const char *key, int64_t otherwise) {
    return listing_declared(m->function->listing, key, otherwise);
}

// The input with that key, or 0 if the source does not read it.
static Reg source_input(Machine *m, const char *key) {
    int index = wave_find_input(m->interface, key);
    return index < 0 ? 0 : wave_input(&m->builder, index, PART_VALUE);
}

static void set(Machine *m, Location first, Reg value) {
    for (unsigned i = 0; value && i < width_of(m, value) / 32; i++) {
        write_location(m, first + i, dword_of(m, value, i));
        if (first < SGPR_COUNT || !location_is_scalar(first))
            trace_write(m, WRITE_REGISTER, first + i, dword_of(m, value, i));
    }
}

// An id that the source does not read is as good as garbage.
static Reg id_input(Machine *m, const char *key, WaveInputKind kind, bool uniform, unsigned span) {
    WaveInput input = {
        key,     key,         m->function->has_source ? INPUT_GARBAGE : kind, {TYPE_INTEGER, 32, 0},
        uniform, .span = span};
    return wave_input(&m->builder, wave_add_input(m->interface, input), PART_VALUE);
}

static void assume(Machine *m, Reg condition, const char *otherwise) {
    exclude_if(m, both(m, m->launched, negate(m, condition)), otherwise);
}

// Then x counts up from lane 0 and the other ids are uniform, which llc relies on.
static bool waves_stay_in_rows(const Machine *m) {
    const Signature *signature = &m->function->signature;
    const unsigned *size = signature->group_limit;
    return signature->has_fixed_group && (size[0] % m->wave_size == 0 || size[1] * size[2] == 1);
}

static Reg workitem_id_in_row(Machine *m, unsigned axis, unsigned limit) {
    Reg step = axis ? constant(m, 32, 0) : m->lane_id;
    unsigned unit = axis ? 1 : m->wave_size;
    int index = wave_find_input(m->interface, workitem_keys[axis]);
    if (m->function->has_source &&
        (index < 0 || m->interface->inputs.at[index].kind == INPUT_GARBAGE)) {
        Reg any = with_constant(m, OP_UREM, garbage(m, workitem_keys[axis], 32, true),
                                MAX(limit / unit, 1));
        return binary(m, OP_ADD, with_constant(m, OP_MUL, any, unit), step);
    }
    Reg id = id_input(m, workitem_keys[axis], axis ? INPUT_ID : INPUT_WORKITEM_X, false, limit);
    Reg start = binary(m, OP_SUB, id, step);
    Reg first_lane = widen(m, unary(m, OP_TRAILING_ZEROS, m->entry_exec), 32);
    assume(m,
           both(m, is_zero(m, with_constant(m, OP_AND, start, unit - 1)),
                binary(m, OP_EQ, start, binary(m, OP_READ_LANE, start, first_lane))),
           "work-item ids that no wave of this group has");
    return id;
}

static Reg workitem_id(Machine *m, unsigned axis) {
    unsigned limit = m->function->signature.group_limit[axis];
    Reg zero = constant(m, 32, 0);
    Reg id = limit == 1              ? zero
             : waves_stay_in_rows(m) ? workitem_id_in_row(m, axis, limit)
                                     : id_input(m, workitem_keys[axis],
                                                axis ? INPUT_ID : INPUT_WORKITEM_X, false, limit);
    return m->workitem_ids[axis] = choose(m, with_constant(m, OP_ULT, id, limit), id, zero);
}

static Reg packed_workitem_ids(Machine *m, unsigned axes) {
    Reg ids = field(m, workitem_id(m, 0), 0, WORKITEM_ID_BITS);
    for (unsigned axis = 1; axis < axes; axis++)
        ids = join_halves(m, field(m, workitem_id(m, axis), 0, WORKITEM_ID_BITS), ids);
    return widen(m, ids, 32);
}

static Reg group_id(Machine *m, unsigned axis) {
    return id_input(m, group_keys[axis], INPUT_ID, true, 0);
}

static Reg short_group_id(Machine *m, unsigned axis) {
    enum { LIMIT = 1 << 16 };
    Reg id = group_id(m, axis);
    WaveInput *input = &m->interface->inputs.at[wave_find_input(m->interface, group_keys[axis])];
    if (!input->span || input->span > LIMIT)
        input->span = LIMIT;
    if (input->kind != INPUT_GARBAGE)
        assume(m, with_constant(m, OP_ULT, id, LIMIT), "a group id beyond 16 bits");
    return field(m, id, 0, 16);
}

// gfx12 keeps the group's ids in trap registers.
static void set_architected_group_ids(Machine *m, bool has_z) {
    if (!(m->features & GFX12))
        return;
    set(m, TTMP_GROUP_X, group_id(m, 0));
    Reg z = has_z ? short_group_id(m, 2) : constant(m, 16, 0);
    set(m, TTMP_GROUP_YZ, join_halves(m, z, short_group_id(m, 1)));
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

static Reg scratch_descriptor(Machine *m) {
    return constant(m, 128, (Bits)SCRATCH_HIGH << 32);
}

static Reg load_dword(Machine *m, Reg base, uint32_t offset) {
    Reg address = with_constant(m, OP_ADD, base, offset);
    return load_bytes(m, (Pointer){SPACE_GLOBAL, .is_scalar = true, .address = address}, 4);
}

// What the source reads through a pointer of its own, or 0.
static Reg referenced_dword(Machine *m, uint32_t offset) {
    if (m->implicit_arguments && offset >= m->kernarg.size)
        return load_dword(m, m->implicit_arguments, offset - m->kernarg.size);
    const PartVec *parts = &m->function->signature.arguments;
    for (uint32_t i = 0; i < parts->count; i++) {
        uint64_t inner = offset - parts->at[i].bit_offset / 8;
        if (inner < parts->at[i].referenced_bytes)
            return load_dword(m, widen(m, m->arguments.at[i], 64), inner);
    }
    return 0;
}

Reg kernarg_dword(Machine *m, uint32_t offset) {
    Reg value = referenced_dword(m, offset);
    if (value)
        return value;
    uint64_t first = (uint64_t)offset * 8, end = first + 32;
    char name[32];
    g_snprintf(name, sizeof name, "kernarg+%u", offset);
    const PartVec *parts = &m->function->signature.arguments;
    for (uint32_t i = 0; i < parts->count; i++) {
        // A scalar narrower than a byte has the byte to itself, unless the next one follows it.
        uint64_t start = parts->at[i].bit_offset,
                 stop = (start + parts->at[i].type.width + 7) / 8 * 8;
        if (stop <= first || start >= end || parts->at[i].referenced_bytes)
            continue;
        Reg whole = widen(m, m->arguments.at[i], stop - start);
        uint64_t low = MAX(start, first), width = MIN(stop, end) - low;
        Reg part = width == 32 && start % 32 == 0 ? dword_of(m, whole, (low - start) / 32)
                                                  : field(m, whole, low - start, width);
        value = width == 32 ? part
                            : replace_field(m, value ? value : garbage(m, name, 32, true),
                                            low - first, part);
    }
    return value ? value : garbage(m, name, 32, true);
}

// Only llc's own code gets here: it reads the group's size to give each lane an array in LDS.
Reg dispatch_dword(Machine *m, uint32_t offset) {
    enum { SIZE_X_AND_Y = 4, SIZE_Z = 8 };
    char name[32];
    g_snprintf(name, sizeof name, "dispatch+%u", offset);
    if (!m->function->has_source || (offset != SIZE_X_AND_Y && offset != SIZE_Z))
        return garbage(m, name, 32, true);
    m->caveats.blocks_proof = "the code reads the group's size, and only flat groups were tried";
    for (unsigned axis = 1; axis < 3; axis++) {
        int index = wave_find_input(m->interface, workitem_keys[axis]);
        if (index < 0 || !m->workitem_ids[axis])
            continue;
        m->interface->inputs.at[index].span = 1;
        assume(m, is_zero(m, m->workitem_ids[axis]), "a group that is not flat");
    }
    return constant(m, 32, offset == SIZE_Z ? 1 : 1 << 16 | m->function->signature.group_limit[0]);
}

// Returns the next free SGPR.
static Location set_user_sgprs(Machine *m) {
    Reg dispatch = source_input(m, "dispatch.ptr");
    if (dispatch && m->lds.size)
        m->caveats.blocks_refutation = "the dispatch packet need not fit the work-item ids";
    uint64_t segment = (uint64_t)KERNARG_HIGH << 32;
    const struct {
        const char *key;
        unsigned count;
        Reg value;
    } users[] = {
        {".amdhsa_user_sgpr_private_segment_buffer", 4, scratch_descriptor(m)},
        {".amdhsa_user_sgpr_dispatch_ptr", 2,
         dispatch ? dispatch : constant(m, 64, segment | DISPATCH_LOW)},
        {".amdhsa_user_sgpr_queue_ptr", 2, source_input(m, "queue.ptr")},
        {".amdhsa_user_sgpr_kernarg_segment_ptr", 2, constant(m, 64, segment | KERNARG_LOW)},
        {".amdhsa_user_sgpr_dispatch_id", 2, source_input(m, "dispatch.id")},
        {".amdhsa_user_sgpr_flat_scratch_init", 2, 0},
        {".amdhsa_user_sgpr_private_segment_size", 1, constant(m, 32, m->stack.size)},
    };
    Location next = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(users); i++)
        if (declared(m, users[i].key, 0)) {
            set(m, next, users[i].value);
            next += users[i].count;
        }
    uint16_t skipped = declared(m, ".amdhsa_user_sgpr_kernarg_preload_offset", 0);
    for (int64_t i = 0; i < MIN(declared(m, ".amdhsa_user_sgpr_kernarg_preload_length", 0), 32);
         i++)
        set(m, next++, kernarg_dword(m, 4 * (skipped + i)));
    return CLAMP(declared(m, ".amdhsa_user_sgpr_count", 0), next, MAX(next, 32));
}

static void enter_kernel(Machine *m) {
    static const char *const enables[] = {".amdhsa_system_sgpr_workgroup_id_x",
                                          ".amdhsa_system_sgpr_workgroup_id_y",
                                          ".amdhsa_system_sgpr_workgroup_id_z"};
    if (!m->function->listing->has_descriptor)
        gcn_unsupported(m,
                        "a kernel with no .amdhsa_kernel block (use the triple amdgcn-amd-amdhsa)");
    if (source_input(m, "kernarg.segment.ptr"))
        gcn_unsupported(m, "llvm.amdgcn.kernarg.segment.ptr against machine code");
    m->implicit_arguments = source_input(m, "implicitarg.ptr");
    Location next = set_user_sgprs(m);
    for (unsigned axis = 0; axis < 3 && !(m->features & GFX12); axis++)
        if (declared(m, enables[axis], axis == 0))
            set(m, next++, group_id(m, axis));
    set_architected_group_ids(m, declared(m, enables[2], 0));
    next += declared(m, ".amdhsa_system_sgpr_workgroup_info", 0) != 0;
    if (declared(m, ".amdhsa_system_sgpr_private_segment_wavefront_offset", 0))
        set(m, next, constant(m, 32, 0));

    unsigned axes = CLAMP(declared(m, ".amdhsa_system_vgpr_workitem_id", 0), 0, 2) + 1;
    if (m->features & PACKED_IDS)
        set(m, LOCATION_VGPR, packed_workitem_ids(m, axes));
    else
        for (unsigned axis = 0; axis < axes; axis++)
            set(m, LOCATION_VGPR + axis, workitem_id(m, axis));
    for (uint32_t offset = 0; m->plan->kernarg_in_memory && offset < m->kernarg.size; offset += 4)
        initialize_segment(m, &m->kernarg, offset, kernarg_dword(m, offset));
}

// Hands out the places of a shader's or a function's arguments.
typedef struct {
    uint64_t taken_sgprs;
    unsigned sgpr_limit, next_vgpr, vgpr_limit;
    IndexVec stack; // the dwords that found no register
} Places;

static Location free_sgpr(const Places *places) {
    return __builtin_ctzll(~places->taken_sgprs);
}

// `bits` fill the low end of the next dword.
static void pass_dword(Machine *m, Places *places, const Part *part, Reg bits) {
    Location location;
    if (part->in_sgpr && free_sgpr(places) < places->sgpr_limit) {
        location = free_sgpr(places);
        places->taken_sgprs |= (uint64_t)1 << location;
    } else if (places->next_vgpr < places->vgpr_limit) {
        location = LOCATION_VGPR + places->next_vgpr++;
    } else {
        location = LOCATION_SLOT + places->stack.count;
    }
    if (width_of(m, bits) < 32)
        bits = part->extension ? resize(m, bits, 32, part->extension == EXTEND_SIGN)
                               : replace_field(m, entry_value(m, location), 0, bits);
    if (location >= LOCATION_SLOT)
        VEC_PUSH(places->stack, bits);
    else
        set(m, location, bits);
}

// Passes the scalar at `index`, and returns the index of the next.
static uint32_t pass_scalar(Machine *m, Places *places, uint32_t index) {
    const PartVec *parts = &m->function->signature.arguments;
    const Part *part = &parts->at[index];
    Reg value = m->arguments.at[index++];
    if (index < parts->count && parts->at[index].in_high_half)
        value = join_halves(m, m->arguments.at[index++], value);
    for (unsigned low = 0, width = width_of(m, value); low < width; low += 32)
        pass_dword(m, places, part,
                   width - low >= 32 ? dword_of(m, value, low / 32)
                                     : field(m, value, low, width - low));
    return index;
}

// The hardware needs one interpolant, so llc enables the first if no other is; that takes v0 and
// v1.
static bool has_dummy_interpolant(const Machine *m) {
    const Signature *signature = &m->function->signature;
    uint32_t inputs = m->options->launch.ps_inputs;
    VEC_EACH (part, signature->arguments)
        if (!part->in_sgpr) {
            bool is_given = inputs & 1 && (part->is_used || signature->forced_ps_inputs & 1);
            inputs = (inputs & ~1u) | is_given;
            break;
        }
    return !(inputs & 0x7f) || (!(inputs & 0xf) && inputs >> 11 & 1);
}

static void enter_shader(Machine *m) {
    const Signature *signature = &m->function->signature;
    bool is_pixel = signature->convention == CONVENTION_PIXEL;
    uint32_t given = is_pixel ? m->options->launch.ps_inputs : UINT32_MAX;
    Places places = {.sgpr_limit = SHADER_SGPRS, .vgpr_limit = VGPR_COUNT};
    if (m->function->assembly->is_mesa) {
        set(m, LOCATION_SGPR, field(m, scratch_descriptor(m), 0, 64));
        places.taken_sgprs = 3;
    }
    if (is_pixel && has_dummy_interpolant(m)) {
        places.next_vgpr = 2;
        given &= ~1u;
    }
    unsigned input = 0;
    for (uint32_t i = 0; i < signature->arguments.count;) {
        const Part *part = &signature->arguments.at[i];
        bool is_given = part->in_sgpr || input >= PS_INPUT_COUNT || given >> input & 1;
        input += !part->in_sgpr;
        while (i < signature->arguments.count && signature->arguments.at[i].value == part->value)
            i = is_given ? pass_scalar(m, &places, i) : i + 1;
    }
    if (places.stack.count)
        gcn_unsupported(m, "so many arguments");
    VEC_FREE(places.stack);
    // The wave's offset in scratch follows the arguments.
    if (m->function->has_source && m->stack.size && !(m->features & ARCHITECTED_SCRATCH))
        set(m, free_sgpr(&places), constant(m, 32, 0));
    set_architected_group_ids(m, true);
}

static bool uses_flat_scratch(const Machine *m) {
    VEC_EACH (instruction, m->function->instructions)
        if (g_str_has_prefix(instruction->mnemonic, "scratch_"))
            return true;
    return m->features & ARCHITECTED_SCRATCH;
}

static void set_implicit_inputs(Machine *m) {
    static const char *const pointers[] = {"dispatch.ptr", "queue.ptr", "implicitarg.ptr",
                                           "dispatch.id"};
    for (unsigned i = 0; i < G_N_ELEMENTS(pointers); i++)
        set(m, 4 + 2 * i, source_input(m, pointers[i]));
    for (unsigned axis = 0; axis < 3 && !(m->features & GFX12); axis++)
        set(m, 12 + axis, source_input(m, group_keys[axis]));
    set_architected_group_ids(m, true);
    set(m, LOCATION_VGPR + FUNCTION_VGPRS, packed_workitem_ids(m, 3));
}

static void enter_function(Machine *m) {
    const Signature *signature = &m->function->signature;
    InregRule rule = m->options->launch.inreg;
    Places places = {rule == INREG_AFTER_IMPLICIT ? signature->reserved_sgprs : 0,
                     rule == INREG_IGNORED ? 0 : FUNCTION_SGPRS, .vgpr_limit = FUNCTION_VGPRS};
    bool is_flat = uses_flat_scratch(m);
    if (!is_flat) {
        set(m, LOCATION_SGPR, scratch_descriptor(m));
        places.taken_sgprs |= 0xf;
    }
    set(m, STACK_POINTER, constant(m, 32, FUNCTION_STACK_POINTER * (is_flat ? 1 : m->wave_size)));
    set_implicit_inputs(m);
    for (uint32_t i = 0; i < signature->arguments.count;)
        i = pass_scalar(m, &places, i);
    m->stack.size = MAX(m->stack.size, 4 * places.stack.count);
    for (uint32_t i = 0; i < places.stack.count; i++)
        initialize_segment(m, &m->stack, 4 * i, places.stack.at[i]);
    VEC_FREE(places.stack);
}

// llc takes an id that the convention does not supply as undefined.
static void refuse_missing_inputs(Machine *m) {
    Convention convention = m->function->signature.convention;
    bool is_shader = convention == CONVENTION_SHADER || convention == CONVENTION_PIXEL;
    VEC_EACH (input, m->interface->inputs) {
        if (!m->function->has_source ||
            (input->kind != INPUT_ID && input->kind != INPUT_WORKITEM_X))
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
    if (m->wave_size == 32)
        write_location(m, LOCATION_EXEC_HI, constant(m, 32, 0));
    refuse_missing_inputs(m);
    read_declarations(m);
    VEC_EACH (part, m->function->signature.arguments)
        VEC_PUSH(m->arguments, argument_value(m, part));
    switch (m->function->signature.convention) {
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
