// The machine's side of a call whose callee has no body. The callee takes its arguments where the
// convention puts them, and spoils all that the convention lets it.
#include "core/gcn/abi/places.h"
#include "core/gcn/lower/addressing.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/forms.h"
#include "core/gcn/lower/ids.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/scratch.h"
#include "core/gcn/lower/segments.h"
#include "core/gcn/lower/state.h"

enum { ID_BITS = 10, SPOILED_STACK_BYTES = 64 };

typedef struct {
    const OutsideCallee *callee;
    Places places;
    Reg stack_pointer; // in a lane's bytes
    IndexVec values;   // of each part of the arguments; for a byval one, the address of its copy
    WaveCall call;
} Call;

static Pointer on_stack(Machine *m, const Call *call, uint32_t offset) {
    return pointer_plus(m, (Pointer){SPACE_PRIVATE, .address = call->stack_pointer}, offset);
}

static Reg take_dword(Machine *m, Call *call, bool in_sgpr, bool *is_on_stack) {
    Location location = places_take(&call->places, in_sgpr);
    *is_on_stack = location >= LOCATION_SLOT;
    return *is_on_stack ? load_bytes(m, on_stack(m, call, 4 * (location - LOCATION_SLOT)), 4)
                        : read_registers(m, location, 1);
}

// With its extension, if it has one. llc stores no more than the value on the stack.
static Reg take_scalar(Machine *m, Call *call, const Part *part, Reg *last) {
    unsigned width = part->type.width;
    bool is_on_stack = false;
    if (part->in_high_half)
        return field(m, *last, 16, 16);
    Reg value = *last = take_dword(m, call, part->in_sgpr, &is_on_stack);
    while (width_of(m, value) < width)
        value = join_halves(m, take_dword(m, call, part->in_sgpr, &is_on_stack), value);
    if (!part->extension || width >= 32)
        return field(m, value, 0, width);
    return is_on_stack ? resize(m, field(m, value, 0, width), 32, part->extension == EXTEND_SIGN)
                       : value;
}

static void take_arguments(Machine *m, Call *call) {
    Reg last = 0;
    VEC_EACH (part, call->callee->signature.arguments) {
        Reg value = part->is_copied
                        ? on_stack(m, call, places_take_copy(&call->places, part)).address
                        : take_scalar(m, call, part, &last);
        VEC_PUSH(call->values, value);
        if (part->is_copied || stand_in_borrows(&call->callee->stand_in, part->argument))
            value = constant(m, part->type.width, 0);
        stand_in_pass(&m->builder, &call->call, value, 0, NULL);
    }
}

// Where the part points, if the callee reads or writes there.
static Pointer lent_byte(Machine *m, const Call *call, const Part *part, unsigned offset) {
    Reg address = call->values.at[part - call->callee->signature.arguments.at];
    bool is_flat = width_of(m, address) == 64;
    return pointer_plus(
        m, (Pointer){is_flat ? SPACE_GLOBAL : SPACE_PRIVATE, is_flat, .address = address}, offset);
}

static unsigned lent_bytes(const uint8_t *bytes, const Part *part) {
    return part->argument < STAND_IN_POINTERS ? bytes[part->argument] : 0;
}

static Reg passed_id(Machine *m, unsigned id) {
    if (id < 3)
        return widen(m,
                     field(m, read_registers(m, LOCATION_VGPR + WORKITEM_IDS_VGPR, 1), ID_BITS * id,
                           ID_BITS),
                     32);
    // gfx12 keeps them where no code can write.
    return m->features & GFX12 ? group_id(m, id - 3)
                               : read_registers(m, GROUP_ID_SGPRS + id - 3, 1);
}

static void pass_hidden(Machine *m, Call *call) {
    const StandIn *stand_in = &call->callee->stand_in;
    VEC_EACH (part, call->callee->signature.arguments)
        for (unsigned at = 0; at < lent_bytes(stand_in->read, part); at++)
            stand_in_pass(&m->builder, &call->call, load_bytes(m, lent_byte(m, call, part, at), 1),
                          0, stand_in_memory_role(&m->builder, part->argument, at));
    EACH_LANE (id, stand_in->ids)
        stand_in_pass(&m->builder, &call->call, passed_id(m, id), 0, stand_in_id_role(id));
}

static Reg spoiled(Machine *m, Location location) {
    g_autofree char *name = location_name(location, 1);
    g_autofree char *key = g_strconcat(name, " after a call", NULL);
    return garbage(m, key, location == LOCATION_SCC ? 1 : 32, location_is_scalar(location));
}

// Only those that the code names can matter.
static void spoil_registers(Machine *m, const Call *call) {
    bool is_named[LOCATION_SHADOW] = {[LOCATION_VCC] = true, [LOCATION_VCC + 1] = true};
    VEC_EACH (instruction, m->code->instructions)
        for (unsigned i = 0; i < instruction->operand_count; i++) {
            const Operand *operand = &instruction->operands[i];
            if (operand->kind != OPERAND_REGISTER || location_is_virtual(operand->location))
                continue;
            for (unsigned at = 0; at < operand->count; at++)
                is_named[operand->location + at] = true;
        }
    // With flat scratch, s[0:3] hold no descriptor and are like any other SGPRs.
    Location ordinary = m->boundary->scratch_access == SCRATCH_FLAT ? 4 : 0;
    for (Location location = 0; location < LOCATION_SHADOW; location++)
        if (is_named[location] &&
            (location < ordinary ||
             convention_spoils(m->function, &call->callee->signature, location)))
            write_registers(m, location, spoiled(m, location));
    write_location(m, LOCATION_SCC, spoiled(m, LOCATION_SCC));
}

