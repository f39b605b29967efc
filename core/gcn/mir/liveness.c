// Liveness flags are promises that later passes rely on. Where `killed`, `dead`, an `undef`
// definition or a missing live-in calls a register dead that a later instruction may read, the
// register becomes undefined. Liveness is LLVM's own: along the edges, in halves of dwords.
#include "core/gcn/mir/translator.h"
#include "core/gcn/read/mir_syntax.h"

#include <string.h>

struct Liveness {
    WordMap units; // by twice the location plus the half: the index, plus one
    IndexVec keys; // the other way round
    uint32_t words;
    uint64_t *live_in; // `words` for each block
    WordMap lies;      // from an instruction or a block to the IndexVec of units that it spoils
    GPtrArray *lists;
    bool has_flags; // `killed`, `dead` and the live-ins count, and not only `undef`
    bool is_reserved[LOCATION_SHADOW];
};

typedef struct {
    uint32_t first, end; // keys
} Halves;

static Halves halves_of(Operand named) {
    uint32_t first = 2 * named.location + named.low / 16;
    return (Halves){first, first + (named.half ? 1 : 2 * named.count)};
}

static uint32_t unit_of(struct Liveness *all, uint32_t key) {
    uint32_t unit = GPOINTER_TO_UINT(word_map_get(&all->units, key));
    if (!unit) {
        VEC_PUSH(all->keys, key);
        word_map_set(&all->units, key, GUINT_TO_POINTER(unit = all->keys.count));
    }
    return unit - 1;
}

static bool has(const uint64_t *set, uint32_t unit) {
    return set[unit / 64] >> unit % 64 & 1;
}

static void put(struct Liveness *all, uint64_t *set, Halves halves, bool value) {
    for (uint32_t key = halves.first; key < halves.end; key++) {
        uint32_t unit = unit_of(all, key);
        set[unit / 64] = (set[unit / 64] & ~(UINT64_C(1) << unit % 64)) | (uint64_t)value
                                                                              << unit % 64;
    }
}

static void reserve(struct Liveness *all, Operand named) {
    for (unsigned i = 0; !location_is_virtual(named.location) && i < named.count; i++)
        all->is_reserved[named.location + i] = true;
}

// LLVM does not track these. MIR lists some only in part, so all that may be one count.
static void find_reserved(Translator *t) {
    enum { STACK_POINTER = 32, BASE_POINTER = 34 };
    struct Liveness *all = t->liveness;
    for (Location location = LOCATION_TTMP; location < LOCATION_VGPR; location++)
        all->is_reserved[location] = location != LOCATION_SCC;
    reserve(all, fixed_register(STACK_POINTER, BASE_POINTER - STACK_POINTER + 1));
    g_autofree char *descriptor = header_register(t->header, "scratchRSrcReg");
    Operand named;
    if (descriptor && physical_register(t, descriptor, &named))
        reserve(all, named);
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions) {
            const MirOperand *mask = explicit_use(*it, 0);
            bool is_wide = opcode_name_matches("*WWM* V_WRITELANE_B32 SI_*_VGPR", (*it)->opcode);
            if (g_str_equal((*it)->opcode, "ENTER_STRICT_WWM") ||
                (strstr((*it)->opcode, "S_OR_SAVEEXEC") && mask && g_str_equal(mask->text, "-1") &&
                 !strstr(*(*it)->source, "frame-")))
                reserve(all, fixed_register(LOCATION_VGPR, VGPR_COUNT));
            VEC_EACH (operand, (*it)->operands)
                if (is_wide && named_register(t, operand, &named) && is_vector_register(named))
                    reserve(all, named);
        }
}

static bool is_ignored(const MirInstruction *instruction) {
    return g_str_equal(instruction->opcode, "BUNDLE") ||
           g_str_has_prefix(instruction->opcode, "DBG_");
}

