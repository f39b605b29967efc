#include "core/gcn/mir/translate.h"

#include "core/gcn/isa/target.h"
#include "core/gcn/mir/translator.h"
#include "core/gcn/read/listing.h"
#include "core/support/error.h"

#include <string.h>

// By what a comparison or a branch gives; 0 if there is none.
static unsigned shown_wave_size(const MirFunction *mir) {
    VEC_EACH (block, mir->blocks)
        VEC_EACH (it, block->instructions) {
            if (!(*it)->operands.count ||
                !opcode_name_matches("V_CMP_*_e64 SI_IF S_*_SAVEEXEC_*", (*it)->opcode))
                continue;
            const MirOperand *mask = (*it)->operands.at;
            if (strstr(mask->text, ".sub"))
                continue;
            const char *name = mask->reg ? mask->reg->class_name : strchr(mask->text, '$');
            if (name && mask->reg && (strstr(name, "_32") || strstr(name, "_64")))
                return strstr(name, "_32") ? 32 : 64;
            if (name && !mask->reg && !strstr(name, "null"))
                return strstr(name, "_sgpr") || g_str_equal(name, "$vcc") ? 64 : 32;
        }
    return 0;
}

static bool has_generic_opcode(const MirFunction *mir) {
    VEC_EACH (block, mir->blocks)
        VEC_EACH (it, block->instructions)
            if (g_str_has_prefix((*it)->opcode, "G_"))
                return true;
    return false;
}

// Temporaries and named registers are numbered after the function's own.
static uint32_t first_free_number(const MirFunction *mir) {
    uint64_t next = 0;
    GHashTableIter registers;
    g_hash_table_iter_init(&registers, mir->registers);
    for (void *name; g_hash_table_iter_next(&registers, &name, NULL);)
        next = MAX(next, MIN(g_ascii_strtoull((char *)name + 1, NULL, 10), VIRTUAL_NUMBERS) + 1);
    return next;
}

static void connect_blocks(Translator *t, const IndexVec *starts) {
    MachineFunction *out = t->out;
    uint32_t count = out->instructions.count;
    g_autofree const char **labels = g_new0(const char *, count + 1);
    g_autofree uint32_t *targets = g_new(uint32_t, count + 1);
    memset(targets, 0xff, (count + 1) * sizeof *targets);
    for (uint32_t node = 0; node < starts->count; node++)
        labels[starts->at[node]] = out->instructions.at[starts->at[node]].text;
    VEC_EACH (jump, t->jumps)
        targets[jump->instruction] = jump->ahead              ? jump->instruction + jump->ahead
                                     : jump->block == NO_NODE ? count
                                                              : starts->at[jump->block];
    machine_function_connect(out, labels, targets, 0);
    VEC_EACH (block, out->blocks)
        VEC_EACH (call, t->calls)
            if (block->end > block->first && call->instruction + 1 == block->end)
                block->callee = call->callee;
}

static void translator_clear(Translator *t) {
    frame_clear(t);
    liveness_clear(t);
    VEC_FREE(t->defs);
    VEC_FREE(t->uses);
    VEC_FREE(t->jumps);
    VEC_FREE(t->calls);
    VEC_FREE(t->restorers);
    WordMap *maps[] = {&t->registers, &t->divergent, &t->uniform, &t->whole_wave, &t->phi_places};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        word_map_clear(maps[i]);
    g_ptr_array_unref(t->owned);
    g_clear_pointer(&t->lds, g_hash_table_unref);
}

static bool translate(const Assembly *assembly, const MirFunction *mir, unsigned wave_size,
                      MachineFunction *out, GError **error) {
    MirHeader header = {assembly->mir, mir};
    if (!mir->blocks.count)
        return fail_with(error, ERROR_UNSUPPORTED, "the MIR has no body for it");
    header_describe(header, out);
    int64_t is_wave32 = out->descriptor.settings.is_wave32;
    unsigned shown = is_wave32 == UNSAID ? shown_wave_size(mir) : is_wave32 ? 32 : 64;
    out->wave_size = shown ? shown : wave_size ? wave_size : 32;
    out->is_mir = true;
    out->is_bare = header_is_bare(header);
    bool has_generic = has_generic_opcode(mir);
    Translator t = {header,
                    mir,
                    out,
                    out->wave_size,
                    .is_entry = out->is_bare || header_flag(header, "isEntryFunction"),
                    .is_generic = has_generic || (header_flag(header, "legalized") &&
                                                  !header_flag(header, "failedISel")),
                    .place = {.text = "(prologue)"},
                    .owned = g_ptr_array_new_with_free_func(g_free),
                    .next_number = first_free_number(mir)};
    if (!out->is_bare && !header_text(header, "isEntryFunction")) {
        g_autofree char *attributes = header_attributes(header);
        t.is_entry = g_regex_match_simple("^[^@]* amdgpu_(kernel|[a-z]s) ", attributes, 0, 0);
    }
    emit_pseudo(&t, has_generic ? "generic" : "nothing", NULL, 0);
    frame_open(&t);
    find_true_banks(&t);
    mark_whole_wave(&t);
    liveness_begin(&t);
    IndexVec starts = {0};
    translate_blocks(&t, &starts);
    if (t.error)
        g_propagate_error(error, t.error);
    else
        connect_blocks(&t, &starts);
    VEC_FREE(starts);
    translator_clear(&t);
    return !t.error;
}

Assembly *mir_assembly(const char *text, size_t size, const char *name, const char *cpu,
                       GError **error) {
    MirModule *mir = mir_parse(text, size, name, error);
    if (!mir)
        return NULL;
    g_autoptr(Assembly) assembly = assembly_new(name, mir->cpu ? mir->cpu : cpu);
    assembly->mir = mir;
    assembly->translate = translate;
    if (!assembly->target.cpu) {
        fail_with(error, ERROR_BAD_INPUT, "%s: error: it names no processor; add --mcpu", name);
        return NULL;
    }
    VEC_EACH (function, mir->functions) {
        const char *symbol = (*function)->name + (*(*function)->name == '\1');
        Listing *listing = listing_new(symbol);
        listing->mir = *function;
        g_ptr_array_add(assembly->listings, listing);
        g_hash_table_insert(assembly->by_name, (char *)symbol, listing);
    }
    return g_steal_pointer(&assembly);
}

static bool translate_inverted(const Assembly *assembly, const MirFunction *mir, unsigned wave_size,
                               MachineFunction *out, GError **error) {
    out->inverts_garbage = true;
    return translate(assembly, mir, wave_size, out, error);
}

void mir_invert_garbage(Assembly *assembly) {
    assembly->translate = translate_inverted;
}
