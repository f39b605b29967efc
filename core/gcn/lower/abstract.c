#include "core/gcn/lower/abstract.h"

#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"

#include <string.h>

void abstract_begin_block(Machine *m) {
    wave_emit(&m->builder, OP_NAMED, m->wave_size, 0, exec_mask(m), constant(m, 1, 0), 0);
}

static void append_arguments(GString *text, const Instruction *instruction) {
    for (unsigned i = instruction->output_count; i < instruction->operand_count; i++)
        g_string_append_printf(text, " %s", instruction->operands[i].text);
    g_string_append(text, instruction->arguments ? instruction->arguments : "");
}

static bool has_register_argument(const Instruction *instruction) {
    for (unsigned i = instruction->output_count; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER)
            return true;
    return g_str_equal(instruction->opcode->name, "s_ttracedata"); // m0
}

void abstract_begin_instruction(Machine *m) {
    static const char ordering[] = "s_mir_fence s_wait* buffer_inv* buffer_wb* buffer_gl?_inv "
                                   "global_inv global_wb* s_dcache_* s_gl1_inv s_icache_inv "
                                   "s_sendmsg* s_mem*time s_sleep* s_wakeup s_ttracedata* "
                                   "!s_waitcnt_depctr !s_wait_alu";
    if (!opcode_name_matches(ordering, m->instruction->opcode->name))
        return;
    if (has_register_argument(m->instruction))
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_PROOF,
                        "a register is sent out of the wave, where no proof follows it");
    g_autoptr(GString) text = g_string_new(m->instruction->opcode->name);
    append_arguments(text, m->instruction);
    wave_synchronize(&m->builder, OP_FENCE, g_quark_from_string(text->str));
}

static bool is_ordered(const char *accesses) {
    static const char *const words[] = {"volatile ", "unordered ", "monotonic ", "acquire ",
                                        "release ",  "acq_rel ",   "seq_cst "};
    for (size_t i = 0; accesses && i < G_N_ELEMENTS(words); i++)
        if (strstr(accesses, words[i]))
            return true;
    return !accesses;
}

static unsigned count_of(const char *text, const char *word) {
    unsigned count = 0;
    while ((text = strstr(text, word))) {
        text++;
        count++;
    }
    return count;
}

// Of each memory operand, "(load syncscope("agent") acquire (s32) from ...", up to the type.
static void append_orderings(GString *text, const char *accesses) {
    while (accesses) {
        const char *type = strstr(accesses + 1, " ("), *next = strstr(accesses, "), (");
        g_string_append_len(text, accesses, type ? type - accesses : -1);
        accesses = next ? next + strlen("), ") : NULL;
    }
}

// An access that says anything to the caches, or may matter to other waves, keeps that and its
// place.
static WaveAccess access_of(Machine *m, Pointer pointer, unsigned bytes) {
    const char *accesses = m->instruction ? m->instruction->accesses : NULL;
    unsigned flags = pointer.is_cached ? GCN_ACCESS_CACHED : 0;
    int index = m->instruction ? instruction_find_modifier(m->instruction, "th") : -1;
    if (index >= 0 || is_ordered(accesses))
        flags |= GCN_ACCESS_ORDERED;
    else if (!strstr(accesses, "store ") &&
             count_of(accesses, "invariant load ") == count_of(accesses, "load "))
        flags |= strstr(accesses, "invariant load ") ? GCN_ACCESS_INVARIANT : 0;
    if (flags & GCN_ACCESS_ORDERED && m->instruction) {
        g_autoptr(GString) policy = g_string_new("an ordered access");
        g_string_append(policy, index < 0 ? "" : m->instruction->modifiers[index].value);
        append_orderings(policy, accesses);
        wave_synchronize(&m->builder, OP_FENCE, g_quark_from_string(policy->str));
    }
    // A class keeps a load whose value is not used, and which may still fault.
    return (WaveAccess){PLANE_DATA,    bytes,           .alias_class = 1,
                        pointer.space, pointer.is_flat, .region = flags};
}

static Reg some_function_of(Machine *m, Reg value) {
    return wave_emit(&m->builder, OP_APPROXIMATE, width_of(m, value), LICENCE_HARDWARE, value,
                     constant(m, 1, 1), 0);
}

Pointer abstract_buffer(Machine *m, Pointer pointer, const BufferAccess *access, Reg is_open) {
    Reg fixed = constant(m, 32, access->immediate << 1 | (access->index != 0));
    Reg terms = join_halves(m, join_halves(m, access->offset, access->wave_offset),
                            join_halves(m, access->index ? access->index : fixed, fixed));
    Reg all = binary(m, OP_XOR, some_function_of(m, terms), access->descriptor);
    pointer.address =
        choose(m, is_open, field(m, some_function_of(m, all), 0, 64), pointer.address);
    pointer.in_range = either(m, pointer.in_range, is_open);
    return pointer;
}

Reg abstract_load(Machine *m, Pointer pointer, Reg when, unsigned bytes) {
    return wave_load(&m->builder, access_of(m, pointer, bytes),
                     constant(m, OBJECT_WIDTH, OBJECT_NONE), widen(m, pointer.address, 64), when);
}

void abstract_store(Machine *m, Pointer pointer, Reg when, Reg value) {
    wave_store(&m->builder, access_of(m, pointer, width_of(m, value) / 8),
               constant(m, OBJECT_WIDTH, OBJECT_NONE), widen(m, pointer.address, 64), when, value);
}
