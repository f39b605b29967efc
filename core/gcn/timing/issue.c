#include "core/gcn/timing/issue.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/timing/classes.h"
#include "core/gcn/timing/waits.h"

#include <stdlib.h>
#include <string.h>

enum { VSKIP_BIT = 28, FAULTY_DISTANCE = 0x3f, RETURN_ADDRESS = 30, FATAL_TRAP = 2 };

typedef struct {
    Issues *issues;
    GHashTable *opcodes;       // to their OpcodeTiming
    GPtrArray *hardware_names; // by their number from LOCATION_HARDWARE
    bool is_indexing;          // between s_set_gpr_idx_on and _off
    bool may_skip;             // something may turn vskip on
    // Of the instruction at hand.
    const Instruction *instruction;
    const OpcodeTiming *timing;
    Issue *issue;
    const char *lacked;
} Describer;

static const char *modifier_value(const Instruction *instruction, const char *name) {
    int index = instruction_find_modifier(instruction, name);
    return index < 0 ? NULL : instruction->modifiers[index].value;
}

static bool is_named(const Instruction *instruction, const char *prefix) {
    return g_str_has_prefix(instruction->opcode->name, prefix);
}

static unsigned file_of(Location location) {
    return location >= LOCATION_HARDWARE  ? FILE_HARDWARE
           : location >= LOCATION_AGPR    ? FILE_AGPR
           : location >= LOCATION_VGPR    ? FILE_VGPR
           : location - LOCATION_VCC < 2  ? FILE_VCC
           : location - LOCATION_EXEC < 2 ? FILE_EXEC
           : location == LOCATION_M0      ? FILE_M0
           : location < LOCATION_SCC      ? FILE_SGPR
                                          : FILE_OTHER;
}

static void add_use(Describer *d, Location first, unsigned count, unsigned roles, unsigned halves) {
    VEC_PUSH(d->issues->uses, (RegisterUse){first, count, roles, file_of(first), halves});
    d->issue->use_count++;
}

// Which half an element of op_sel selects, or 0 if there is no such element.
static unsigned selected_half(const Instruction *instruction, unsigned index) {
    const char *list = modifier_value(instruction, "op_sel");
    if (!list || strlen(list) <= 2 * index + 1)
        return 0;
    return list[2 * index + 1] == '1' ? HIGH_HALF : LOW_HALF;
}

static unsigned sdwa_halves(const char *selection) {
    return !selection || !strcmp(selection, "DWORD") ? BOTH_HALVES
           : !strcmp(selection, "WORD_1") || !strcmp(selection, "BYTE_2") ||
                   !strcmp(selection, "BYTE_3")
               ? HIGH_HALF
               : LOW_HALF;
}

// The operand that a memory instruction stores, or past the last.
static unsigned data_operand(const Instruction *instruction) {
    if (!(instruction->opcode->traits & STORES))
        return MAX_OPERANDS;
    bool has_data_first = instruction->opcode->unit == UNIT_VMEM &&
                          !is_named(instruction, "global_") && !is_named(instruction, "scratch_");
    return has_data_first ? 0 : instruction->output_count + 1;
}

static unsigned operand_halves(const Describer *d, unsigned index) {
    const Instruction *instruction = d->instruction;
    const Operand *operand = &instruction->operands[index];
    unsigned source = index - instruction->output_count;
    bool is_output = index < instruction->output_count;
    if (operand->count != 1 || location_is_scalar(operand->location))
        return BOTH_HALVES;
    if (!(d->issue->classes & IS_VALU))
        return is_output ? (d->issues->setup.has_ecc ? BOTH_HALVES : d->timing->halves)
               : index == data_operand(instruction) ? d->timing->halves
                                                    : BOTH_HALVES;
    if (operand->half)
        return operand->half == HALF_LOW ? LOW_HALF : HIGH_HALF;
    if (is_output)
        return BOTH_HALVES;
    if (instruction->encoding == ENCODING_SDWA)
        return sdwa_halves(modifier_value(instruction, source ? "src1_sel" : "src0_sel"));
    if (d->timing->halves == BOTH_HALVES)
        return BOTH_HALVES;
    return selected_half(instruction, source) == HIGH_HALF ? HIGH_HALF : LOW_HALF;
}

