// Blocks, PHIs, branches, calls and returns. The wave follows the CFG as one, so an SGPR's PHI
// takes the value of the edge that the wave came by. PHIs and the SI_IF family mean what
// phi-node-elimination and si-lower-control-flow make of them.
#include "core/gcn/mir/translator.h"
#include "core/gcn/read/mir_syntax.h"

#include <string.h>

enum { RETURN_ADDRESS = 30 };

static bool is_named(const Translator *t, const char *opcodes) {
    return opcode_name_matches(opcodes, t->at->opcode);
}

static void move_to(Translator *t, const MirInstruction *instruction) {
    const char *line = *instruction->source + strspn(*instruction->source, " \t");
    const char *accesses = strstr(line, " :: (");
    t->at = instruction;
    t->place = (Instruction){.line = instruction->line};
    t->place.text = g_string_chunk_insert_len(t->out->strings, line,
                                              accesses ? accesses - line : (gssize)strlen(line));
    g_autofree char *operands = mir_memory_operands(line);
    if (operands)
        t->place.accesses = g_string_chunk_insert(t->out->strings, operands);
}

// PHIs

// Each predecessor fills it for its active lanes.
static Operand phi_place(Translator *t, const MirInstruction *phi) {
    Operand *place = pointer_map_get(&t->phi_places, phi);
    if (!place) {
        const MirRegister *result = phi->operands.at[0].reg;
        Operand whole = virtual_register(t, result)->whole;
        g_ptr_array_add(t->owned, place = g_new(Operand, 1));
        // The legalizer gives a class to a condition whose PHI has yet to merge lanes.
        bool is_condition = whole.is_mask && g_str_equal(phi->opcode, "G_PHI") &&
                            !header_flag(t->header, "regBankSelected");
        *place = is_condition || pointer_map_get(&t->divergent, result)
                     ? fresh_register(t, false, whole.is_mask ? 1 : whole.bits)
                     : fresh_like(t, whole);
        pointer_map_set(&t->phi_places, phi, place);
    }
    return *place;
}

static bool steers(Translator *t, const MirInstruction *instruction) {
    return opcode_name_matches("amdgcn.if amdgcn.else amdgcn.loop", intrinsic_name(t, instruction));
}

static bool is_terminator(const MirInstruction *instruction) {
    return opcode_name_matches(
        "S_BRANCH S_CBRANCH_* *_term SI_IF SI_ELSE SI_LOOP SI_WATERFALL_LOOP "
        "SI_BR_UNDEF G_BR G_BRCOND",
        instruction->opcode);
}

// GlobalISel's intrinsics for control flow act where their branch is, and so does its condition.
static bool is_postponed(Translator *t, const MirInstruction *instruction) {
    const MirOperand *first = explicit_use(instruction, 0);
    return steers(t, instruction) ||
           (g_str_equal(instruction->opcode, "G_XOR") && first && first->reg &&
            first->reg->definition && steers(t, first->reg->definition));
}

static const MirInstruction *late_definition(Translator *t, const MirOperand *source) {
    const MirInstruction *definition = source->reg->definition;
    return definition && definition->block == t->block &&
                   (is_terminator(definition) || is_postponed(t, definition))
               ? definition
               : NULL;
}

// Those that `definition` gives, which ends the block; or with NULL all others.
static void fill_phis(Translator *t, const MirInstruction *definition) {
    const MirInstruction *at = t->at;
    Instruction place = t->place;
    const IndexVec *successors = &t->mir->graph->successors[t->block];
    VEC_EACH (next, *successors)
        VEC_EACH (it, t->mir->blocks.at[*next].instructions) {
            const MirOperand *operands = (*it)->operands.at;
            for (unsigned i = 1; mir_is_phi(*it) && i + 1 < (*it)->operands.count; i += 2) {
                if (operands[i + 1].block != t->block || !operands[i].reg ||
                    late_definition(t, &operands[i]) != definition)
                    continue;
                move_to(t, *it);
                emit_copy(t, phi_place(t, *it), read_operand(t, &operands[i]));
            }
        }
    t->at = at;
    t->place = place;
}

