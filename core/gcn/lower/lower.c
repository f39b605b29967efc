// Lowers a function block by block, starting again whenever an optimistic guess proves wrong.
#include "core/gcn/lower/lower.h"

#include "core/gcn/lower/abstract.h"
#include "core/gcn/lower/boundary.h"
#include "core/gcn/lower/emit.h"
#include "core/gcn/lower/masks.h"
#include "core/gcn/lower/operands.h"
#include "core/gcn/lower/resources.h"
#include "core/gcn/lower/state.h"
#include "core/gcn/lower/symbols.h"
#include "core/support/error.h"

#include <string.h>

// s_set_gpr_idx_on acts on the vector unit alone. It has a model for whole registers that are plain
// operands, in their written order.
static bool can_be_indexed(const Instruction *instruction, const Row *row) {
    if (row->form != form_vector)
        return !g_str_has_prefix(row->names, "v_") || g_str_equal(row->names, "v_mir_undefined");
    for (size_t i = 0; i < G_N_ELEMENTS(row->types); i++)
        if (row->types[i] != NO_TYPE && row->types[i] != FLAG && type_width(row->types[i]) != 32)
            return false;
    return instruction->encoding == ENCODING_PLAIN && !(row->flags & (REVERSED | ACCUMULATES)) &&
           !strstr(row->names, "mk_");
}

// An opcode that the assembler does not know may be a newer LLVM's, or need a feature that llc was
// given. Operands that it refuses have no encoding, so no GPU can run them as they are written.
static void heed_refusal(Machine *m, const char *refusal) {
    // llc prints a wider tuple than the format needs. Only its first register is encoded.
    if (g_str_has_prefix(refusal, "wrong register tuple size for"))
        return;
    if (g_str_has_prefix(refusal, "invalid instruction") ||
        strstr(refusal, "not supported on this GPU") || strstr(refusal, "requires a GPU feature"))
        gcn_unsupported(m, "what LLVM cannot assemble (%s)", refusal);
    fault_if(m, constant(m, 1, 1), "an instruction that cannot be encoded (%s)", refusal);
    wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_PROOF, "an instruction cannot be encoded");
}

static bool takes_encoding(const Machine *m) {
    const Instruction *instruction = m->instruction;
    if (instruction->issues_with_next || m->issue->pending.value)
        return m->row->form == form_vector;
    return instruction->encoding == ENCODING_PLAIN || m->row->form == form_vector ||
           m->row->form == form_pack || instruction->opcode->traits & COMPARES;
}

// LLVM's MADIntraFwdBug: the result of a 64-bit multiply-add must not overlap a source.
static void check_forwarding(Machine *m) {
    const Instruction *instruction = m->instruction;
    if (!(m->features & HAS_MAD_FORWARDING_BUG) || m->row->types[3] != m->row->types[0] ||
        type_width(m->row->types[0]) != 64 || !(m->row->flags & CARRY_OUT))
        return;
    Location result = instruction->operands[0].location;
    for (unsigned i = instruction->output_count; i < instruction->operand_count; i++) {
        const Operand *source = &instruction->operands[i];
        if (source->kind == OPERAND_REGISTER && source->location < result + 2 &&
            result < source->location + source->count)
            wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_PROOF,
                            "this processor mishandles a product that overwrites its source");
    }
}

static void lower_instruction(Machine *m, const Instruction *instruction) {
    const Row *row = m->row = table_find(instruction->opcode, m->features);
    begin_instruction(m, instruction);
    wave_count_instruction(&m->builder, is_scalar_unit(instruction) ? 0 : exec_mask(m));
    if (instruction->refusal)
        heed_refusal(m, instruction->refusal);
    if (row->flags & UNSETTLED && !is_shared_with_source(m, row))
        wave_add_caveat(&m->builder, CAVEAT_HARDWARE, NO_VERDICT,
                        "the result of an instruction is not documented to the bit");
    check_register_limits(m);
    if (m->options->for_pair_proof)
        abstract_begin_instruction(m);
    if (row->form == form_scalar && row->flags & CARRY_OUT && row->types[3] == FLAG)
        check_address_carry(m);
    check_forwarding(m);
    if (!takes_encoding(m))
        gcn_unsupported(m, "this encoding");
    else if (m->issue->gpr_index_operands && !can_be_indexed(instruction, row))
        gcn_unsupported(m, "register indexing");
    else
        row->form(m);
    abstract_end_instruction(m);
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        if (!(m->issue->used_modifiers >> i & 1))
            gcn_unsupported(m, "modifier %s", instruction->modifiers[i].name);
}

// A shader's epilog is linked on after its code.
static void lower_past_end(Machine *m) {
    Convention convention = m->signature->convention;
    begin_instruction(m, NULL);
    if (convention != CONVENTION_SHADER && convention != CONVENTION_PIXEL)
        fault_if(m, constant(m, 1, 1), "running past the end of the code");
    else if (m->code->has_open_callee)
        unsure_if(m, constant(m, 1, 1), "running past the end of a shader or of its callee");
    else
        gcn_return(m);
}