static unsigned source_roles(const Describer *d, unsigned index) {
    const Instruction *instruction = d->instruction;
    Classes classes = d->issue->classes;
    unsigned source = index - instruction->output_count;
    if (classes & (IS_VMEM | IS_LDS | IS_SMEM))
        return index == data_operand(instruction) ? ROLE_DATA : ROLE_ADDRESS;
    // The sparse ones accumulate in place, and take an index where the others have their addend.
    if (classes & (IS_MFMA | IS_WMMA | IS_DOT))
        return source == 2 && !(instruction->opcode->traits & READS_OUTPUT) ? ROLE_ADDEND
                                                                            : ROLE_FACTOR;
    if (classes & (IS_READLANE | IS_WRITELANE))
        return source == 1 ? ROLE_LANE : 0;
    return d->timing->takes_mask && source == 2
               ? ROLE_MASK | (d->timing->takes_carry ? ROLE_CARRY : 0)
               : 0;
}

// The role of a result that is also read.
static unsigned output_roles(const Describer *d) {
    const Instruction *instruction = d->instruction;
    if (instruction->opcode->traits & STORES)
        return ROLE_SOURCE | ROLE_DATA;
    bool accumulates = instruction->opcode->traits & READS_OUTPUT &&
                       !(instruction->opcode->traits & LOADS) &&
                       !(d->issue->classes & IS_WRITELANE);
    return accumulates ? ROLE_SOURCE | ROLE_ADDEND : ROLE_KEPT;
}

static Location hardware_location(Describer *d, const char *name) {
    g_autofree char *own = g_strndup(name, strcspn(name, ",)"));
    unsigned index;
    if (!g_ptr_array_find_with_equal_func(d->hardware_names, own, g_str_equal, &index)) {
        index = d->hardware_names->len;
        g_ptr_array_add(d->hardware_names, g_steal_pointer(&own));
    }
    return LOCATION_HARDWARE + index;
}

// "hwreg(HW_REG_MODE, 4, 2)"
static void add_hardware_register(Describer *d, const char *text) {
    bool writes = d->issue->classes & IS_SETREG;
    const char *name = text + strlen("hwreg("), *field = strchr(name, ',');
    add_use(d, hardware_location(d, name), 1, writes ? ROLE_WRITE : ROLE_SOURCE, BOTH_HALVES);
    char *rest = NULL;
    unsigned long low = field ? strtoul(field + 1, &rest, 0) : 0;
    unsigned long width = field && *rest ? strtoul(rest + 1, NULL, 0) : 32;
    if (writes && g_str_has_prefix(name, "HW_REG_MODE") && VSKIP_BIT - low < width) {
        const Operand *value = &d->instruction->operands[1];
        d->issue->classes |= SETS_VSKIP;
        d->may_skip |= value->kind != OPERAND_INTEGER || low > VSKIP_BIT ||
                       value->integer >> (VSKIP_BIT - low) & 1;
    }
    if (writes && (strstr(name, "SCHED_MODE") || g_str_has_prefix(name, "26")))
        d->lacked = "expert scheduling";
}

// What the decoder leaves as a word may still name registers, as an image's "[v1, v5]" does.
static void add_word(Describer *d, const char *text) {
    if (g_str_has_prefix(text, "hwreg(")) {
        add_hardware_register(d, text);
    } else if (g_str_has_suffix(text, "vccz") || g_str_has_suffix(text, "execz")) {
        add_use(d, strstr(text, "vccz") ? LOCATION_VCC : LOCATION_EXEC, 2,
                ROLE_IMPLICIT | ROLE_ZERO_TEST, BOTH_HALVES);
    } else if (strstr(text, "DEALLOC_VGPRS")) {
        d->issue->classes |= IS_DEALLOC;
    } else if (strstr(text, "lds_direct")) {
        d->lacked = "direct reads of LDS";
    } else if (*text == '[' || *text == 'v') {
        g_autofree char *list = g_strndup(text + (*text == '['), strlen(text) - 2 * (*text == '['));
        g_auto(GStrv) names = g_strsplit(list, ",", 0);
        for (char **name = names; *name; name++) {
            Location first;
            unsigned count;
            Half half;
            if (location_parse(g_strstrip(*name), &first, &count, &half))
                add_use(d, first, count, ROLE_SOURCE, BOTH_HALVES);
        }
    }
}