// What follows from the instruction's values. One that branches calls this before it does.
static void settle_instruction(Translator *t) {
    if (t->has_settled)
        return;
    t->has_settled = true;
    if (is_terminator(t->at) || is_postponed(t, t->at))
        fill_phis(t, t->at);
    liveness_spoil(t);
}

// Structured control flow

// The mask that SI_END_CF or SI_ELSE adds to exec, or NULL.
static const MirOperand *restored_mask(Translator *t, const MirInstruction *instruction) {
    if (opcode_name_matches("SI_END_CF SI_ELSE", instruction->opcode))
        return explicit_use(instruction, 0);
    return opcode_name_matches("amdgcn.end.cf amdgcn.else", intrinsic_name(t, instruction))
               ? explicit_use(instruction, 1)
               : NULL;
}

static bool is_else(Translator *t, const MirInstruction *instruction) {
    return g_str_equal(instruction->opcode, "SI_ELSE") ||
           g_str_equal(intrinsic_name(t, instruction), "amdgcn.else");
}

// The last instruction before `restorer` in its block that defines its mask, or NULL.
static const MirInstruction *awaited_by(Translator *t, const MirInstruction *restorer) {
    const MirOperand *mask = restored_mask(t, restorer);
    const MirInstruction *awaited = NULL;
    Operand wanted, named;
    if (!named_register(t, mask, &wanted))
        return NULL;
    for (MirInstruction **it = t->mir->blocks.at[t->block].instructions.at; *it != restorer; it++)
        VEC_EACH (operand, (*it)->operands)
            if (operand->is_definition && named_register(t, operand, &named) &&
                registers_overlap(named, wanted))
                awaited = *it;
    return awaited;
}

// GlobalISel may type a mask of 32 lanes as s64.
static Operand wave_mask(Translator *t, Operand mask) {
    if (mask.bits == 1)
        return in_mask(t, mask);
    return mask.kind == OPERAND_REGISTER && mask.bits > t->wave_size
               ? field_of(t, mask, 0, t->wave_size)
               : mask;
}

static void read_phis(Translator *t, const MirInstruction *only) {
    VEC_EACH (it, t->mir->blocks.at[t->block].instructions)
        if (mir_is_phi(*it) && (!only || *it == only)) {
            move_to(t, *it);
            emit_copy(t, read_operand(t, (*it)->operands.at), phi_place(t, *it));
        }
}

// Lanes come back at the top of the block. If the block makes their mask, llc splits it at the
// SI_END_CF; the others act once the mask is there. `done` is the instruction that was just
// translated, or NULL at the top. Tells whether any did.
static bool restore_lanes(Translator *t, const MirInstruction *done) {
    bool has_restored = false;
    VEC_EACH (it, t->restorers) {
        const MirInstruction *awaited = awaited_by(t, *it);
        if (awaited && g_str_equal((*it)->opcode, "SI_END_CF"))
            awaited = *it;
        if (awaited && mir_is_phi(awaited) ? done != NULL : awaited != done)
            continue;
        if (awaited && !done)
            read_phis(t, awaited);
        move_to(t, *it);
        Operand mask = wave_mask(t, read_operand(t, restored_mask(t, *it)));
        if (is_else(t, *it))
            SPELL(t, "s_or_saveexec_bW $0, $1", t->then_lanes = fresh_mask(t), mask);
        else
            SPELL(t, "s_or_bW exec, exec, $0", mask);
        has_restored = true;
    }
    return has_restored;
}

// A condition that depends on an SGPR which stands for a VGPR has only each lane's own bit right.
static Operand condition_at(Translator *t, unsigned index) {
    Operand condition = wave_mask(t, use_at(t, index));
    if (!t->divergent.count || condition.kind != OPERAND_REGISTER)
        return condition;
    Operand own = fresh_mask(t);
    condition.is_mask = true;
    condition.bits = 1;
    PSEUDO(t, "move", own, condition);
    return own;
}

