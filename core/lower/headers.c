// Compares what stands before the two bodies: attributes, conventions and metadata.
#include "core/lower/function.h"
#include "core/lower/ir/difference.h"

static bool is_used(LLVMValueRef value) {
    return LLVMGetFirstUse(value);
}

// Whether the change may rest on what all of its callers do.
static bool may_know_its_callers(Pair *pair) {
    const Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    if (!has_local_linkage(source->function))
        return false;
    // ipsccp empties one that it finds no live call of.
    if (target->instructions.at[0]->rule->opcode == LLVMUnreachable)
        return true;
    if (!is_used(source->function) || !same_attributes(source->function, target->function))
        return is_used(source->function) || LLVMGetFunctionCallConv(source->function) !=
                                                LLVMGetFunctionCallConv(target->function);
    for (unsigned i = 0; i < source->parameter_count; i++)
        if (is_used(LLVMGetParam(source->function, i)) &&
            (!is_used(LLVMGetParam(target->function, i)) ||
             LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(source->function, i))) == LLVMStructTypeKind))
            return true;
    VEC_EACH (value, target->instructions)
        if ((*value)->rule->opcode == LLVMRet && LLVMGetNumOperands((*value)->handle) &&
            LLVMIsUndef(LLVMGetOperand((*value)->handle, 0)))
            return true;
    return false;
}

static bool returns_fresh_memory(const Lowering *l) {
    return !(l->handed_back & ~(UNDERLYING_LOCAL | UNDERLYING_NULL)) && !l->leaks_locals;
}

static bool computes_with_floats(const Lowering *l) {
    VEC_EACH (value, l->instructions)
        if (LLVMCanValueUseFastMathFlags((*value)->handle))
            return true;
    return false;
}

// Off amdgcn, the processor's features decide which registers carry those.
static bool passes_floats_or_vectors(const Lowering *l) {
    g_autofree char *own = type_text(LLVMGlobalGetValueType(l->function));
    g_autoptr(GString) types = g_string_new(own);
    VEC_EACH (value, l->instructions)
        if (is_opaque_call(*value)) {
            g_autofree char *called = type_text(LLVMGetCalledFunctionType((*value)->handle));
            g_string_append(types, called);
        }
    return g_regex_match_simple("[<%]|half|float|double|fp", types->str, 0, 0);
}

static const char *key_of(Pair *pair, LLVMAttributeRef attribute) {
    unsigned length;
    const char *key = LLVMGetStringAttributeKind(attribute, &length);
    return format_text(pair, "%.*s", (int)length, key);
}

static bool is_plainly_kept(void *context, LLVMAttributeRef attribute, LLVMAttributeIndex index) {
    Lowering *target = context;
    const TableRow *row = attribute_row(attribute);
    if (row->traits & ROW_DEFAULTED)
        return target->layout->is_amdgcn || !passes_floats_or_vectors(target);
    if (!(row->traits & ROW_CHECKED) || !is_defined_as(target->function, ROW_EXACT))
        return false;
    if (row->kind == OF_STRING_ATTRIBUTE)
        return amdgpu_attribute_holds(target, key_of(target->pair, attribute));
    if (row->flags & ATTR_INITIALIZES)
        return plainly_initializes(target, index - 1);
    return index == LLVMAttributeReturnIndex && returns_fresh_memory(target);
}

// Its personality, prefix and prologue are its operands.
static bool has_same_surroundings(LLVMValueRef source, LLVMValueRef target) {
    bool same = g_strcmp0(LLVMGetGC(source), LLVMGetGC(target)) == 0 &&
                LLVMGetNumOperands(source) == LLVMGetNumOperands(target);
    for (int i = 0; same && i < LLVMGetNumOperands(source); i++)
        same = same_contents(LLVMGetOperand(source, i), LLVMGetOperand(target, i));
    return same;
}

static bool is_passed_alike(const Attributes *a, const Attributes *b) {
    return !((a->flags ^ b->flags) & (ATTR_BYVAL | ATTR_BYREF | ATTR_INREG)) &&
           (!(a->flags & ATTR_BYVAL) || a->pointee_bytes == b->pointee_bytes);
}

// The promises that are checked with the body hold for the target too, and for what calls it.
static void check_kept_promises(Lowering *source, Lowering *target) {
    AttributeList before =
        attribute_list(&source->pair->arena, source->function, LLVMAttributeFunctionIndex);
    AttributeList after =
        attribute_list(&source->pair->arena, target->function, LLVMAttributeFunctionIndex);
    VEC_EACH (attribute, before) {
        if (!LLVMIsStringAttribute(*attribute) ||
            !(attribute_row(*attribute)->traits & ROW_CHECKED) ||
            !(is_used(target->function) || attribute_list_has(after, *attribute)))
            continue;
        const char *key = key_of(source->pair, *attribute);
        if (!amdgpu_attribute_holds(target, key) && amdgpu_attribute_holds(source, key))
            doubt(target, format_text(source->pair, "\"%s\"", key));
    }
    const char *effect = is_used(target->function) ? new_effect(source, target) : NULL;
    if (effect)
        pair_caveat(
            source->pair, CAVEAT_MODULE, NO_PROOF,
            format_text(source->pair, "the target %s, which a caller may have ruled out", effect));
}