static void add_indexed(Describer *d, const Operand *operand, unsigned roles) {
    Location end = location_is_scalar(operand->location) ? SGPR_COUNT : LOCATION_AGPR;
    bool is_scalar_move = d->issue->classes & IS_SALU;
    if (operand->location < end && is_scalar_move == location_is_scalar(operand->location))
        add_use(d, operand->location, end - operand->location, roles | ROLE_INDEXED, BOTH_HALVES);
}

static void add_operands(Describer *d, const Effects *effects) {
    const Instruction *instruction = d->instruction;
    unsigned kept = effects->named_uses, def = 0;
    for (unsigned i = instruction->output_count; i < instruction->operand_count; i++)
        kept -= kept && instruction->operands[i].kind == OPERAND_REGISTER;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        bool is_output = i < instruction->output_count;
        if (operand->kind == OPERAND_WORD && !(instruction->opcode->traits & BRANCHES))
            add_word(d, operand->text);
        if (operand->is_literal)
            d->issue->classes |= READS_CONSTANT;
        if (operand->kind != OPERAND_REGISTER || (is_output && def == effects->named_defs))
            continue;
        unsigned halves = operand_halves(d, i);
        if (is_output)
            add_use(d, operand->location, effects->defs.at[def++].count, ROLE_WRITE, halves);
        if (!is_output || i < kept)
            add_use(d, operand->location, operand->count,
                    is_output ? output_roles(d) : ROLE_SOURCE | source_roles(d, i), halves);
        if (instruction->opcode->traits & INDEXES ||
            (d->is_indexing && d->issue->classes & IS_VALU))
            add_indexed(d, operand, is_output ? ROLE_WRITE : ROLE_SOURCE);
    }
    // No comma follows an export's target, so its first source stands among the modifiers.
    for (unsigned i = 0; d->issue->classes & IS_EXPORT && i < instruction->modifier_count; i++)
        add_word(d, instruction->modifiers[i].name);
}

static void add_implicit(Describer *d, const Effects *effects) {
    // A cache operation is for the whole wave.
    if (d->issue->invalidates || d->issue->writes_back)
        return;
    for (unsigned i = effects->named_uses; i < effects->uses.count; i++) {
        RegisterRange range = effects->uses.at[i];
        bool is_mask = range.first == LOCATION_VCC && d->issue->classes & IS_VALU;
        if (range.first != LOCATION_MODE)
            add_use(d, range.first, range.count, is_mask ? ROLE_SOURCE | ROLE_MASK : ROLE_IMPLICIT,
                    BOTH_HALVES);
    }
    for (unsigned i = effects->named_defs; i < effects->defs.count; i++)
        if (effects->defs.at[i].first != LOCATION_MODE)
            add_use(d, effects->defs.at[i].first, effects->defs.at[i].count, ROLE_WRITE,
                    BOTH_HALVES);
    if (d->issue->classes & IS_SETVSKIP) {
        add_use(d, hardware_location(d, "HW_REG_MODE"), 1, ROLE_WRITE, BOTH_HALVES);
        d->may_skip = true;
    }
}

static void classify_by_uses(Describer *d) {
    Issue *issue = d->issue;
    EACH_USE (use, d->issues, issue) {
        if (use->roles & ROLE_WRITE && use->file & FILE_SCALAR)
            issue->classes |= WRITES_SGPR;
        if (use->roles & ROLE_WRITE && use->file == FILE_VCC)
            issue->classes |= use->count == 1 ? WRITES_HALF_VCC : WRITES_WHOLE_VCC;
        if (use->roles & ROLE_SOURCE && use->file & (FILE_MASKS | FILE_M0))
            issue->classes |= READS_CONSTANT;
        if (use->roles & ROLE_DATA && use->count > 2 && issue->classes & IS_VMEM &&
            !is_named(d->instruction, "image_"))
            issue->classes |= IS_WIDE_STORE;
        if (!(use->roles & ROLE_WRITE) || !(issue->classes & (IS_VMEM | IS_SMEM)))
            continue;
        issue->classes |= HAS_RESULT;
        EACH_USE (source, d->issues, issue)
            if (source->roles & (ROLE_ADDRESS | ROLE_DATA) &&
                use_overlaps(source, use->first, use->count))
                issue->classes |= WRITES_OWN_SOURCE;
    }
}