// The callee's frame starts after its arguments. Whether there is room for it is not the caller's
// promise.
static void spoil_stack(Machine *m, const Call *call) {
    const Segment *stack = &m->memory->stack;
    for (uint32_t at = 0; at < SPOILED_STACK_BYTES && stack->size >= 4; at += 4) {
        Pointer pointer = on_stack(m, call, call->places.stack_bytes + at);
        pointer.in_range = with_constant(
            m, OP_ULT, with_constant(m, OP_SUB, pointer.address, stack->start), stack->size - 3);
        Bits fits;
        if (!is_constant(m, pointer.in_range, &fits) || fits)
            store_bytes(m, pointer, garbage(m, "the stack after a call", 32, false));
    }
}

static Reg result_value(Machine *m, const Call *call, uint32_t index) {
    int returned = call->callee->stand_in.returned;
    const Signature *signature = &call->callee->signature;
    VEC_EACH (part, signature->arguments)
        if ((int)part->argument == returned && part->element == index)
            return widen(m, call->values.at[part - signature->arguments.at],
                         signature->results.at[index].type.width);
    return call->call.results.at[index].value;
}

// `place` is where a result in memory goes.
static void give_results(Machine *m, const Call *call, Reg place) {
    const PartVec *parts = &call->callee->signature.results;
    Location next = LOCATION_VGPR;
    VEC_EACH (part, *parts) {
        Reg value = result_value(m, call, part - parts->at);
        unsigned width = part->type.width, whole = (width + 31) / 32 * 32;
        if (place) {
            store_bytes(
                m,
                pointer_plus(m, (Pointer){SPACE_PRIVATE, .address = place}, part->bit_offset / 8),
                widen(m, value, (width + 7) / 8 * 8));
            continue;
        }
        next -= part->in_high_half;
        write_registers(m, next,
                        part->extension  ? resize(m, value, whole, part->extension == EXTEND_SIGN)
                        : width == whole ? value
                                         : replace_field(m, read_registers(m, next, whole / 32),
                                                         16 * part->in_high_half, value));
        next += whole / 32;
    }
}

static void doubt_inreg(Machine *m, const Signature *signature) {
    VEC_EACH (part, signature->arguments)
        if (part->in_sgpr && !signature->is_graphics &&
            (m->settings->is_from_new_llc <= 0 ||
             (!m->boundary->scratch_access && m->signature->convention == CONVENTION_FUNCTION)))
            wave_add_caveat(
                &m->builder, CAVEAT_ABI, NO_VERDICT,
                "where a callee takes inreg arguments depends on the age and the flags of llc");
}

// A function with no stack shows that only by using s[0:3] for something else.
static bool has_flat_scratch(Machine *m) {
    if (m->signature->convention != CONVENTION_FUNCTION)
        return m->boundary->scratch_access == SCRATCH_FLAT ||
               !is_scratch_descriptor(m, LOCATION_SGPR);
    for (Location at = LOCATION_SGPR; at < 4 && !m->boundary->scratch_access; at++)
        if (read_location(m, at) != entry_value(m, at))
            return true;
    return m->boundary->scratch_access == SCRATCH_FLAT;
}

void call_outside(Machine *m, const OutsideCallee *callee, Reg address) {
    const Signature *signature = &callee->signature;
    if (callee->stand_in.is_ambiguous) {
        unsure_if(m, constant(m, 1, 1), "a call that may be of one of several types");
        return;
    }
    bool is_on_stack, is_flat = has_flat_scratch(m);
    if (!is_flat)
        fault_if(m,
                 bit_not(m, binary(m, OP_EQ, read_registers(m, LOCATION_SGPR, 1),
                                   dword_of(m, scratch_base(m, true), 0))),
                 "a call while s[0:3] do not describe the wave's scratch");
    Reg stack_pointer = read_registers(m, STACK_POINTER, 1);
    Call call = {callee, places_of_function(signature, INREG_AFTER_IMPLICIT, is_flat),
                 is_flat ? stack_pointer : scratch_buffer_offset(m, 0, stack_pointer),
                 .call = stand_in_begin(&m->builder, &callee->stand_in)};
    doubt_inreg(m, signature);
    Reg place = signature->result_bytes ? take_dword(m, &call, false, &is_on_stack) : 0;
    take_arguments(m, &call);
    pass_hidden(m, &call);
    VEC_EACH (part, signature->results)
        VEC_PUSH(call.call.results, wave_call_result(&m->builder, part->type));
    VEC_EACH (part, signature->arguments)
        for (unsigned at = 0; at < lent_bytes(callee->stand_in.written, part); at++)
            VEC_PUSH(call.call.results, wave_call_result(&m->builder, integer_type(8)));
    stand_in_finish(&m->builder, &call.call, callee->stand_in.name ? 0 : address, exec_bit(m));

    spoil_stack(m, &call);
    uint32_t next = signature->results.count;
    VEC_EACH (part, signature->arguments)
        for (unsigned at = 0; at < lent_bytes(callee->stand_in.written, part); at++)
            store_bytes(m, lent_byte(m, &call, part, at), call.call.results.at[next++].value);
    spoil_registers(m, &call);
    give_results(m, &call, place);
    VEC_FREE(call.values);
}
