// The SGPR-overwrite check on MIR.
#include "core/cfg/divergence.h"
#include "core/gcn/read/mir_phi.h"
#include "validator/hazard/hazard.h"

typedef struct {
    const MirFunction *function;
    const Dominators *dominators;
    GHashTable *reported; // PHIs
    CheckResult *result;
    GString *text;
} Scan;

static void report(Scan *scan, const MirInstruction *phi, uint32_t branch, unsigned real,
                   unsigned undefined) {
    const MirBlock *blocks = scan->function->blocks.at;
    const char *name = phi->operands.at[0].reg->name, *join = blocks[phi->block].name;
    const char *early = blocks[mir_phi_block(phi, real)].name;
    const char *dead = blocks[mir_phi_block(phi, undefined)].name;
    bool fixable = mir_phi_donor(scan->function, scan->dominators, phi, undefined) >= 0;
    g_autofree char *message = g_strdup_printf(
        "the SGPR of %s can be overwritten in %s while lanes from %s wait at %s for its value",
        name, dead, early, join);
    if (!scan->result->hazards) {
        scan->result->hazards = json_array();
        check_result_set(scan->result, VERDICT_HAZARD, "%s", message);
    }
    json_array_append_new(scan->result->hazards,
                          json_pack("{ss ss ss ss ss ss ss ss ss si sb sn}", "kind",
                                    "sgpr-overwrite", "level", "mir", "status", "shown", "message",
                                    message, "phi", name, "join", join, "branch",
                                    blocks[branch].name, "from", early, "dead_in", dead, "line",
                                    (int)phi->line, "fixable", fixable, "witness"));
    g_autofree char *source = g_strstrip(g_strdup(*phi->source));
    g_string_append_printf(
        scan->text,
        "line %u: %s\n  it is undefined from %s, but the branch in %s is divergent; "
        "wc-fix-sgpr-liveness %s this PHI\n",
        phi->line, source, dead, blocks[branch].name, fixable ? "fixes" : "cannot fix");
}

static void scan_phi(Scan *scan, const Divergence *divergence, MirInstruction *phi) {
    unsigned count = mir_phi_entries(phi);
    for (unsigned undefined = 0; undefined < count; undefined++)
        for (unsigned real = 0; real < count && mir_phi_is_undef(phi, undefined); real++)
            if (!mir_phi_is_undef(phi, real) &&
                divergence_runs_past(divergence, mir_phi_block(phi, real),
                                     mir_phi_block(phi, undefined), phi->block) &&
                g_hash_table_add(scan->reported, phi))
                report(scan, phi, divergence->branch, real, undefined);
}

static const MirInstruction *first_generic(const MirFunction *function) {
    VEC_EACH (block, function->blocks)
        VEC_EACH (instruction, block->instructions)
            if (g_str_has_prefix((*instruction)->opcode, "G_"))
                return *instruction;
    return NULL;
}

static bool can_check(const MirFunction *function, CheckResult *result) {
    const MirInstruction *generic = first_generic(function);
    if (!function->blocks.count)
        check_result_set(result, VERDICT_UNSUPPORTED, "the function has no body");
    else if (!function->is_ssa)
        check_result_set(
            result, VERDICT_UNSUPPORTED,
            "the MIR is not in SSA form: stop after amdgpu-isel, or check the assembly");
    else if (generic)
        check_result_set(result, VERDICT_UNSUPPORTED,
                         "%s in line %u is not selected yet: stop after instruction-select",
                         generic->opcode, generic->line);
    else
        return true;
    return false;
}

void hazard_check_mir(const MirFunction *function, CheckResult *result) {
    if (!can_check(function, result))
        return;
    check_result_set(result, VERDICT_PROVED,
                     "no hazard: no PHI leaves its SGPR dead under waiting lanes");
    g_autoptr(CycleNest) nest = cycle_nest_new(function->graph);
    g_autoptr(Dominators) dominators = dominators_new(function->graph);
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    Scan scan = {function, dominators, reported, result, g_string_new(NULL)};
    VEC_EACH (branch, nest->order) {
        if (!mir_branch_is_divergent(&function->blocks.at[*branch]))
            continue;
        g_autoptr(Divergence) divergence = divergence_new(function->graph, nest, *branch);
        VEC_EACH (join, nest->order)
            if (divergence->join[*join])
                VEC_EACH (instruction, function->blocks.at[*join].instructions)
                    if (mir_is_sgpr_phi(*instruction))
                        scan_phi(&scan, divergence, *instruction);
    }
    result->explanation = g_string_free(scan.text, !scan.text->len);
}
