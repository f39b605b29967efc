#include "core/gcn/lower/abstract.h"

#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/read/mir_syntax.h"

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

static Reg some_function_of(Machine *m, Reg value) {
    return wave_emit(&m->builder, OP_APPROXIMATE, width_of(m, value), LICENCE_HARDWARE, value,
                     constant(m, 1, 1), 0);
}

// Operands may be commuted, so their order does not count.
static Reg add_to_digest(Machine *m, Reg digest, Reg operand) {
    Reg whole = widen(m, operand, MAX(width_of(m, operand), 32));
    return binary(m, OP_ADD, digest, field(m, some_function_of(m, whole), 0, 32));
}

// A sum and a difference can be one value, yet overflow apart.
static Reg digest_of_opcode(Machine *m) {
    enum { STEM = 3 };
    g_autofree char *stem = g_strndup(m->instruction->opcode->name + strlen("v_"), STEM);
    return some_function_of(
        m, constant(m, 32, type_is_float(m->row->types[1]) ? 0 : g_str_hash(stem)));
}

static Reg digest_of_operands(Machine *m) {
    Reg digest = digest_of_opcode(m);
    for (unsigned i = m->instruction->output_count; i < m->instruction->operand_count; i++) {
        const Operand *operand = operand_at(m, i);
        if (operand->kind == OPERAND_INTEGER)
            digest = add_to_digest(m, digest, constant(m, 32, (uint32_t)operand->integer));
        for (unsigned j = 0; operand->kind == OPERAND_REGISTER && j < operand->count; j++)
            digest = add_to_digest(m, digest, read_registers(m, operand->location + j, 1));
    }
    return digest;
}

static Reg marked(Machine *m, Reg value, Reg digest) {
    return wave_emit(&m->builder, OP_NAMED, width_of(m, value), m->issue->flags, value,
                     is_zero(m, digest), 0);
}

Reg abstract_flags(Machine *m, AluOperation *o, Reg result) {
    if (!m->issue->flags)
        return result;
    Reg digest = digest_of_opcode(m);
    for (unsigned i = 0; i < G_N_ELEMENTS(o->in) && o->in[i]; i++)
        digest = add_to_digest(m, digest, o->in[i]);
    m->issue->digest = 0;
    if (o->carry)
        o->carry = marked(m, o->carry, digest);
    return marked(m, result, digest);
}

// What has a form of its own is marked in its registers.
void abstract_end_instruction(Machine *m) {
    if (!m->issue->digest || m->error)
        return;
    if (!m->instruction->output_count)
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_PROOF,
                        "an instruction with no result has a flag");
    for (unsigned i = 0; i < m->instruction->output_count; i++) {
        const Operand *output = operand_at(m, i);
        for (unsigned j = 0; output->kind == OPERAND_REGISTER && j < output->count; j++)
            write_registers(
                m, output->location + j,
                marked(m, read_registers(m, output->location + j, 1), m->issue->digest));
    }
}

void abstract_begin_instruction(Machine *m) {
    static const char ordering[] = "s_mir_fence s_wait* buffer_inv* buffer_wb* buffer_gl?_inv "
                                   "global_inv global_wb* s_dcache_* s_gl1_inv s_icache_inv "
                                   "s_sendmsg* s_mem*time s_sleep* s_wakeup s_ttracedata* "
                                   "!s_waitcnt_depctr !s_wait_alu";
    m->issue->flags = mir_promised_flags(m->instruction->text);
    m->issue->digest = m->issue->flags ? digest_of_operands(m) : 0;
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

static Reg load_at(Machine *m, WaveAccess access, Reg address, Reg when) {
    return wave_load(&m->builder, access, constant(m, OBJECT_WIDTH, OBJECT_NONE),
                     widen(m, address, 64), when);
}

static void claim(Machine *m, const char *kind, WaveAccess access, Reg address, Reg when) {
    if (!m->instruction || !m->instruction->accesses)
        return;
    g_autofree char *text = g_strconcat(kind, m->instruction->accesses, NULL);
    access.region |= (2 * g_quark_from_string(text) + 1) * GCN_ACCESS_CLAIM;
    load_at(m, access, address, when);
}

// Register allocation narrows loads of arguments, whose operands then say only what is plain.
static bool is_plainly_argument(Machine *m, Reg offset, unsigned bytes) {
    enum { SEGMENT_ALIGNMENT = 16 };
    const char *text = m->instruction ? m->instruction->accesses : NULL;
    if (!text || !strstr(text, ".kernarg.") || strchr(text, '!'))
        return false;
    const char *said = strstr(text, ", align ");
    uint64_t alignment = said ? g_ascii_strtoull(said + strlen(", align "), NULL, 10) : bytes;
    Bits low;
    return alignment && alignment <= SEGMENT_ALIGNMENT && is_constant(m, offset, &low) &&
           low % alignment == 0;
}

// The whole address would count as a use of the arguments' pointer.
void abstract_known_load(Machine *m, Pointer pointer, Reg when, unsigned bytes) {
    Reg offset = dword_of(m, pointer.address, 0);
    if (!is_plainly_argument(m, offset, bytes))
        claim(m, "known",
              (WaveAccess){PLANE_DATA, bytes, .alias_class = 1, .region = GCN_ACCESS_INVARIANT},
              offset, when);
}

Reg abstract_load(Machine *m, Pointer pointer, Reg when, unsigned bytes) {
    WaveAccess access = access_of(m, pointer, bytes);
    claim(m, "load", access, pointer.address, when);
    return load_at(m, access, pointer.address, when);
}

void abstract_store(Machine *m, Pointer pointer, Reg when, Reg value) {
    WaveAccess access = access_of(m, pointer, width_of(m, value) / 8);
    claim(m, "store", access, pointer.address, when);
    wave_store(&m->builder, access, constant(m, OBJECT_WIDTH, OBJECT_NONE),
               widen(m, pointer.address, 64), when, value);
}
