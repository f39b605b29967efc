#include "validator/mir/obstacles.h"

#include "core/gcn/isa/opcode.h"
#include "core/gcn/read/mir_syntax.h"

#include <string.h>

// Before registers are allocated, si-insert-waitcnts and the hazard recognizer are still to come.
static bool relies_on_waits(const MirFunction *function) {
    if (g_hash_table_size(function->registers))
        return false;
    VEC_EACH (block, function->blocks)
        VEC_EACH (it, block->instructions)
            if (opcode_name_matches("S_WAIT* S_NOP V_NOP* !*_soft !*_lds_direct", (*it)->opcode))
                return true;
    return false;
}

static bool names_register(const MirInstruction *instruction) {
    VEC_EACH (operand, instruction->operands) {
        const char *text = mir_skip_flags(operand->text);
        if (operand->reg || (*text == '$' && !g_str_has_prefix(text, "$exec")))
            return true;
    }
    return false;
}

// Such as "; use $0", or "" with a register that it clobbers.
static bool is_pretended_assembly(const MirInstruction *instruction) {
    const char *text = instruction->operands.count ? instruction->operands.at[0].text : "";
    return g_regex_match_simple("^&\"\\s*;.*\\$", text, 0, 0) ||
           (g_regex_match_simple("^&\"\\s*[;\"]", text, 0, 0) &&
            strstr(*instruction->source, "implicit-def"));
}

// LLVM's tests write `S_NOP 0, implicit %1` and its like for a use that must keep its value.
static bool has_pretended_use(MirHeader header) {
    g_autofree char *definition = header_is_bare(header) ? NULL : header_attributes(header);
    const char *idle = !definition                     ? "S_NOP V_NOP* S_BRANCH"
                       : strstr(definition, " void @") ? "S_NOP V_NOP* S_BRANCH S_ENDPGM SI_RETURN*"
                                                       : "S_NOP V_NOP* S_BRANCH S_ENDPGM";
    VEC_EACH (block, header.function->blocks)
        VEC_EACH (it, block->instructions)
            if (g_str_equal((*it)->opcode, "INLINEASM")
                    ? is_pretended_assembly(*it)
                    : opcode_name_matches(idle, (*it)->opcode) && names_register(*it))
                return true;
    return false;
}

// A spill may say only that it moves its own slot.
static bool is_plain_spill(const MirInstruction *spill, const char *operands) {
    const char *slot = "";
    VEC_EACH (operand, spill->operands)
        slot = g_str_has_prefix(operand->text, "%stack.") ? operand->text : slot;
    g_autofree char *escaped = g_regex_escape_string(slot, -1);
    g_autofree char *pattern = g_strdup_printf(
        "^\\((load|store) \\(s\\d+\\) (from|into) %s(, align 4)?, addrspace 5\\)$", escaped);
    return g_regex_match_simple(pattern, operands, 0, 0);
}

// A bundle lists those of its instructions, but for repeats.
static bool lists_what_follows(const MirBlock *block, uint32_t index, const char *operands) {
    const char *rest = operands;
    while (*rest && *rest != '{' && ++index < block->instructions.count) {
        g_autofree char *next = mir_memory_operands(*block->instructions.at[index]->source);
        if (next && g_str_has_prefix(rest, next))
            rest += strlen(next) + strspn(rest + strlen(next), ", ");
        else if (next && !strstr(operands, next))
            return false;
    }
    return !*rest || *rest == '{';
}

// The prover ties all other memory operands to their accesses.
static bool misdescribes_spill_or_bundle(const MirFunction *function) {
    VEC_EACH (block, function->blocks)
        for (uint32_t i = 0; i < block->instructions.count; i++) {
            const MirInstruction *it = block->instructions.at[i];
            g_autofree char *operands = mir_memory_operands(*it->source);
            if (operands &&
                ((g_str_has_prefix(it->opcode, "SI_SPILL_") && !is_plain_spill(it, operands)) ||
                 (g_str_equal(it->opcode, "BUNDLE") && !lists_what_follows(block, i, operands))))
                return true;
        }
    return false;
}

// There the prover has no access to tie it to.
static bool has_stray_memory_operand(const MirFunction *function) {
    VEC_EACH (block, function->blocks)
        VEC_EACH (it, block->instructions) {
            g_autofree char *operands = mir_memory_operands(*(*it)->source);
            if (operands &&
                !opcode_name_matches("BUNDLE SI_SPILL_* *_LOAD* *_STORE* *_ATOMIC_* DS_* "
                                     "!DS_*PERMUTE* !DS_SWIZZLE* !DS_NOP*",
                                     (*it)->opcode))
                return true;
        }
    return false;
}

// Those of an access that is never reached would escape the prover.
static char *memory_operands(const MirInstruction *instruction) {
    g_autofree char *text = mir_memory_operands(*instruction->source);
    return !text || opcode_name_matches("BUNDLE SI_SPILL_*", instruction->opcode) ||
                   strstr(text, ".kernarg.")
               ? NULL
               : g_steal_pointer(&text);
}

static bool adds_memory_operand(const MirFunction *before, const MirFunction *after) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VEC_EACH (block, before->blocks)
        VEC_EACH (it, block->instructions) {
            char *text = memory_operands(*it);
            if (text)
                g_hash_table_add(known, text);
        }
    VEC_EACH (block, after->blocks)
        VEC_EACH (it, block->instructions) {
            g_autofree char *text = memory_operands(*it);
            if (text && !g_hash_table_contains(known, text))
                return true;
        }
    return false;
}

// Its lifetime markers, among its blocks and whatever may reach a stack object.
static GString *outline_lifetimes(const MirFunction *function, bool *has_markers) {
    GString *outline = g_string_new(NULL);
    VEC_EACH (block, function->blocks) {
        g_string_append_printf(outline, "%s\n", block->name);
        VEC_EACH (it, block->instructions) {
            const char *opcode = (*it)->opcode;
            g_autofree char *operands = mir_memory_operands(*(*it)->source);
            if (g_str_has_prefix(opcode, "LIFETIME_")) {
                *has_markers = true;
                g_string_append_printf(outline, "%s %s\n", opcode,
                                       (*it)->operands.count ? (*it)->operands.at[0].text : "");
            } else if (opcode_name_matches("BUFFER_* SCRATCH_* FLAT_* SI_CALL* SI_TC* INLINEASM",
                                           opcode)) {
                g_string_append_printf(outline, "access %s\n", operands ? operands : "");
            }
        }
    }
    return outline;
}

// They compute nothing, but stack-coloring lays objects over each other by them, and drops them.
static bool changes_lifetimes(const MirFunction *before, const MirFunction *after) {
    bool has_markers = false, unused = false;
    g_autoptr(GString) ours = outline_lifetimes(before, &unused);
    g_autoptr(GString) theirs = outline_lifetimes(after, &has_markers);
    return has_markers && !g_string_equal(ours, theirs);
}

const char *mir_proof_obstacle(MirHeader source, const MirFunction *after) {
    const MirFunction *before = source.function;
    return relies_on_waits(before)     ? "the waits of MIR are not checked"
           : has_pretended_use(source) ? "an instruction that computes nothing names a register"
           : misdescribes_spill_or_bundle(after)
               ? "a spill or a bundle has another's memory operand"
           : has_stray_memory_operand(after)    ? "a memory operand is on no access"
           : changes_lifetimes(before, after)   ? "the lifetimes of stack objects may differ"
           : adds_memory_operand(before, after) ? "the target has a new memory operand"
                                                : NULL;
}
