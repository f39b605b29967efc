// The stack frame, spills and the registers that a function keeps for its caller. Until
// prologepilog, no instruction sets the frame up or saves a register, so that is added here.
#include "core/gcn/mir/translator.h"

#include <string.h>

enum { STACK_POINTER = 32, RETURN_ADDRESS = 30, FIRST_SAVED_VGPR = 40, STACK_ALIGNMENT = 16 };

typedef struct {
    int64_t id, offset, size;
    bool is_fixed, is_spill_slot;
    Operand slot; // the register that stands for a spill slot
} StackObject;

typedef struct {
    Location location;
    Operand copy;
} Saved;

typedef struct {
    const char *name;
    Operand copy;
} Argument;

struct Frame {
    VEC(StackObject) objects;
    VEC(const char *) spilled_to; // the names of objects
    bool is_built;                // prologepilog has run
    bool has_calls, is_dynamic, writes_idle_lanes, is_graphics;
    int64_t fixed_bytes, local_bytes, alignment;
    Operand arguments, locals; // the addresses that they start at
    Operand descriptor;
    VEC(Saved) saved;
    VEC(Argument) inputs;
};

static int64_t aligned(int64_t offset, int64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

// From "%stack.3.name" or "%fixed-stack.0".
static bool names_object(const char *name, const StackObject *object) {
    return object->is_fixed == g_str_has_prefix(name, "%fixed") &&
           object->id == g_ascii_strtoll(name + strcspn(name, "0123456789"), NULL, 10);
}

static StackObject *find_object(Translator *t, const char *name) {
    VEC_EACH (object, t->frame->objects)
        if (names_object(name, object))
            return object;
    reject(t, "the unlisted object %s", name);
    return NULL;
}

static bool is_spill(const MirInstruction *instruction) {
    return g_str_has_prefix(instruction->opcode, "SI_SPILL_") &&
           (has_word(instruction->opcode, "SAVE") || has_word(instruction->opcode, "RESTORE"));
}

static const MirOperand *spill_slot_of(const MirInstruction *spill) {
    return explicit_use(spill, has_word(spill->opcode, "SAVE"));
}

// A dump does not give the types of objects.
static bool is_spilled_to(const struct Frame *frame, const StackObject *object) {
    VEC_EACH (name, frame->spilled_to)
        if (names_object(*name, object))
            return true;
    return false;
}

// Locals lie in the order of their numbers, which is what localstackalloc assumes. Spill slots take
// no room until the frame is built.
static void read_objects(Translator *t, bool is_fixed) {
    struct Frame *frame = t->frame;
    g_autoptr(GPtrArray) entries = header_entries(t->header, is_fixed ? "fixedStack" : "stack");
    int64_t *end = is_fixed ? &frame->fixed_bytes : &frame->local_bytes;
    for (unsigned i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i], *type = entry_text(entry, "type");
        int64_t alignment = MAX(entry_number(entry, "alignment", 1), 1);
        StackObject object = {entry_number(entry, "id", i), entry_number(entry, "offset", 0),
                              MAX(entry_number(entry, "size", 0), 0), .is_fixed = is_fixed};
        frame->is_dynamic |= type && g_str_has_prefix(type, "variable-sized");
        object.is_spill_slot =
            (type && g_str_has_prefix(type, "spill-slot")) || is_spilled_to(frame, &object);
        if (!is_fixed && !frame->is_built)
            object.offset = entry_number(entry, "local-offset", aligned(*end, alignment));
        VEC_PUSH(frame->objects, object);
        if (object.is_spill_slot && !frame->is_built)
            continue;
        frame->alignment = MAX(frame->alignment, alignment);
        *end = MAX(*end, object.offset + object.size);
    }
}

static bool is_call(const MirInstruction *instruction) {
    return opcode_name_matches("SI_CALL* G_SI_CALL SI_TCRETURN* S_SWAPPC_B64", instruction->opcode);
}