static void begin_if(Translator *t, Operand saved, Operand condition) {
    Operand taken = fresh_mask(t);
    SPELL(t, "s_and_bW $0, exec, $1", taken, condition);
    SPELL(t, "s_xor_bW $0, $1, exec", wave_mask(t, saved), taken);
    SPELL(t, "s_mov_bW exec, $0", taken);
}

static void begin_else(Translator *t, Operand saved) {
    SPELL(t, "s_and_bW $0, exec, $1", wave_mask(t, saved), t->then_lanes);
    SPELL(t, "s_xor_bW exec, exec, $0", wave_mask(t, saved));
}

static void add_break(Translator *t, Operand broken, Operand condition, Operand before) {
    Operand leaving = fresh_mask(t);
    SPELL(t, "s_and_bW $0, exec, $1", leaving, condition);
    SPELL(t, "s_or_bW $0, $1, $2", wave_mask(t, broken), leaving, wave_mask(t, before));
}

static void branch(Translator *t, const char *name) {
    settle_instruction(t);
    VEC_EACH (operand, t->at->operands)
        if (operand->block != NO_NODE) {
            emit_jump(t, name, operand->block);
            return;
        }
    reject(t, "a branch to no block");
}

static bool translate_structure(Translator *t) {
    if (!is_named(t, "SI_IF SI_ELSE SI_IF_BREAK SI_LOOP SI_END_CF"))
        return false;
    read_operands(t);
    if (is_named(t, "SI_IF"))
        begin_if(t, def_at(t, 0), condition_at(t, 0));
    else if (is_named(t, "SI_ELSE"))
        begin_else(t, def_at(t, 0));
    else if (is_named(t, "SI_IF_BREAK"))
        add_break(t, def_at(t, 0), condition_at(t, 0), use_at(t, 1));
    else if (is_named(t, "SI_LOOP"))
        SPELL(t, "s_andn2_bW exec, exec, $0", wave_mask(t, use_at(t, 0)));
    if (is_terminator(t->at))
        branch(t, is_named(t, "SI_LOOP") ? "s_cbranch_execnz" : "s_cbranch_execz");
    return true;
}

static bool translate_structure_intrinsic(Translator *t) {
    const char *name = intrinsic_name(t, t->at);
    if (!steers(t, t->at) && !opcode_name_matches("amdgcn.if.break amdgcn.end.cf", name))
        return false;
    read_operands(t);
    bool is_loop = g_str_equal(name, "amdgcn.loop");
    if (g_str_equal(name, "amdgcn.if"))
        begin_if(t, def_at(t, 1), condition_at(t, 1));
    else if (g_str_equal(name, "amdgcn.else"))
        begin_else(t, def_at(t, 1));
    else if (g_str_equal(name, "amdgcn.if.break"))
        add_break(t, def_at(t, 0), condition_at(t, 1), use_at(t, 2));
    else if (is_loop)
        SPELL(t, "s_andn2_bW exec, exec, $0", wave_mask(t, use_at(t, 1)));
    if (steers(t, t->at)) {
        Operand is_empty = is_loop ? def_at(t, 0) : fresh_register(t, true, 1);
        PSEUDO(t, "eq", is_empty, fixed_register(LOCATION_EXEC, t->wave_size / 32),
               literal(0, t->wave_size));
        if (!is_loop)
            PSEUDO(t, "not", def_at(t, 0), is_empty);
    }
    return true;
}

// Branches, calls and returns

static void branch_on_value(Translator *t) {
    Operand condition = read_operand(t, t->at->operands.at);
    if (condition.is_mask || is_vector_register(condition)) {
        SPELL(t, "s_and_bW null, exec, $0", in_mask(t, field_of(t, condition, 0, 1)));
    } else {
        Operand bit = fresh_register(t, true, 32);
        PSEUDO(t, "zext", bit, field_of(t, condition, 0, 1));
        PSEUDO(t, "uniform", bit);
        SPELL(t, "s_cmp_lg_u32 $0, 0", bit);
    }
    branch(t, "s_cbranch_scc1");
}

