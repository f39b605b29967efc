// Effects that refinement does not see, and of which a caller may have promised the absence.
#include "core/lower/analysis/analysis.h"

// The roots of the memory that it may read, but for its own and for constants.
static uint64_t roots_read(Lowering *l) {
    uint64_t roots = 0;
    VEC_EACH (it, l->instructions) {
        const Value *value = *it;
        AttributeFlags flags =
            is_opaque_call(value)
                ? attributes_of(l->layout, value->handle, LLVMAttributeFunctionIndex).flags
                : ATTRS_NO_READS;
        roots |= has_all(flags, ATTRS_NO_OTHER_READS) ? 0 : ROOT_UNKNOWN;
        if (flags & ATTR_NO_ARGUMENT_READ &&
            !has_property(value, RULE_LOADS | RULE_COPIES | RULE_COMPARES))
            continue;
        for (unsigned i = 0; i < value->operand_count; i++) {
            Roots own = roots_of(l, value->operands[i]->handle);
            roots |= is_constant_global(own.only) ? 0 : own.kinds;
        }
    }
    return (roots & ROOT_UNKNOWN ? UINT64_MAX : roots) & ~(ROOT_LOCAL | ROOT_NULL);
}

static bool is_convergent_inside(Lowering *l) {
    VEC_EACH (value, l->instructions)
        if (LLVMIsACallInst((*value)->handle) &&
            attributes_of(l->layout, (*value)->handle, LLVMAttributeFunctionIndex).flags &
                ATTR_CONVERGENT)
            return true;
    return false;
}

const char *new_effect(Lowering *source, Lowering *target) {
    uint64_t captured = source->kept | source->handed_back;
    if (roots_read(target) & ~roots_read(source))
        return "reads other memory";
    if ((target->kept | target->handed_back) & ROOT_ARGUMENTS & ~captured)
        return "captures another argument";
    return is_convergent_inside(target) && !is_convergent_inside(source) ? "is convergent" : NULL;
}