static void scan_body(Translator *t) {
    struct Frame *frame = t->frame;
    bool shows_prologue = header_number(t->header, "stackSize", 0) > 0;
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions) {
            const char *opcode = (*it)->opcode;
            frame->has_calls |= is_call(*it);
            if (is_spill(*it) && spill_slot_of(*it))
                VEC_PUSH(frame->spilled_to, spill_slot_of(*it)->text);
            frame->writes_idle_lanes |= opcode_name_matches(
                "*WWM* V_WRITELANE_B32 SI_SPILL_S32_TO_VGPR V_SET_INACTIVE* S_?*OR_SAVEEXEC_*",
                opcode);
            shows_prologue |=
                g_str_equal(opcode, "S_SETPC_B64_return") || strstr(*(*it)->source, "frame-setup ");
        }
    // It is ~0 until prologepilog. isCalleeSavedInfoValid is no sign: si-lower-sgpr-spills sets it.
    frame->is_built = shows_prologue || header_number(t->header, "maxCallFrameSize", INT32_MAX) <
                                            LARGEST_HEADER_NUMBER;
}

static void declare_stack(Translator *t) {
    const struct Frame *frame = t->frame;
    Settings *settings = &t->out->descriptor.settings;
    int64_t bytes = frame->is_built
                        ? MAX(header_number(t->header, "stackSize", 0), frame->local_bytes)
                        : frame->fixed_bytes + frame->local_bytes;
    // Whether the code keeps to its frame is a question for the descriptor, which comes later.
    settings->scratch_bytes = bytes ? aligned(bytes, STACK_ALIGNMENT) + 2 * frame->alignment : 0;
    settings->has_dynamic_stack = frame->has_calls || frame->is_dynamic;
}

// The first byte of a function's frame depends on whether it is built, and on its alignment.
static void describe_frame(Translator *t) {
    const struct Frame *frame = t->frame;
    g_autoptr(GString) layout = g_string_new(NULL);
    VEC_EACH (object, frame->objects)
        if (!object->is_fixed && !object->is_spill_slot)
            g_string_append_printf(layout, "%" G_GINT64_FORMAT " at %" G_GINT64_FORMAT ", ",
                                   object->id, object->offset);
    if (layout->len)
        g_string_append_printf(layout, "%s to %" G_GINT64_FORMAT,
                               frame->is_built ? "aligned" : "yet to be aligned", frame->alignment);
    t->out->frame_layout = g_string_chunk_insert(t->out->strings, layout->str);
    t->out->frame_bytes = frame->is_built
                              ? header_number(t->header, "stackSize", frame->local_bytes)
                              : frame->local_bytes;
}

// Whether the convention keeps it for the caller. No more may be restored for free, or a
// caller could leave its values anywhere.
static bool is_kept(const Translator *t, Location location) {
    enum { FIRST_ARGUMENT = 4, FIRST_SAVED_AGPR = 32 };
    if (location >= LOCATION_AGPR)
        return t->out->features & HAS_CDNA2 && location - LOCATION_AGPR >= FIRST_SAVED_AGPR;
    if (location >= LOCATION_VGPR)
        return location >= LOCATION_VGPR + FIRST_SAVED_VGPR && location % 16 >= 8;
    if (t->frame->is_graphics || location < FIRST_ARGUMENT)
        return true;
    // llc 21, whose header has this key, gave every second eight from s40 to the caller.
    return location >= RETURN_ADDRESS &&
           (location % 16 < 8 || location <= STACK_POINTER || location >= 96 ||
            !header_text(t->header, "scratchReservedForDynamicVGPRs"));
}

static void save(Translator *t, Location location, bool *is_saved) {
    if (is_saved[location] || (location >= SGPR_COUNT && location < LOCATION_VGPR))
        return;
    if (!is_kept(t, location) && (location < SGPR_COUNT || !t->frame->writes_idle_lanes))
        return;
    is_saved[location] = true;
    Saved saved = {location, fresh_register(t, location_is_scalar(location), 32)};
    emit_whole_copy(t, saved.copy, fixed_register(location, 1));
    VEC_PUSH(t->frame->saved, saved);
}