static bool may_keep_lanes(const Instruction *instruction) {
    const char *rows = modifier_value(instruction, "row_mask");
    const char *banks = modifier_value(instruction, "bank_mask");
    return !modifier_value(instruction, "bound_ctrl") || (rows && strtoul(rows, NULL, 0) != 15) ||
           (banks && strtoul(banks, NULL, 0) != 15);
}

static void describe_vector(Describer *d) {
    const Instruction *instruction = d->instruction;
    Issue *issue = d->issue;
    if (instruction->encoding == ENCODING_DPP)
        issue->classes |= IS_DPP | (may_keep_lanes(instruction) ? KEEPS_LANES : 0);
    // Such code also runs on gfx950, whose distances are longer.
    if (issue->classes & IS_MFMA && !strcmp(d->issues->function->target.cpu, "gfx9-4-generic"))
        d->lacked = "matrices on a generic target";
    if (!instruction->modifier_count)
        return;
    const char *part = modifier_value(instruction, "dst_sel");
    if (part && strcmp(part, "DWORD") != 0)
        issue->classes |= g_str_has_suffix(part, "_0") ? NARROWS_RESULT : SHIFTS_RESULT;
    // After one element for each source, op_sel says where the result goes.
    bool is_packed = is_named(instruction, "v_pk_") || issue->classes & (IS_MFMA | IS_DOT);
    // The last two elements select the byte for an 8-bit float, or a pair of 4-bit ones.
    unsigned first = opcode_name_matches("*_pk_fp4_* *_sr_??8_*", instruction->opcode->name)
                         ? 2
                         : instruction->operand_count - instruction->output_count;
    for (unsigned i = first; !is_packed && i < 4; i++)
        if (selected_half(instruction, i) == HIGH_HALF)
            issue->classes |= SHIFTS_RESULT;
    // With fewer than 8 bits in both factors, these take half the time.
    const char *a = modifier_value(instruction, "cbsz"), *b = modifier_value(instruction, "blgp");
    if (strstr(instruction->opcode->name, "f8f6f4") && a && b && *a >= '2' && *b >= '2')
        issue->passes /= 2;
}

// AMDGPUUsage, "Memory Model": the bits that make an access or a cache operation reach further.
static unsigned scope_bits(const Instruction *instruction, uint32_t features) {
    const char *text = instruction->arguments;
    if (features & GFX12) {
        text = text ? text : modifier_value(instruction, "scope");
        return !text                  ? 0
               : strstr(text, "_SYS") ? 3
               : strstr(text, "_DEV") ? 2
                                      : !!strstr(text, "_SE");
    }
    if (text)
        return !!strstr(text, "sc0") | !!strstr(text, "sc1") << 1;
    // On an atomic the first bit asks for the old value.
    bool is_update = (instruction->opcode->traits & (LOADS | STORES)) == (LOADS | STORES);
    if (features & HAS_CDNA3)
        return is_update ? 3 * !!modifier_value(instruction, "sc1")
                         : !!modifier_value(instruction, "sc0") |
                               !!modifier_value(instruction, "sc1") << 1;
    return modifier_value(instruction, "glc") ? 1 + !!modifier_value(instruction, "dlc") : 0;
}