static void note_lie(struct Liveness *all, const void *place, const uint64_t *live, Halves halves) {
    for (uint32_t key = halves.first; key < halves.end; key++) {
        if (!has(live, unit_of(all, key)) ||
            (!location_is_virtual(key / 2) && all->is_reserved[key / 2]))
            continue;
        IndexVec *keys = pointer_map_get(&all->lies, place);
        if (!keys) {
            g_ptr_array_add(all->lists, keys = g_new0(IndexVec, 1));
            pointer_map_set(&all->lies, place, keys);
        }
        index_add_once(keys, key);
    }
}

static void put_definitions(Translator *t, const MirInstruction *instruction, uint64_t *live) {
    Operand named;
    VEC_EACH (operand, instruction->operands)
        if (operand->is_definition && named_register(t, operand, &named))
            put(t->liveness, live, halves_of(named), false);
}

// A register that is dead as a whole may still have a part that another operand defines.
static bool is_revived(Translator *t, const MirInstruction *instruction, Operand dead) {
    Operand named;
    VEC_EACH (operand, instruction->operands)
        if (operand->is_definition && !mir_has_flag(operand->text, "dead") &&
            named_register(t, operand, &named) && named.location < dead.location + dead.count &&
            dead.location < named.location + named.count)
            return true;
    return false;
}

// Takes `live` from after the instruction to before it.
static void step_back(Translator *t, const MirInstruction *instruction, uint64_t *live,
                      bool notes) {
    struct Liveness *all = t->liveness;
    Operand named;
    VEC_EACH (operand, instruction->operands)
        if (notes && all->has_flags && mir_has_flag(operand->text, "dead") &&
            named_register(t, operand, &named) && !is_revived(t, instruction, named))
            note_lie(all, instruction, live, halves_of(named));
    put_definitions(t, instruction, live);
    VEC_EACH (operand, instruction->operands) {
        bool forgets = operand->is_definition && operand->is_undef && operand->reg;
        bool kills = all->has_flags && mir_has_flag(operand->text, "killed");
        if (mir_is_phi(instruction) || (!forgets && !kills) || !named_register(t, operand, &named))
            continue;
        Halves whole = halves_of(operand->reg ? virtual_register(t, operand->reg)->whole : named);
        if (notes)
            note_lie(all, instruction, live, whole);
        if (forgets)
            put(all, live, whole, false);
    }
    VEC_EACH (operand, instruction->operands)
        if (!operand->is_definition && !operand->is_undef && !mir_is_phi(instruction) &&
            named_register(t, operand, &named))
            put(all, live, halves_of(named), true);
}

static void put_phi_sources(Translator *t, uint32_t from, uint32_t to, uint64_t *live) {
    Operand named;
    VEC_EACH (it, t->mir->blocks.at[to].instructions) {
        const MirOperand *operands = (*it)->operands.at;
        for (unsigned i = 1; mir_is_phi(*it) && i + 1 < (*it)->operands.count; i += 2)
            if (operands[i + 1].block == from && !operands[i].is_undef &&
                named_register(t, &operands[i], &named))
                put(t->liveness, live, halves_of(named), true);
    }
}

// Tells whether what is live at its top has changed.
static bool walk_block(Translator *t, uint32_t node, uint64_t *live, bool notes) {
    struct Liveness *all = t->liveness;
    const MirBlock *block = &t->mir->blocks.at[node];
    memset(live, 0, all->words * sizeof *live);
    VEC_EACH (next, t->mir->graph->successors[node]) {
        for (uint32_t i = 0; i < all->words; i++)
            live[i] |= all->live_in[(size_t)*next * all->words + i];
        put_phi_sources(t, node, *next, live);
    }
    for (uint32_t i = block->instructions.count; i--;)
        if (!is_ignored(block->instructions.at[i]))
            step_back(t, block->instructions.at[i], live, notes);
    uint64_t *known = &all->live_in[(size_t)node * all->words];
    bool has_changed = memcmp(known, live, all->words * sizeof *live) != 0;
    memcpy(known, live, all->words * sizeof *live);
    return has_changed;
}