static bool is_stopped(const Machine *m) {
    return m->error || m->must_restart;
}

static void lower_block(Machine *m, uint32_t node) {
    const MachineFunction *function = m->code;
    const CodeBlock *block = &function->blocks.at[node];
    state_enter(m, node);
    if (m->options->for_pair_proof)
        abstract_begin_block(m);
    if (node + 1 == function->blocks.count) {
        lower_past_end(m);
        return;
    }
    if (block->exit == LEAVES_BY_TEST) {
        begin_instruction(m, &function->instructions.at[block->first]);
        m->row = table_find(m->instruction->opcode, m->features);
        test_jump_target(m);
        return;
    }
    uint32_t traits = 0;
    for (uint32_t i = block->first; i < block->end && !is_stopped(m); i++) {
        lower_instruction(m, &function->instructions.at[i]);
        traits = m->instruction->opcode->traits;
    }
    if (m->issue->gpr_index_operands && !is_stopped(m))
        gcn_unsupported(m, "register indexing that lasts beyond its block");
    if (!(traits & (BRANCHES | NEVER_FALLS)) && !is_stopped(m))
        wave_jump(&m->builder, wave_block_of(m, function->graph->successors[node].at[0]));
}

// Whether the address of the kernel's arguments is still in use after all loads at constant
// offsets were resolved.
static bool kernarg_escapes(const WaveProgram *program) {
    VEC_EACH (block, program->blocks)
        VEC_EACH (inst, block->insts)
            for (unsigned i = 0; i < G_N_ELEMENTS(inst->in) && inst->op != OP_NAMED; i++) {
                const WaveRegister *operand = &program->registers.at[inst->in[i]];
                if (operand->constant &&
                    (operand->value == KERNARG_HIGH || operand->value >> 32 == KERNARG_HIGH))
                    return true;
            }
    return false;
}

// NULL after a failure, or if the plan has changed.
static WaveProgram *attempt(Machine *m) {
    m->builder = wave_begin(m->interface, m->code->name, m->wave_size);
    m->builder.program->is_machine_code = true;
    m->builder.program->is_kernel_code = m->signature->convention == CONVENTION_KERNEL;
    machine_begin(m);
    begin_instruction(m, NULL);
    begin_results(m);
    gcn_enter(m);
    VEC_EACH (node, m->code->order)
        if (!is_stopped(m))
            lower_block(m, *node);
    if (!is_stopped(m)) {
        check_callee_saved(m);
        state_finish(m);
    }
    if (is_stopped(m)) {
        wave_abandon(&m->builder);
        return NULL;
    }
    WaveProgram *program = wave_finish(&m->builder);
    if (m->signature->convention == CONVENTION_KERNEL && !m->plan->kernarg_in_memory &&
        kernarg_escapes(program)) {
        m->plan->kernarg_in_memory = true;
        g_clear_pointer(&program, wave_program_free);
    }
    return program;
}

// Names the first use of each opcode that has no meaning and can be reached.
static bool has_all_meanings(const MachineFunction *code, GError **error) {
    enum { MOST_NAMED = 20 };
    g_autoptr(GString) missing = NULL;
    g_autoptr(GPtrArray) opcodes = NULL;
    VEC_EACH (block, code->blocks)
        for (uint32_t i = block->first; block_is_reachable(block) && i < block->end; i++) {
            const Instruction *instruction = &code->instructions.at[i];
            if (table_find(instruction->opcode, code->features) ||
                (opcodes && g_ptr_array_find(opcodes, instruction->opcode, NULL)))
                continue;
            missing = missing ? missing : g_string_new(NULL);
            opcodes = opcodes ? opcodes : g_ptr_array_new();
            g_ptr_array_add(opcodes, (Opcode *)instruction->opcode);
            if (opcodes->len <= MOST_NAMED)
                g_string_append_printf(missing, "%sinstruction %.200s at line %u",
                                       missing->len ? "; " : "", instruction->text,
                                       instruction->line);
        }
    return !missing || fail_with(error, ERROR_UNSUPPORTED, "%s%s", missing->str,
                                 opcodes->len > MOST_NAMED ? "; and more" : "");
}

WaveProgram *gcn_lower(WaveInterface *interface, const GcnFunction *function,
                       const GcnOptions *options, GError **error) {
    Plan plan = {0};
    WaveProgram *program = NULL;
    for (bool failed = !has_all_meanings(function->code, error); !program && !failed;) {
        Machine m = {.interface = interface,
                     .function = function,
                     .options = options,
                     .code = function->code,
                     .signature = &function->signature,
                     .settings = gcn_settings(function),
                     .has_source = function->has_source,
                     .features = function->code->features,
                     .wave_size = options->launch.wave_size,
                     .plan = &plan};
        if (options->trace)
            gcn_trace_clear(options->trace);
        program = attempt(&m);
        if ((failed = m.error))
            g_propagate_error(error, m.error);
        machine_clear(&m);
    }
    VEC_FREE(plan.broken_assumptions);
    return program;
}