static void save_registers(Translator *t) {
    g_autofree char *attributes = header_attributes(t->header);
    t->frame->is_graphics = attributes && g_regex_match_simple("^[^@]* amdgpu_", attributes, 0, 0);
    bool is_saved[LOCATION_SHADOW] = {0};
    for (Location location = RETURN_ADDRESS; location <= STACK_POINTER; location++)
        save(t, location, is_saved);
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions)
            VEC_EACH (operand, (*it)->operands) {
                Operand named;
                if (!operand->is_definition || operand->reg ||
                    !named_register(t, operand, &named) || location_is_virtual(named.location))
                    continue;
                for (unsigned i = 0; i < named.count; i++)
                    save(t, named.location + i, is_saved);
            }
}

static void open_entry_frame(Translator *t) {
    struct Frame *frame = t->frame;
    g_autofree char *name = header_register(t->header, "scratchRSrcReg");
    Operand descriptor;
    PSEUDO(t, "descriptor", frame->descriptor);
    if (name && physical_register(t, name, &descriptor))
        PSEUDO(t, "descriptor", descriptor);
    emit_pseudo(t, "flat_base", NULL, 0);
    if (frame->has_calls || frame->is_dynamic)
        PSEUDO(t, "wave_address", fixed_register(STACK_POINTER, 1),
               literal(aligned(frame->local_bytes, STACK_ALIGNMENT), 32));
}

static void open_function_frame(Translator *t) {
    struct Frame *frame = t->frame;
    Operand stack_pointer = fixed_register(STACK_POINTER, 1), end = fresh_register(t, true, 32);
    save_registers(t);
    if (!frame->objects.count)
        return;
    frame->arguments = fresh_register(t, true, 32);
    frame->locals = fresh_register(t, true, 32);
    PSEUDO(t, "lane_address", frame->arguments, stack_pointer);
    PSEUDO(t, "add", frame->locals, frame->arguments,
           literal(frame->fixed_bytes + frame->alignment - 1, 32));
    PSEUDO(t, "and", frame->locals, frame->locals, literal(-frame->alignment, 32));
    PSEUDO(t, "add", end, frame->locals, literal(aligned(frame->local_bytes, STACK_ALIGNMENT), 32));
    PSEUDO(t, "wave_address", stack_pointer, end);
}

// GlobalISel reads them by intrinsics, at any point of the function.
static void keep_inputs(Translator *t) {
    static const char *const names[] = {"dispatchPtr",  "queuePtr",       "kernargSegmentPtr",
                                        "dispatchID",   "implicitArgPtr", "workGroupIDX",
                                        "workGroupIDY", "workGroupIDZ",   "LDSKernelId",
                                        "workItemIDX",  "workItemIDY",    "workItemIDZ"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = header_register(t->header, names[i]);
        Operand given;
        if (!name || !physical_register(t, name, &given))
            continue;
        const char *mask = entry_text(header_text(t->header, names[i]), "mask");
        uint32_t bits = mask ? (uint32_t)g_ascii_strtoull(mask, NULL, 10) : 0;
        if (bits)
            given = field_of(t, given, __builtin_ctz(bits), __builtin_popcount(bits));
        Argument input = {names[i],
                          fresh_register(t, !is_vector_register(given), 32 * given.count)};
        PSEUDO(t, "zext", input.copy, given);
        VEC_PUSH(t->frame->inputs, input);
    }
}

void frame_open(Translator *t) {
    struct Frame *frame = t->frame = g_new0(struct Frame, 1);
    frame->alignment = STACK_ALIGNMENT;
    frame->arguments = frame->locals = literal(0, 32);
    frame->descriptor = fresh_register(t, true, 128);
    frame->fixed_bytes = header_number(t->header, "bytesInStackArgArea", 0);
    scan_body(t);
    read_objects(t, true);
    read_objects(t, false);
    declare_stack(t);
    describe_frame(t);
    if (t->is_generic && !header_flag(t->header, "legalized"))
        keep_inputs(t);
    if (!frame->is_built)
        (t->is_entry ? open_entry_frame : open_function_frame)(t);
}

