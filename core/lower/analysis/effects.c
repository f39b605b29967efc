// Effects that refinement does not see, and of which a caller may have promised the absence.
#include "core/lower/analysis/analysis.h"

// The underlying objects of the memory that it may read, but for its own and for constants.
static uint64_t underlying_read(Lowering *l) {
    uint64_t underlying = 0;
    VEC_EACH (it, l->instructions) {
        const IrValue *value = *it;
        AttributeFlags flags =
            is_opaque_call(value)
                ? attributes_of(l->layout, value->handle, LLVMAttributeFunctionIndex).flags
                : ATTRS_NO_READS;
        underlying |= has_all(flags, ATTRS_NO_OTHER_READS) ? 0 : UNDERLYING_UNKNOWN;
        if (flags & ATTR_NO_ARGUMENT_READ &&
            !has_property(value, RULE_LOADS | RULE_COPIES | RULE_COMPARES))
            continue;
        for (unsigned i = 0; i < value->operand_count; i++) {
            UnderlyingObjects own = underlying_objects(l, value->operands[i]->handle);
            underlying |= is_constant_global(own.only) ? 0 : own.kinds;
        }
    }
    return (underlying & UNDERLYING_UNKNOWN ? UINT64_MAX : underlying) &
           ~(UNDERLYING_LOCAL | UNDERLYING_NULL);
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
    if (underlying_read(target) & ~underlying_read(source))
        return "reads other memory";
    if ((target->kept | target->handed_back) & UNDERLYING_ARGUMENTS & ~captured)
        return "captures another argument";
    return is_convergent_inside(target) && !is_convergent_inside(source) ? "is convergent" : NULL;
}
