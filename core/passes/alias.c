// Plain loads and stores are told apart by address space, by object, and by constant offset.
#include "core/passes/alias.h"

#include "core/llvm/effects.h"
#include "core/llvm/inspect.h"
#include "core/llvm/kinds.h"
#include "core/llvm/uniformity.h"
#include "core/lower/ir/shape.h"

// Offsets stay far from wrapping, even with 32-bit pointers.
enum { MAX_STEPS = 32 };

typedef struct {
    LLVMValueRef object; // what the pointer is based on
    LLVMValueRef base;   // the pointer less `offset`
    int64_t offset, size;
    unsigned address_space;
} Access;

static bool describe_access(LLVMValueRef instruction, Access *access) {
    if (!is_plain_access(instruction))
        return false;
    bool is_load = LLVMIsALoadInst(instruction);
    LLVMTypeRef type = LLVMTypeOf(is_load ? instruction : LLVMGetOperand(instruction, 0));
    if (!has_fixed_size(type))
        return false;
    LLVMTargetDataRef layout =
        LLVMGetModuleDataLayout(LLVMGetGlobalParent(instruction_function(instruction)));
    LLVMValueRef pointer = LLVMGetOperand(instruction, is_load ? 0 : 1);
    *access = (Access){pointer, pointer, 0, (int64_t)LLVMStoreSizeOfType(layout, type),
                       address_space_of(pointer)};
    for (unsigned step = 0; step < MAX_STEPS; step++) {
        if (!LLVMIsAInstruction(access->object) && !LLVMIsAConstantExpr(access->object))
            break;
        LLVMOpcode opcode = opcode_of(access->object);
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast)
            break;
        if (opcode == LLVMGetElementPtr && access->base == access->object &&
            add_constant_offset(layout, access->object, &access->offset))
            access->base = LLVMGetOperand(access->object, 0);
        access->object = LLVMGetOperand(access->object, 0);
    }
    return true;
}

// Made, or promised to be its own, by this call of the function.
static bool is_local_object(LLVMValueRef object) {
    return LLVMIsAArgument(object) ? argument_has_attribute(object, "noalias")
                                   : LLVMIsAAllocaInst(object) != NULL;
}

// An LDS array of no size stands for whatever follows the others, and so do all its like.
static bool is_own_global(LLVMValueRef object) {
    return LLVMIsAGlobalVariable(object) && !LLVMIsDeclaration(object);
}

static bool is_root(LLVMValueRef object) {
    return LLVMIsAArgument(object) || LLVMIsAAllocaInst(object) || LLVMIsAGlobalVariable(object);
}

static bool objects_differ(LLVMValueRef one, LLVMValueRef other) {
    if (one == other || !is_root(one) || !is_root(other))
        return false;
    return is_local_object(one) || is_local_object(other) ||
           (is_own_global(one) && is_own_global(other));
}

// On amdgcn, LDS and private memory overlap only with themselves and flat addresses.
static bool spaces_differ(unsigned one, unsigned other) {
    return one != other && one != AS_FLAT && other != AS_FLAT &&
           (one == AS_LDS || one == AS_PRIVATE || other == AS_LDS || other == AS_PRIVATE);
}

bool memory_conflict(LLVMValueRef one, LLVMValueRef other) {
    bool one_writes = effects_may_write(one), other_writes = effects_may_write(other);
    if (!(one_writes && (other_writes || effects_may_read(other))) &&
        !(other_writes && effects_may_read(one)))
        return false;
    Access first, second;
    if (!describe_access(one, &first) || !describe_access(other, &second))
        return true;
    if (first.base == second.base)
        return first.offset < second.offset + second.size &&
               second.offset < first.offset + first.size;
    return !objects_differ(first.object, second.object) &&
           !(spaces_differ(first.address_space, second.address_space) &&
             function_is_amdgcn(instruction_function(one)));
}