static bool is_passed_on(Translator *t, Location location) {
    Operand named;
    VEC_EACH (operand, t->at->operands)
        if (!operand->is_definition && named_register(t, operand, &named) &&
            location - named.location < named.count)
            return location != STACK_POINTER && location - RETURN_ADDRESS >= 2;
    return false;
}

void frame_close(Translator *t) {
    VEC_EACH (saved, t->frame->saved) {
        Operand kept = fixed_register(saved->location, 1);
        bool is_lost = is_passed_on(t, saved->location) || !is_kept(t, saved->location);
        if (!is_lost)
            emit_whole_copy(t, kept, saved->copy);
        else if (is_vector_register(kept))
            PSEUDO(t, "blend", kept, kept, saved->copy);
    }
}

void frame_clear(Translator *t) {
    if (!t->frame)
        return;
    VEC_FREE(t->frame->objects);
    VEC_FREE(t->frame->spilled_to);
    VEC_FREE(t->frame->saved);
    VEC_FREE(t->frame->inputs);
    g_clear_pointer(&t->frame, g_free);
}

Operand frame_address(Translator *t, const char *name) {
    const StackObject *object = find_object(t, name);
    Operand address = fresh_register(t, true, 32);
    if (t->frame->is_built)
        reject(t, "a frame index after the frame was laid out");
    if (object && object->is_spill_slot)
        reject(t, "the address of a spill slot");
    if (object)
        PSEUDO(t, "add", address, object->is_fixed ? t->frame->arguments : t->frame->locals,
               literal(object->offset, 32));
    return address;
}

Operand frame_descriptor(Translator *t) {
    return t->frame->descriptor;
}

Operand frame_argument(Translator *t, const char *name, unsigned bits) {
    VEC_EACH (input, t->frame->inputs)
        if (g_str_equal(input->name, name))
            return input->copy;
    // llc leaves out an id that can only be zero.
    return literal(0, bits);
}

// A slot is a register of its own, so that no stray store can reach it and proofs see through it.
static void translate_spill(Translator *t) {
    bool saves = has_word(t->at->opcode, "SAVE");
    const MirOperand *name = spill_slot_of(t->at), *offset = explicit_use(t->at, saves + 2);
    StackObject *object = name ? find_object(t, name->text) : NULL;
    if (!object || (offset && !g_str_equal(offset->text, "0")) || strstr(t->at->opcode, "BLOCK")) {
        reject(t, "a spill with these operands");
        return;
    }
    Operand value = read_operand(t, t->at->operands.at);
    Operand *slot = &object->slot;
    if (!slot->count)
        *slot = fresh_register(t, !is_vector_register(value), 8 * MIN(object->size, UINT16_MAX));
    if (is_vector_register(*slot) != is_vector_register(value))
        reject(t, "a spill slot for both SGPRs and VGPRs");
    Operand place = field_of(t, *slot, 0, value.bits);
    (has_word(t->at->opcode, "WWM") ? emit_whole_copy : emit_copy)(t, saves ? place : value,
                                                                   saves ? value : place);
}

bool translate_frame(Translator *t) {
    const char *opcode = t->at->opcode;
    if (is_spill(t->at)) {
        translate_spill(t);
    } else if (g_str_equal(opcode, "SI_SPILL_S32_TO_VGPR")) {
        read_operands(t);
        write_lane(t);
    } else if (g_str_equal(opcode, "SI_RESTORE_S32_FROM_VGPR")) {
        read_operands(t);
        SPELL(t, "v_readlane_b32 $0, $1, $2", def_at(t, 0), use_at(t, 0), use_at(t, 1));
    } else {
        return false;
    }
    return true;
}
