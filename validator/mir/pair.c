#include "validator/mir/pair.h"

#include "core/gcn/read/mir.h"
#include "core/support/error.h"
#include "validator/mir/obstacles.h"
#include "validator/mir/prove.h"
#include "validator/mir/stubs.h"

#include <string.h>

static const MirFunction *function_in(const MirModule *module, const char *name) {
    if (module)
        VEC_EACH (function, module->functions)
            if (g_str_equal((*function)->name + (*(*function)->name == '\1' && *name != '\1'),
                            name))
                return *function;
    return NULL;
}

static bool has_same_text(const MirModule *before, const MirModule *after, const char *name,
                          bool *calls) {
    const MirFunction *ours = function_in(before, name), *theirs = function_in(after, name);
    if (!ours || !theirs || !ours->blocks.count ||
        ours->end - ours->first != theirs->end - theirs->first)
        return false;
    for (uint32_t i = 0; i < ours->end - ours->first; i++) {
        const char *line = before->lines[ours->first + i];
        if (!g_str_equal(line, after->lines[theirs->first + i]))
            return false;
        *calls |= strstr(line, "SI_CALL") || strstr(line, "SI_TCRETURN");
    }
    return true;
}

static bool is_comment(const char *line) {
    return line[strspn(line, " ")] == ';';
}

static bool has_same_ir(const MirModule *before, const MirModule *after) {
    if (before->end_ir - before->first_ir != after->end_ir - after->first_ir)
        return false;
    for (uint32_t i = 0; i < before->end_ir - before->first_ir; i++) {
        const char *ours = before->lines[before->first_ir + i];
        const char *theirs = after->lines[after->first_ir + i];
        if (!g_str_equal(ours, theirs) && !(is_comment(ours) && is_comment(theirs)))
            return false;
    }
    return true;
}

bool mir_pair_is_comparable(const Assembly *before, const Assembly *after, GError **error) {
    const MirModule *ours = assembly_mir(before), *theirs = assembly_mir(after);
    if (!theirs)
        return true;
    if (ours->cpu && theirs->cpu && !g_str_equal(ours->cpu, theirs->cpu))
        return fail_with(error, ERROR_UNSUPPORTED, "MIR for two processors");
    return has_same_ir(ours, theirs) || mir_stubs_agree(before, after) ||
           fail_with(error, ERROR_UNSUPPORTED,
                     "MIR whose IR has other globals, signatures or attributes; check each file "
                     "against its own IR");
}

bool mir_pair_is_same(const Assembly *before, const Assembly *after, const char *function) {
    const MirModule *ours = assembly_mir(before), *theirs = assembly_mir(after);
    bool calls = false;
    if (!theirs || !has_same_ir(ours, theirs) || !has_same_text(ours, theirs, function, &calls))
        return false;
    VEC_EACH (other, ours->functions)
        if (calls && !has_same_text(ours, theirs, (*other)->name, &calls))
            return false;
    return true;
}

static bool has_any(const char *line, const char *const *words) {
    for (; *words; words++)
        if (strstr(line, *words))
            return true;
    return false;
}

// Its memory operands in order, and whether any says what it does not alias.
static GString *accesses_of(const MirFunction *function, bool *promises) {
    static const char *const words[] = {"!tbaa", "!alias.scope", "!noalias ", NULL};
    GString *order = g_string_new(NULL);
    VEC_EACH (block, function->blocks)
        VEC_EACH (it, block->instructions) {
            const char *accesses = strstr(*(*it)->source, " :: (");
            if (!accesses || strstr(accesses, "addrspace 4") ||
                g_str_equal((*it)->opcode, "BUNDLE") || strstr(accesses, "%stack."))
                continue;
            *promises |= has_any(accesses, words) || strstr(accesses, "invariant ");
            g_string_append_len(order, accesses, (gssize)strcspn(accesses, "!"));
        }
    return order;
}

// Selected instructions carry flags for integers too, but no pass reads those.
static bool is_licensed(const MirInstruction *instruction) {
    static const char *const floats[] = {" nnan ",     " ninf ", " nsz ",     " arcp ",
                                         " contract ", " afn ",  " reassoc ", NULL};
    static const char *const integers[] = {" nuw ",    " nsw ",      " exact ",    " disjoint ",
                                           " nneg ",   " samesign ", " inbounds ", " nusw ",
                                           " !range ", NULL};
    static const char partial[] =
        "G_SHL G_?SHR G_?DIV* G_?REM G_FPTO?I G_*_ZERO_UNDEF G_ASSERT_* G_?BFX "
        "G_*_VECTOR_ELT G_FDIV G_FSQRT G_FEXP* G_FLOG* G_FSIN G_FCOS G_FM??*";
    return has_any(*instruction->source, floats) ||
           (g_str_has_prefix(instruction->opcode, "G_") &&
            (has_any(*instruction->source, integers) ||
             opcode_name_matches(partial, instruction->opcode)));
}

// The encoding does not count.
static unsigned count_kind(const MirFunction *function, const char *opcode) {
    size_t length = 0;
    while (opcode[length] && !g_ascii_islower(opcode[length]))
        length++;
    unsigned count = 0;
    VEC_EACH (block, function->blocks)
        VEC_EACH (it, block->instructions)
            count += !strncmp((*it)->opcode, opcode, length);
    return count;
}

static bool copies_scc(const MirFunction *function) {
    VEC_EACH (block, function->blocks)
        VEC_EACH (it, block->instructions)
            VEC_EACH (operand, (*it)->operands)
                if (g_str_equal((*it)->opcode, "COPY") && g_str_has_suffix(operand->text, "$scc"))
                    return true;
    return false;
}