static void note_missing_live_ins(Translator *t, const MirBlock *block, uint64_t *live) {
    struct Liveness *all = t->liveness;
    Operand named;
    VEC_EACH (line, block->live_ins)
        for (const char *at = t->header.module->lines[*line - 1]; (at = strchr(at, '$'));)
            if (physical_register(t, ++at, &named))
                for (Halves halves = halves_of(named); halves.first < halves.end; halves.first++)
                    if (word_map_get(&all->units, halves.first))
                        put(all, live, (Halves){halves.first, halves.first + 1}, false);
    for (uint32_t unit = 0; unit < all->keys.count; unit++)
        if (!location_is_virtual(all->keys.at[unit] / 2))
            note_lie(all, block, live, (Halves){all->keys.at[unit], all->keys.at[unit] + 1});
}

static void number_units(Translator *t) {
    Operand named;
    VEC_EACH (block, t->mir->blocks)
        VEC_EACH (it, block->instructions)
            VEC_EACH (operand, (*it)->operands) {
                if (is_ignored(*it) || !named_register(t, operand, &named))
                    continue;
                Halves halves =
                    halves_of(operand->reg ? virtual_register(t, operand->reg)->whole : named);
                for (uint32_t key = halves.first; key < halves.end + (halves.end & 1); key++)
                    unit_of(t->liveness, key);
            }
}

static void free_list(void *list) {
    VEC_FREE(*(IndexVec *)list);
    g_free(list);
}

void liveness_begin(Translator *t) {
    struct Liveness *all = t->liveness = g_new0(struct Liveness, 1);
    uint32_t blocks = t->mir->blocks.count;
    all->lists = g_ptr_array_new_with_free_func(free_list);
    all->has_flags = header_flag(t->header, "tracksRegLiveness");
    find_reserved(t);
    if (!all->has_flags && !g_hash_table_size(t->mir->registers))
        return;
    number_units(t);
    if (t->error)
        return;
    all->words = all->keys.count / 64 + 1;
    all->live_in = g_new0(uint64_t, (size_t)blocks * all->words);
    g_autofree uint64_t *live = g_new(uint64_t, all->words);
    for (bool has_changed = blocks > 1 || t->mir->graph->successors[0].count; has_changed;) {
        has_changed = false;
        for (uint32_t node = blocks; node--;)
            has_changed |= walk_block(t, node, live, false);
    }
    for (uint32_t node = 0; node < blocks; node++) {
        walk_block(t, node, live, true);
        // GlobalISel lists the arguments only once it is done, and the block that stands in for
        // preloading lists only what it reads itself.
        if (all->has_flags &&
            (node || !(t->is_generic || header_number(t->header, "numKernargPreloadSGPRs", 0))))
            note_missing_live_ins(t, &t->mir->blocks.at[node], live);
    }
}

static bool lists(const IndexVec *keys, uint32_t key) {
    VEC_EACH (other, *keys)
        if (*other == key)
            return true;
    return false;
}

static void spoil(Translator *t, const void *place) {
    const IndexVec *keys = pointer_map_get(&t->liveness->lies, place);
    for (uint32_t i = 0; keys && i < keys->count; i++) {
        uint32_t key = keys->at[i];
        Operand dword = fixed_register(key / 2, 1);
        if (!lists(keys, key ^ 1))
            emit_undefined(t, field_of(t, dword, 16 * (key & 1), 16));
        else if (!(key & 1))
            emit_undefined(t, dword);
    }
}

void liveness_spoil_entry(Translator *t) {
    spoil(t, &t->mir->blocks.at[t->block]);
}

void liveness_spoil(Translator *t) {
    spoil(t, t->at);
}

bool liveness_spoils(const Translator *t) {
    return pointer_map_get(&t->liveness->lies, t->at);
}

void liveness_forget(Translator *t, Operand result) {
    if (result.kind != OPERAND_REGISTER)
        return;
    for (unsigned i = 0; !location_is_virtual(result.location) && i < result.count; i++)
        if (t->liveness->is_reserved[result.location + i])
            return;
    emit_undefined(t, result);
}

void liveness_clear(Translator *t) {
    struct Liveness *all = t->liveness;
    if (!all)
        return;
    word_map_clear(&all->units);
    word_map_clear(&all->lies);
    VEC_FREE(all->keys);
    g_free(all->live_in);
    g_ptr_array_unref(all->lists);
    g_clear_pointer(&t->liveness, g_free);
}