// What a flag spoils is what the branch tests, so each way out spoils it after the test.
static void branch_and_spoil(Translator *t, const char *name) {
    emit_jump(t, name, NO_NODE);
    VEC_LAST(t->jumps).ahead = 2;
    uint32_t bypass = t->jumps.count;
    emit_jump(t, "s_branch", NO_NODE);
    branch(t, "s_branch");
    t->jumps.at[bypass].ahead = t->out->instructions.count - t->jumps.at[bypass].instruction;
    liveness_spoil(t);
}

static void translate_branch(Translator *t) {
    const char *name = assembly_name(t, t->at->opcode);
    bool on_scc = strstr(name, "_scc"), on_vcc = strstr(name, "_vcc");
    Operand tested =
        on_scc ? fixed_register(LOCATION_SCC, 1) : fixed_register(LOCATION_VCC, t->wave_size / 32);
    VEC_EACH (operand, t->at->operands)
        if ((on_scc || on_vcc) && operand->is_undef)
            emit_undefined(t, tested);
    if ((on_scc || on_vcc) && t->divergent.count)
        PSEUDO(t, "uniform", tested);
    if ((on_scc || on_vcc) && liveness_spoils(t))
        branch_and_spoil(t, name);
    else
        branch(t, name);
}

// MIR has no addresses yet, so only the block's successor says where it leads.
static void branch_far(Translator *t) {
    emit_pseudo(t, "far", NULL, 0);
    emit_jump(t, "s_branch", t->mir->graph->successors[t->block].at[0]);
}

static void translate_call(Translator *t, bool is_tail) {
    read_operands(t);
    Operand target = fresh_register(t, true, 64);
    emit_copy(t, target, use_at(t, 0));
    if (t->divergent.count || t->is_generic)
        PSEUDO(t, "uniform", target);
    if (is_tail && t->uses.count > 2 && integer_at(t, 2))
        reject(t, "a tail call that moves the stack pointer");
    if (is_tail)
        frame_close(t);
    if (t->uses.count > 1 && use_at(t, 1).kind == OPERAND_SYMBOL) {
        const char *callee = use_at(t, 1).text;
        VEC_PUSH(t->calls, (CallSite){t->out->instructions.count, callee + (*callee == '\1')});
    }
    if (is_tail)
        SPELL(t, "s_setpc_b64 $0", target);
    else
        SPELL(t, "s_swappc_b64 $0, $1",
              t->defs.count ? def_at(t, 0) : fixed_register(RETURN_ADDRESS, 2), target);
}

// With no IR to say what a function gives, it is the registers that its end reads.
static void return_bare(Translator *t) {
    Operand results = fresh_register(t, false, 32 * BARE_RESULTS), named;
    unsigned low = 0;
    VEC_EACH (operand, t->at->operands) {
        // postrapseudos spells out the return address of an SI_RETURN.
        bool is_address = is_named(t, "S_SETPC_*") && operand->is_undef && !is_implicit(operand);
        if (operand->is_definition || is_address || !named_register(t, operand, &named))
            continue;
        named = read_operand(t, operand);
        for (unsigned bit = 0; bit < 32 * named.count; bit += 32, low += 32)
            PSEUDO(t, "zext", field_of(t, results, low, 32),
                   named.bits < 32 ? named : field_of(t, named, bit, 32));
    }
    if (low < results.bits)
        emit_copy(t, field_of(t, results, low, results.bits - low), literal(0, 32));
    // Inactive lanes give nothing, but a caller would notice which they are.
    for (unsigned i = 0; i < BARE_RESULTS; i++)
        PSEUDO(t, "blend", fixed_register(LOCATION_VGPR + i, 1), field_of(t, results, 32 * i, 32),
               literal(is_named(t, "S_ENDPGM") ? 0 : -1, 32));
    // So that a proof tells the end of the wave from a return.
    emit_pseudo(t, "fence", NULL, 0);
    VEC_LAST(t->out->instructions).arguments = is_named(t, "S_ENDPGM") ? "end" : "return";
    emit_jump(t, "s_branch", NO_NODE);
}