// A copy of SCC is read as a lane mask in SSA form, which holds only until si-fix-sgpr-copies.
static bool rereads_scc(const MirFunction *before, const MirFunction *after) {
    return before->is_ssa && g_hash_table_size(before->registers) &&
           !(after->is_ssa && g_hash_table_size(after->registers)) && copies_scc(before) &&
           copies_scc(after);
}

// si-late-branch-lowering drops the returns, which alone name the results if there is no IR.
static bool loses_results(MirHeader source, const MirFunction *after) {
    return header_is_bare(source) && after->blocks.count &&
           !VEC_LAST(after->blocks).instructions.count &&
           count_kind(after, "SI_RETURN_TO_EPILOG") <
               count_kind(source.function, "SI_RETURN_TO_EPILOG");
}

const char *mir_pair_open_promise(const Assembly *before, const Assembly *after,
                                  const char *function) {
    const MirFunction *ours = function_in(assembly_mir(before), function);
    const MirFunction *theirs = function_in(assembly_mir(after), function);
    bool promises = false, unused = false;
    if (!ours)
        return NULL;
    g_autoptr(GString) first = accesses_of(ours, &promises);
    g_autoptr(GString) second = theirs ? accesses_of(theirs, &unused) : g_string_new(NULL);
    if (promises && strstr(first->str, "store ") && !g_string_equal(first, second))
        return "what accesses do not alias";
    if (theirs && rereads_scc(ours, theirs))
        return "whether a copy of SCC is a lane mask";
    if (theirs && loses_results((MirHeader){assembly_mir(before), ours}, theirs))
        return "what the shader returns";
    VEC_EACH (block, ours->blocks)
        VEC_EACH (it, block->instructions)
            if (is_licensed(*it) &&
                (!theirs || *(*it)->opcode == 'G' ||
                 count_kind(ours, (*it)->opcode) != count_kind(theirs, (*it)->opcode)))
                return "the flags or the range of an instruction";
    return NULL;
}

// The function itself, then the callees that it holds copies of; NULL past them.
static const MachineFunction *linked_at(const GcnFunction *function, unsigned index) {
    const GPtrArray *callees = function->code->callees;
    return !index                             ? function->code
           : callees && index <= callees->len ? callees->pdata[index - 1]
                                              : NULL;
}

static const MachineFunction *linked_function(const GcnFunction *function, const char *name) {
    unsigned i = 0;
    while (linked_at(function, i) && !g_str_equal(linked_at(function, i)->name, name))
        i++;
    return linked_at(function, i);
}

// A callee's frame follows its caller's.
bool mir_pair_moves_objects(const GcnFunction *source, const GcnFunction *target) {
    bool has_objects = false, differs = false;
    for (unsigned i = 0; linked_at(source, i); i++) {
        const MachineFunction *ours = linked_at(source, i),
                              *theirs = linked_function(target, ours->name);
        // With no IR, the stack pointer that a new frame starts at is an input like any other.
        if (ours->is_bare && theirs && theirs->frame_bytes > ours->frame_bytes)
            return true;
        has_objects |= ours->frame_layout && *ours->frame_layout;
        differs |= !theirs || g_strcmp0(ours->frame_layout, theirs->frame_layout) != 0 ||
                   (source->code->callees && ours->frame_bytes != theirs->frame_bytes);
    }
    return has_objects && differs;
}

static const char *find_obstacle(const Assembly *before, const Assembly *after,
                                 const GcnFunction *source, const MachineFunction *target) {
    const MachineFunction *ours = linked_function(source, target->name);
    const MirFunction *first = function_in(assembly_mir(before), target->name);
    const MirFunction *second = function_in(assembly_mir(after), target->name);
    if (!ours || !first || !second)
        return "the target has another callee";
    if (target->frame_bytes < ours->frame_bytes)
        return "the target has a smaller frame";
    if (target->descriptor.settings.lds_bytes < ours->descriptor.settings.lds_bytes)
        return "the target has less LDS";
    return mir_proof_obstacle((MirHeader){assembly_mir(before), first}, second);
}

const char *mir_pair_obstacle(const Assembly *before, const Assembly *after,
                              const GcnFunction *source, const GcnFunction *target) {
    const char *obstacle = NULL;
    for (unsigned i = 0; !obstacle && linked_at(target, i); i++)
        obstacle = find_obstacle(before, after, source, linked_at(target, i));
    return obstacle;
}

static WaveProgram *lower_for_proof(const MachinePair *checked, const GcnFunction *function,
                                    GError **error) {
    GcnLaunchVec launches = gcn_launches(function);
    GcnOptions options = {launches.at[0], NANS_CANONICAL, .for_pair_proof = true};
    VEC_FREE(launches);
    return gcn_lower(checked->interface, function, &options, error);
}

bool mir_pair_prove(const WholeSource *stub, const GcnFunction *target, const CheckOptions *options,
                    CheckResult *result, GError **error) {
    GcnLaunchVec launches = gcn_launches(target);
    g_auto(MachinePair) checked = {0};
    // That gives the interface its inputs and globals.
    bool is_lowered =
        machine_pair_lower(&checked, target, stub, launches.at[0], NANS_CANONICAL, error);
    VEC_FREE(launches);
    g_autoptr(WaveProgram) before =
        is_lowered ? lower_for_proof(&checked, stub->reference, error) : NULL;
    g_autoptr(WaveProgram) after = before ? lower_for_proof(&checked, target, error) : NULL;
    if (after)
        mir_prove(before, after, options, result);
    return after;
}
