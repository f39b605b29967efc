// Whether a pair moves pointers through memory, and whether it may read other bytes as one. If
// not, provenance and wild pointers are left out of its programs.
#include "core/lower/analysis/analysis.h"

enum { LOADS_POINTERS = 1, STORES_DATA = 2 };

static void note(Lowering *l, LLVMValueRef pointer, unsigned memory_accesses) {
    Local *local = local_of(l, pointer);
    uint8_t *seen =
        local && local->own_region ? &local->memory_accesses : &l->pair->shared_accesses;
    *seen |= memory_accesses;
    l->pair->has_wild_pointers |= *seen == (LOADS_POINTERS | STORES_DATA);
}

static void note_load(Lowering *l, const Shape *shape, LLVMValueRef pointer) {
    l->pair->tracks_provenance |= shape->has_pointer;
    note(l, pointer, shape->has_pointer ? LOADS_POINTERS : 0);
}

static void note_store(Lowering *l, const Shape *shape, LLVMValueRef pointer) {
    l->writes_memory = true;
    l->pair->tracks_provenance |= shape->has_pointer;
    for (uint32_t i = 0; i < shape->count; i++)
        if (shape->types[i].kind != TYPE_POINTER || shape->has_padding)
            note(l, pointer, STORES_DATA);
}

static void note_instruction(Lowering *l, const IrValue *value) {
    LLVMValueRef handle = value->handle;
    unsigned opcode = value->rule->opcode;
    bool copies = has_property(value, RULE_COPIES) || is_intrinsic(value, "realloc");
    if (has_property(value, RULE_LOADS)) {
        note_load(l, value->shape, LLVMGetOperand(handle, 0));
    } else if (has_property(value, RULE_STORES)) {
        note_store(l, value->operands[0]->shape, LLVMGetOperand(handle, 1));
    } else if (opcode == LLVMAtomicRMW || opcode == LLVMAtomicCmpXchg) {
        note_load(l, value->shape, LLVMGetOperand(handle, 0));
        note_store(l, value->operands[1]->shape, LLVMGetOperand(handle, 0));
    } else if (copies || has_property(value, RULE_FILLS) || is_intrinsic(value, "calloc")) {
        l->writes_memory = true;
        l->pair->tracks_provenance |= copies;
        note(l, value->local ? handle : LLVMGetOperand(handle, 0), STORES_DATA);
    }
    l->writes_memory |= opcode == LLVMFence || opcode == LLVMStore;
}

// A constant may hold numbers where a pointer is loaded from.
static bool may_load_constant_as_pointer(Lowering *l, const IrValue *value) {
    return value->rule->opcode == LLVMLoad && value->shape->has_pointer &&
           is_constant_global(underlying_objects(l, LLVMGetOperand(value->handle, 0)).only);
}

void scan_memory_accesses(Lowering *l) {
    // LangRef gives such a pointer more rights than the original, but passes do not agree.
    if (l->side == TARGET && l->casts_to_pointers && !l->pair->has_wild_pointers)
        pair_caveat(l->pair, CAVEAT_MEMORY, NO_PROOF,
                    "only the target makes a pointer from an integer");
    if (l->side == TARGET && l->casts_arguments_back && l->pair->sides[SOURCE]->casts_to_pointers)
        pair_caveat(l->pair, CAVEAT_MEMORY, NO_WITNESS,
                    "the source's pointers from integers may be based on an argument too");
    l->pair->has_wild_pointers |= l->casts_to_pointers;
    VEC_EACH (value, l->instructions) {
        note_instruction(l, *value);
        l->pair->has_wild_pointers |= may_load_constant_as_pointer(l, *value);
    }
}