static void translate_return(Translator *t) {
    if (t->out->is_bare) {
        return_bare(t);
    } else if (is_named(t, "SI_RETURN_TO_EPILOG")) {
        emit_jump(t, "s_branch", NO_NODE);
    } else if (is_named(t, "S_ENDPGM")) {
        begin_real(t, "s_endpgm", 0);
    } else {
        // llc marks the return address `undef`, to spare itself its liveness.
        Operand address = fixed_register(RETURN_ADDRESS, 2);
        if (explicit_use(t->at, 0) && named_register(t, explicit_use(t->at, 0), &address) &&
            location_is_virtual(address.location)) {
            emit_copy(t, fixed_register(RETURN_ADDRESS, 2), address);
            address = fixed_register(RETURN_ADDRESS, 2);
        }
        frame_close(t);
        SPELL(t, "s_setpc_b64 $0", address);
    }
}

static bool translate_control(Translator *t) {
    if (translate_structure(t) || translate_structure_intrinsic(t))
        return true;
    if (is_named(t, "S_BRANCH S_CBRANCH_*"))
        translate_branch(t);
    else if (is_named(t, "G_BR SI_WATERFALL_LOOP"))
        branch(t, is_named(t, "G_BR") ? "s_branch" : "s_cbranch_execnz");
    else if (is_named(t, "G_BRCOND") && t->at->operands.count)
        branch_on_value(t);
    else if (is_named(t, "SI_CALL SI_CALL_ISEL G_SI_CALL SI_TCRETURN SI_TCRETURN_GFX"))
        translate_call(t, is_named(t, "SI_TC*"));
    else if (is_named(t, "SI_RETURN SI_RETURN_TO_EPILOG S_SETPC_B64_return* S_ENDPGM"))
        translate_return(t);
    else if (is_named(t, "S_SETPC_B64") && t->mir->graph->successors[t->block].count == 1)
        branch_far(t);
    else if (is_named(t, "G_TRAP ENDPGM_TRAP SIMULATED_TRAP"))
        begin_real(t, "s_trap", 0);
    else if (is_named(t, "SI_BR_UNDEF")) {
        emit_undefined(t, fixed_register(LOCATION_SCC, 1));
        branch(t, "s_cbranch_scc1");
    } else
        return false;
    return true;
}

// Blocks

// A dword of SCC or VCC, and where its value waits meanwhile.
typedef struct {
    Operand condition, kept;
} Hidden;

typedef VEC(Hidden) HiddenVec;

// An opcode reads SCC and VCC by their names, so for an implicit `undef` they must hold garbage.
static HiddenVec hide_conditions(Translator *t) {
    HiddenVec hidden = {0};
    Operand named;
    VEC_EACH (operand, t->at->operands) {
        if (!operand->is_undef || operand->is_definition || !is_implicit(operand) ||
            is_terminator(t->at) || !named_register(t, operand, &named) ||
            !is_condition_register(named) || has_stale_undef(t, named))
            continue;
        for (unsigned i = 0; i < named.count; i++) {
            Hidden one = {fixed_register(named.location + i, 1), fresh_register(t, true, 32)};
            if (reads_register(t, one.condition))
                continue;
            SPELL(t, named.location == LOCATION_SCC ? "s_cselect_b32 $0, 1, 0" : "s_mov_b32 $0, $1",
                  one.kept, one.condition);
            emit_undefined(t, one.condition);
            if (!writes_register(t, one.condition))
                VEC_PUSH(hidden, one);
        }
    }
    return hidden;
}

