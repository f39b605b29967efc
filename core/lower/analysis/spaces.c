// Which of amdgcn's memories a pointer reaches, whatever casts it has been through.
#include "core/lower/analysis/analysis.h"

enum { MOST_STEPS = 256, ANY_SPACE = 7 };

static bool is_plain_pointer(LLVMValueRef value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind &&
           address_space_of(value) != AS_REGION && address_space_of(value) < AS_CONSTANT_32BIT;
}

static bool compares_amdgcn_functions(const Lowering *l) {
    return l->layout->is_amdgcn && l->pair->sides[TARGET];
}

// LangRef, "Pointer Aliasing Rules", bases it on the one pointer that contributes to it. That rule
// is disputed where a caller could have passed an equal pointer to another object, but a kernel is
// given only the bits.
LLVMValueRef argument_cast_back(const Lowering *l, LLVMValueRef cast) {
    if (!compares_amdgcn_functions(l) || !is_kernel(l->function) || !LLVMIsAIntToPtrInst(cast) ||
        !is_plain_pointer(cast) || address_space_of(cast) != AS_FLAT)
        return NULL;
    LLVMValueRef bits = LLVMIsAPtrToIntInst(LLVMGetOperand(cast, 0));
    LLVMValueRef argument = bits ? LLVMIsAArgument(LLVMGetOperand(bits, 0)) : NULL;
    return argument && address_space_of(argument) == AS_GLOBAL &&
                   LLVMGetIntTypeWidth(LLVMTypeOf(bits)) == 64
               ? argument
               : NULL;
}

// The operands that the pointer is computed from, as a range. False if it starts here.
static bool find_sources(LLVMValueRef pointer, int *first, int *end) {
    if (!LLVMIsAInstruction(pointer) && !LLVMIsAConstantExpr(pointer))
        return false;
    LLVMOpcode opcode = opcode_of(pointer);
    bool merges = opcode == LLVMSelect || opcode == LLVMPHI;
    *first = opcode == LLVMSelect;
    *end = merges ? LLVMGetNumOperands(pointer) : 1;
    return merges || opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast;
}

// One bit for each WaveSpace that its own type or origin allows.
static unsigned spaces_named_by(Lowering *l, LLVMValueRef pointer, bool is_origin) {
    if (!is_plain_pointer(pointer))
        return ANY_SPACE;
    if (argument_cast_back(l, pointer))
        return 1 << SPACE_GLOBAL;
    bool is_given = LLVMIsAArgument(pointer) || is_loaded_from_kernarg(l, pointer);
    if (is_origin && !is_given && !LLVMIsAAllocaInst(pointer) && !LLVMIsAGlobalVariable(pointer))
        return ANY_SPACE;
    if (address_space_of(pointer) != AS_FLAT)
        return 1 << layout_space(l->layout, address_space_of(pointer));
    if (!is_origin)
        return 0;
    return is_given && is_kernel(l->function) ? 1 << SPACE_GLOBAL : ANY_SPACE;
}

bool find_only_space(Lowering *l, LLVMValueRef pointer, WaveSpace *space) {
    if (!compares_amdgcn_functions(l))
        return false;
    LLVMValueRef found[MOST_STEPS] = {pointer};
    unsigned count = 1, spaces = 0;
    for (unsigned next = 0; next < count && spaces != ANY_SPACE; next++) {
        int first, end;
        bool is_origin = !find_sources(found[next], &first, &end);
        spaces |= spaces_named_by(l, found[next], is_origin);
        for (int i = is_origin ? 0 : first; !is_origin && i < end; i++) {
            LLVMValueRef source = LLVMGetOperand(found[next], i);
            unsigned at = 0;
            while (at < count && found[at] != source)
                at++;
            if (at == MOST_STEPS)
                return false;
            found[at] = source;
            count += at == count;
        }
    }
    if (bits_popcount(spaces) != 1)
        return false;
    *space = bits_trailing_zeros(spaces);
    return true;
}

bool points_into_kernarg(Lowering *l, LLVMValueRef pointer) {
    LLVMValueRef only = underlying_objects(l, pointer).only;
    return compares_amdgcn_functions(l) && is_kernel(l->function) && only &&
           LLVMIsAArgument(only) && address_space_of(only) == AS_CONSTANT &&
           l->parameters[value_of(l, only) - l->arguments].flags & ATTR_BYREF;
}

bool is_loaded_from_kernarg(Lowering *l, LLVMValueRef value) {
    return LLVMIsALoadInst(value) && points_into_kernarg(l, LLVMGetOperand(value, 0));
}