static bool describe_cache_operation(Describer *d) {
    static const uint8_t caches_within[] = {0, CACHE_WORKGROUP, CACHE_WORKGROUP | CACHE_AGENT,
                                            CACHE_WORKGROUP | CACHE_AGENT | CACHE_SYSTEM};
    const char *name = d->instruction->opcode->name;
    uint32_t features = d->issues->setup.features;
    Issue *issue = d->issue;
    bool invalidates = strstr(name, "inv");
    bool writes_back = strstr(name, "_wbl2") || g_str_has_prefix(name, "global_wb");
    if (!invalidates && !writes_back)
        return false;
    unsigned caches = features & (HAS_CDNA3 | GFX12)
                          ? caches_within[scope_bits(d->instruction, features)]
                      : strstr(name, "l2")  ? CACHE_SYSTEM
                      : strstr(name, "gl0") ? CACHE_WORKGROUP
                      : strstr(name, "gl1") ? CACHE_AGENT
                                            : CACHE_WORKGROUP | CACHE_AGENT;
    issue->invalidates = invalidates ? caches : 0;
    issue->writes_back = writes_back ? caches : 0;
    issue->is_masked = false;
    // No source says that an invalidation counts before gfx12.
    issue->counters = writes_back ? COUNTER_STORE : features & GFX12 ? COUNTER_LOAD : 0;
    return true;
}

static void describe_access(Describer *d) {
    const Instruction *instruction = d->instruction;
    const Setup *setup = &d->issues->setup;
    uint32_t traits = instruction->opcode->traits;
    Issue *issue = d->issue;
    bool is_buffer = is_named(instruction, "buffer_") || is_named(instruction, "tbuffer_");
    issue->fills_lds = traits & TO_LDS || modifier_value(instruction, "lds");
    if (issue->fills_lds || modifier_value(instruction, "gds"))
        issue->classes |= READS_M0_EARLY;
    if (is_buffer && instruction->operand_count &&
        instruction->operands[instruction->operand_count - 1].kind == OPERAND_REGISTER)
        issue->classes |= HAS_SGPR_OFFSET;
    if (!(traits & (LOADS | STORES)) || is_named(instruction, "scratch_") ||
        (is_buffer && !setup->shares_buffers) || modifier_value(instruction, "gds"))
        return;
    issue->events = !(traits & STORES) ? EVENT_LOAD : traits & LOADS ? EVENT_UPDATE : EVENT_STORE;
    issue->spaces = (issue->classes & IS_VMEM ? IN_GLOBAL : 0) |
                    (issue->classes & (IS_LDS | IS_FLAT) ? IN_LDS : 0);
    issue->bytes = d->timing->bytes;
    issue->has_two_addresses =
        opcode_name_matches("ds_read2* ds_write2* ds_*_2addr_*", instruction->opcode->name);
    issue->scope_bits = scope_bits(instruction, setup->features);
    issue->is_cmpswap = issue->events == EVENT_UPDATE && strstr(instruction->opcode->name, "cmp");
}

// Mesa's aco_ir.cpp: gfx1150 to gfx1152 may send a point sample the way of the plain loads.
static bool may_skip_sampler(const Describer *d) {
    return d->issue->counters & COUNTER_SAMPLE &&
           opcode_name_matches("gfx1150 gfx1151 gfx1152", d->issues->function->target.cpu) &&
           opcode_name_matches("image_sample image_sample_l image_sample_lz",
                               d->instruction->opcode->name);
}

// The ISA, "Data Dependency Resolution". Before gfx12 one counter serves several queues.
static void describe_order(Describer *d) {
    const Instruction *instruction = d->instruction;
    uint32_t features = d->issues->setup.features;
    Issue *issue = d->issue;
    unsigned counters = issue->counters;
    unsigned shared = features & GFX12 ? 0
                                       : COUNTER_LOAD | COUNTER_SAMPLE | COUNTER_BVH |
                                             (features & GFX9 ? COUNTER_STORE : 0);
    bool is_gds = issue->classes & IS_LDS && modifier_value(instruction, "gds");
    issue->is_unordered =
        counters & COUNTER_SCALAR || is_gds || (issue->classes & IS_FLAT && features & GFX9);
    if (is_gds)
        issue->counters |= COUNTER_EXPORT;
    if (issue->is_unordered)
        return;
    issue->follows = counters | (counters & shared ? shared : 0);
    const char *target = instruction->operand_count ? instruction->operands[0].text : "";
    if (issue->classes & IS_EXPORT)
        issue->group = g_str_has_prefix(target, "param")  ? GROUP_PARAMETER
                       : g_str_has_prefix(target, "pos")  ? GROUP_POSITION
                       : g_str_has_prefix(target, "prim") ? GROUP_PRIMITIVE
                                                          : GROUP_COLOUR;
    else if (!(issue->classes & IS_FLAT) && !may_skip_sampler(d))
        issue->group = counters & COUNTER_LDS      ? GROUP_LDS
                       : counters & COUNTER_BVH    ? GROUP_BVH
                       : counters & COUNTER_SAMPLE ? GROUP_SAMPLE
                                                   : GROUP_LOAD;
}