static void restore_conditions(Translator *t, HiddenVec *hidden) {
    for (uint32_t i = hidden->count; i--;) {
        Hidden one = hidden->at[i];
        SPELL(t, one.condition.location == LOCATION_SCC ? "s_cmp_lg_u32 $1, 0" : "s_mov_b32 $0, $1",
              one.condition, one.kept);
    }
    VEC_FREE(*hidden);
}

// LLVM's tests write `S_NOP 0, implicit-def %0` for a value that nothing is known of.
static void forget_pretended_results(Translator *t) {
    Operand named;
    VEC_EACH (operand, t->at->operands)
        if (operand->is_definition && named_register(t, operand, &named) &&
            !reads_register(t, named))
            liveness_forget(t, named);
}

static void translate_instruction(Translator *t, const MirInstruction *instruction) {
    move_to(t, instruction);
    t->has_settled = false;
    Operand exec = fixed_register(LOCATION_EXEC, t->wave_size / 32), active = {0};
    if (runs_in_all_lanes(t)) {
        emit_copy(t, active = fresh_like(t, exec), exec);
        emit_copy(t, exec, literal(-1, 32));
    }
    HiddenVec hidden = hide_conditions(t);
    uint32_t emitted = t->out->instructions.count;
    if (!translate_pseudo(t) && !translate_control(t) && !translate_vector(t) &&
        !translate_frame(t) && !translate_generic(t) && !translate_memory(t) &&
        !translate_scalar(t))
        reject(t, "an opcode with no model");
    if (emitted == t->out->instructions.count && mir_promised_flags(t->place.text))
        emit_pseudo(t, "nothing", NULL, 0);
    restore_conditions(t, &hidden);
    if (is_named(t, "S_NOP V_NOP*"))
        forget_pretended_results(t);
    if (active.count)
        emit_copy(t, exec, active);
    settle_instruction(t);
}

static void begin_block(Translator *t, const MirBlock *block) {
    t->at = NULL;
    t->place = (Instruction){.text = g_string_chunk_insert(t->out->strings, block->name + 1),
                             .line = block->line};
    emit_pseudo(t, "nothing", NULL, 0);
    liveness_spoil_entry(t);
    t->restorers.count = 0;
    VEC_EACH (it, block->instructions)
        if (restored_mask(t, *it))
            VEC_PUSH(t->restorers, *it);
    restore_lanes(t, NULL);
    read_phis(t, NULL);
}

static void end_values(Translator *t, const MirBlock *block) {
    fill_phis(t, NULL);
    VEC_EACH (it, block->instructions)
        if (is_postponed(t, *it))
            translate_instruction(t, *it);
}

// si-late-branch-lowering turns a shader's returns into branches to an empty last block.
static bool is_way_to_epilog(const Translator *t, const MirBlock *block) {
    return t->block + 1 == t->mir->blocks.count && !block->instructions.count &&
           header_flag(t->header, "isEntryFunction") && !header_flag(t->header, "returnsVoid");
}

static void translate_block(Translator *t, const MirBlock *block) {
    bool has_ended = false;
    begin_block(t, block);
    VEC_EACH (it, block->instructions) {
        if (t->error || mir_is_phi(*it) || is_postponed(t, *it))
            continue;
        if (is_terminator(*it) && !has_ended)
            end_values(t, block);
        has_ended |= is_terminator(*it);
        translate_instruction(t, *it);
        if (restore_lanes(t, *it))
            read_phis(t, NULL);
    }
    if (!has_ended)
        end_values(t, block);
    if (t->mir->graph->successors[t->block].count ||
        VEC_LAST(t->out->instructions).opcode->traits & NEVER_FALLS)
        return;
    if (is_way_to_epilog(t, block))
        emit_jump(t, "s_branch", NO_NODE);
    else
        begin_real(t, "s_trap", 0);
}

void translate_blocks(Translator *t, IndexVec *starts) {
    for (t->block = 0; t->block < t->mir->blocks.count && !t->error; t->block++) {
        VEC_PUSH(*starts, t->out->instructions.count);
        translate_block(t, &t->mir->blocks.at[t->block]);
    }
}
