// What an instruction or a constant says, with the gaps of the C API and its versions filled in.
#pragma once

#include "core/llvm/names.h"
#include "core/support/bits.h"
#include "core/support/vec.h"

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>

enum {
    // The low bits are LLVMFastMathFlags.
    FLAG_NUW = 1 << 8,
    FLAG_NSW = 1 << 9, // a getelementptr's nusw too
    FLAG_EXACT = 1 << 10,
    FLAG_DISJOINT = 1 << 11,
    FLAG_NNEG = 1 << 12,
    FLAG_SAMESIGN = 1 << 13,
    FLAG_INBOUNDS = 1 << 14,
};

// These take an instruction or a constant expression.
LLVMOpcode opcode_of(LLVMValueRef value);
unsigned flags_of(LLVMValueRef value, LLVMOpcode opcode);

// The bits of an integer or float constant of at most 128 bits.
Bits constant_bits(LLVMValueRef constant);
// The same for the decimal number at `text`, which may be negative; `end` may be NULL.
Bits parse_bits(const char *text, const char **end);

// The caller frees it.
char *type_text(LLVMTypeRef type);
// Equal for equal scopes in one context.
unsigned sync_scope_of(LLVMValueRef instruction);
// What a pointer comes from by getelementptr and addrspacecast, in constants too.
LLVMValueRef underlying_object(LLVMValueRef pointer);
// The function that a call names with its own type, or NULL.
LLVMValueRef direct_callee(LLVMValueRef call);

// NULL if the node has no such operand, or it is null.
LLVMValueRef node_operand(LLVMValueRef node, unsigned index);
// Whether it is that MDString.
bool node_is_string(LLVMValueRef node, const char *text);
// The integer there, or else 0.
uint64_t node_number(LLVMValueRef node, unsigned index);
LLVMValueRef metadata_named(LLVMValueRef instruction, const char *kind);
// Whether a latch has llvm.loop.mustprogress.
bool asks_for_progress(LLVMValueRef terminator);
LLVMValueRef function_metadata_named(LLVMValueRef function, const char *kind);
// A tuple that is no other, whatever it holds.
bool node_is_distinct(LLVMValueRef node);

typedef struct {
    unsigned kind;
    LLVMValueRef node;
} Attachment;

typedef VEC(Attachment) Attachments;

// The metadata of an instruction or a global, but for !dbg. The caller frees the vector.
Attachments attachments_of(LLVMValueRef holder);
// NULL if the function lacks it.
const char *string_attribute(LLVMValueRef function, const char *key);

// Of a function, or of a call, which has its callee's attributes too. NULL if it has none there.
LLVMAttributeRef attribute_at(LLVMValueRef holder, LLVMAttributeIndex index, const char *name);
bool bundle_has_tag(LLVMOperandBundleRef bundle, const char *wanted);

// Whether a constant expression restricts where its result may point.
bool has_inrange(LLVMValueRef expression);

// It may be NULL.
static inline bool is_constant_global(LLVMValueRef value) {
    return value && LLVMIsAGlobalVariable(value) && LLVMIsGlobalConstant(value);
}

static inline bool is_kernel(LLVMValueRef function) {
    unsigned convention = LLVMGetFunctionCallConv(function);
    return convention == LLVMAMDGPUKERNELCallConv || convention == LLVMSPIRKERNELCallConv ||
           convention == LLVMPTXKernelCallConv;
}

static inline bool has_local_linkage(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

// Whether nothing but calls from its own module, by name and in its convention, can reach it.
bool function_is_only_called(LLVMValueRef function);

// Of a load or a store.
static inline bool is_ordered_access(LLVMValueRef access) {
    return LLVMGetVolatile(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
}

// Of a call of memcpy, memmove or memset.
static inline bool is_volatile_transfer(LLVMValueRef call) {
    return LLVMGetNumArgOperands(call) > 3 && !LLVMIsNull(LLVMGetOperand(call, 3));
}

// The operands that carry data: not a call's callee or bundles.
static inline unsigned data_operand_count(LLVMValueRef value) {
    return LLVMIsACallInst(value) ? LLVMGetNumArgOperands(value)
                                  : (unsigned)LLVMGetNumOperands(value);
}

static inline bool is_aggregate(LLVMValueRef constant) {
    return LLVMIsAConstantStruct(constant) || LLVMIsAConstantArray(constant) ||
           LLVMIsAConstantVector(constant);
}