static void describe_control(Describer *d) {
    const Instruction *instruction = d->instruction;
    uint32_t features = d->issues->setup.features;
    Issue *issue = d->issue;
    if (is_named(instruction, "s_wait")) {
        if (!wait_read(instruction, features, issue))
            d->lacked = "a wait whose count is no constant";
    } else if (issue->classes & IS_S_NOP) {
        issue->states += strtoul(instruction->arguments, NULL, 0) & 15;
    } else if (is_named(instruction, "s_barrier")) {
        issue->events = !(features & GFX12)                         ? EVENT_SIGNAL | EVENT_RESUME
                        : is_named(instruction, "s_barrier_signal") ? EVENT_SIGNAL
                        : is_named(instruction, "s_barrier_wait")   ? EVENT_RESUME
                                                                    : 0;
    } else if (issue->classes & IS_BRANCH && features & HAS_FLAT_OFFSET_BUG && instruction->size &&
               instruction->operands[0].integer == FAULTY_DISTANCE) {
        d->lacked = "a branch of this distance on gfx101x";
    }
}

static const OpcodeTiming *timing_of(Describer *d, const Opcode *opcode) {
    OpcodeTiming *timing = g_hash_table_lookup(d->opcodes, opcode);
    if (!timing) {
        timing = g_new(OpcodeTiming, 1);
        *timing = opcode_timing(opcode, d->issues->setup.features);
        g_hash_table_insert(d->opcodes, (Opcode *)opcode, timing);
    }
    return timing;
}

// Adds to d->issue, which for a dual issue serves both halves.
static void describe(Describer *d, const Instruction *instruction) {
    const Setup *setup = &d->issues->setup;
    Issue *issue = d->issue;
    Effects effects = instruction_effects(instruction, setup->features, setup->wave_size);
    d->instruction = instruction;
    d->timing = timing_of(d, instruction->opcode);
    d->lacked = d->timing->lacked;
    issue->classes |= d->timing->classes;
    issue->passes = d->timing->passes;
    issue->counters =
        effects.counters & ~(issue->classes & IS_FLAT && setup->lacks_lds ? COUNTER_LDS : 0);
    issue->is_masked = instruction->opcode->unit >= UNIT_VALU &&
                       !(instruction->opcode->traits & ONCE_A_WAVE) &&
                       !(issue->classes & (IS_READLANE | IS_MFMA | IS_WMMA | IS_PERMLANE));
    if (issue->classes & IS_VALU)
        describe_vector(d);
    else if (instruction->opcode->unit == UNIT_CONTROL)
        describe_control(d);
    else if (issue->classes & (IS_VMEM | IS_LDS) && !describe_cache_operation(d))
        describe_access(d);
    else if (issue->classes & IS_SALU && is_named(instruction, "s_set_gpr_idx_o"))
        d->is_indexing = is_named(instruction, "s_set_gpr_idx_on");
    if (issue->counters)
        describe_order(d);
    add_operands(d, &effects);
    add_implicit(d, &effects);
    classify_by_uses(d);
}

// AMDGPUUsage, "Trap Handler ABI": only llvm.trap is sure to end the wave.
static bool hides_what_follows(const MachineFunction *function, const CodeBlock *block) {
    const Instruction *last = &function->instructions.at[block->end - 1];
    return is_named(last, "s_trap") && strtoul(last->arguments, NULL, 0) != FATAL_TRAP &&
           !function->graph->successors[block - function->blocks.at].count;
}