// A buffer resource is only bits here, so nothing follows what is done through one.
static void doubt_resource_promises(const Lowering *source, const Lowering *target) {
    const AttributeFlags of_use = ATTR_NO_READ | ATTR_NO_WRITE | ATTRS_NO_CAPTURE | ATTR_NOFREE;
    for (unsigned i = 0; i < source->parameter_count; i++)
        if (target->arguments[i].shape->has_resource &&
            LLVMGetFirstUse(target->arguments[i].handle) &&
            (target->parameters[i].flags & ~source->parameters[i].flags & of_use ||
             gains_attribute(target, ATTR_NO_ARGUMENT_READ | ATTR_NO_ARGUMENT_WRITE)))
            pair_caveat(
                source->pair, CAVEAT_PROMISE, NO_PROOF,
                format_text(source->pair,
                            "the target promises more about the buffer resource in argument %u",
                            i));
}

// Neither side is lowered with the poison and undef that breaking it gives.
static void doubt_initializes(Lowering *source, Lowering *target) {
    for (unsigned i = 0; i < source->parameter_count; i++) {
        if (!(source->parameters[i].flags & ATTR_INITIALIZES))
            continue;
        if (!plainly_initializes(source, i))
            doubt(source, "initializes");
        if (target->parameters[i].flags & ATTR_INITIALIZES && !initializes_with_callees(target, i))
            doubt(target, "initializes");
    }
}

void compare_signatures(Pair *pair) {
    Lowering *source = pair->sides[SOURCE], *target = pair->sides[TARGET];
    // The attributes of a body that the linker may replace speak of the other bodies too.
    bool is_exact = is_defined_as(target->function, ROW_EXACT);
    g_autofree char *found =
        attribute_difference(source->function, target->function, is_exact, is_plainly_kept, target);
    found = found ? found : metadata_difference(source->function, target->function);
    if (found)
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF, found);
    if (!is_exact && source->attributes & ~target->attributes & ATTR_CONVERGENT)
        pair_caveat(pair, CAVEAT_MODULE, NO_PROOF,
                    "the body that the linker keeps may be convergent");
    for (unsigned i = 0; i < source->parameter_count; i++)
        if (!is_passed_alike(&source->parameters[i], &target->parameters[i]))
            pair_caveat(pair, CAVEAT_ABI, NO_VERDICT,
                        format_text(pair, "argument %u is passed in another way", i));
    if (!has_same_surroundings(source->function, target->function))
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF,
                    "its collector, personality, prefix or prologue changed");
    if (source->assumed_flags && computes_with_floats(source))
        doubt(source, "its attributes about fast math");
    if (LLVMGetFunctionCallConv(source->function) != LLVMGetFunctionCallConv(target->function) &&
        !function_is_only_called(target->function))
        pair_caveat(pair, CAVEAT_ABI, NO_PROOF, "the calling convention changed");
    check_kept_promises(source, target);
    doubt_resource_promises(source, target);
    doubt_initializes(source, target);
    if (may_know_its_callers(pair))
        pair_caveat(pair, CAVEAT_MODULE, NO_WITNESS,
                    "the function is internal, and its callers may justify the change");
}

static bool has_all_but_needs(AttributeList list, AttributeList wanted, int index) {
    VEC_EACH (attribute, wanted) {
        const TableRow *row = attribute_row(*attribute);
        bool is_need = index < 0 && row->kind == OF_STRING_ATTRIBUTE && row->traits & ROW_CHECKED;
        if (!is_need && !(row->class == ROW_PROMISE && attribute_is_off(*attribute)) &&
            !attribute_list_has(list, *attribute))
            return false;
    }
    return true;
}

bool changes_only_needs(Pair *pair) {
    LLVMValueRef source = pair->sides[SOURCE]->function, target = pair->sides[TARGET]->function;
    if (same_attributes(source, target))
        return false;
    for (int index = -1; index <= (int)LLVMCountParams(source); index++) {
        AttributeList before = attribute_list(&pair->arena, source, index);
        AttributeList after = attribute_list(&pair->arena, target, index);
        if (!has_all_but_needs(before, after, index) || !has_all_but_needs(after, before, index))
            return false;
    }
    return same_but_for_attributes(source, target);
}