static void describe_exit(Describer *d, const CodeBlock *block) {
    const Instruction *last = d->instruction;
    if (hides_what_follows(d->issues->function, block))
        d->lacked = "what follows a trap that may return";
    if (d->is_indexing && last->opcode->traits & (BRANCHES | CALLS))
        d->lacked = "a jump while registers are indexed";
    bool jumps = is_named(last, "s_setpc_b64");
    // llc 13 and 14 return through any pair. A jump to a symbol is a tail call.
    if (jumps && !block->callee && block->exit != LEAVES_FAR &&
        last->operands[0].location != RETURN_ADDRESS)
        d->issue->classes |= MAY_CALL;
    if ((!jumps && !(last->opcode->traits & CALLS)) ||
        (block->exit != LEAVES_PLAINLY && block->exit != LEAVES_TOO_DEEP && !block->calls_outside))
        return;
    d->issue->classes |= LEAVES;
    d->issue->events = !jumps || block->callee        ? EVENT_CALL
                       : d->issue->classes & MAY_CALL ? EVENT_CALL | EVENT_RETURN
                                                      : EVENT_RETURN;
    if (d->issue->events & EVENT_CALL)
        d->issue->classes |= CALLS_OUT;
    if (d->issue->events & EVENT_RETURN && !d->issues->setup.is_called)
        d->lacked = "a jump to an address that is not known";
}

// LLVM's hazard recogniser: gfx90a may shift 64 bits wrongly if the amount is in the last VGPR that
// the wave has. They come in blocks of eight.
static void find_last_register_shifts(Issues *issues) {
    Location end = 0;
    VEC_EACH (use, issues->uses)
        if (use->file == FILE_VGPR && !(use->roles & ROLE_INDEXED))
            end = MAX(end, (Location)use->first + use->count);
    for (uint32_t i = 0; i < MIN(issues->function->instructions.count, issues->unruled); i++) {
        const Operand *amount = &issues->function->instructions.at[i].operands[1];
        if (issues->at[i].classes & IS_SHIFT_64 && amount->kind == OPERAND_REGISTER &&
            amount->location + 1U == end && (end - LOCATION_VGPR) % 8 == 0) {
            issues->unruled = i;
            issues->lacked = "a 64-bit shift by the last VGPR on gfx90a";
        }
    }
}

// Writing vskip changes nothing if it is never on. If it is, a skipped access raises no counter.
static void settle_vskip(Issues *issues, bool may_skip) {
    for (uint32_t i = 0; i < issues->function->instructions.count; i++) {
        Issue *issue = &issues->at[i];
        issue->classes &= may_skip ? ~(Classes)0 : ~SETS_VSKIP;
        for (unsigned queue = 0; may_skip && i < issues->unruled && queue < QUEUE_COUNT; queue++) {
            if (issue->waits[queue] && issue->waits[queue] != NO_WAIT) {
                issues->unruled = i;
                issues->lacked = "a count of accesses that vskip may skip";
            }
        }
    }
}

Issues issues_describe(const MachineFunction *function, Setup setup) {
    Issues issues = {function, setup, g_new0(Issue, function->instructions.count + 1),
                     .unruled = NO_NODE};
    g_autoptr(GHashTable) opcodes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) hardware_names = g_ptr_array_new_with_free_func(g_free);
    Describer d = {&issues, opcodes, .hardware_names = hardware_names};
    VEC_EACH (block, function->blocks) {
        for (uint32_t i = block->first; block_is_reachable(block) && i < block->end; i++) {
            const Instruction *instruction = &function->instructions.at[i];
            if (i == block->first || !instruction[-1].issues_with_next) {
                d.issue = &issues.at[i];
                *d.issue = (Issue){.first_use = issues.uses.count, .states = 1};
                memset(d.issue->waits, NO_WAIT, QUEUE_COUNT);
            }
            describe(&d, instruction);
            if (i + 1 == block->end)
                describe_exit(&d, block);
            issues.classes |= d.issue->classes;
            if (d.lacked && i < issues.unruled) {
                issues.unruled = i;
                issues.lacked = d.lacked;
            }
        }
    }
    if (issues.classes & (SETS_VSKIP | IS_SETVSKIP) && setup.features & GFX9)
        settle_vskip(&issues, d.may_skip);
    if (issues.classes & IS_SHIFT_64 && (setup.features & (HAS_CDNA2 | HAS_CDNA3)) == HAS_CDNA2)
        find_last_register_shifts(&issues);
    return issues;
}

void issues_clear(Issues *issues) {
    g_free(issues->at);
    VEC_FREE(issues->uses);
}
