// What is found out about a pair before any of it is lowered.
#pragma once

#include "core/lower/analysis/state.h"

// caveats.c

const char *format_text(Pair *pair, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Fails the lowering. Handlers may go on, with any value.
void unsupported(Lowering *l, const char *format, ...) G_GNUC_PRINTF(2, 3);
// At the current instruction, or for the pair as a whole.
void caveat(Lowering *l, CaveatKind kind, RulesOut rules_out, const char *what);
void pair_caveat(Pair *pair, CaveatKind kind, RulesOut rules_out, const char *what);
// This side may be undefined in a way that is not modelled.
void doubt(Lowering *l, const char *what);

// scan.c

void scan_function(Lowering *l);
void scan_heap(Pair *pair);
IrValue *value_of(Lowering *l, LLVMValueRef handle);
// Whether it calls the intrinsic whose name starts so.
bool calls_intrinsic(const IrValue *value, const char *prefix);
// An internal variable, of which a pass may know all that it ever holds and all who use it.
bool is_sealed(const Lowering *l, LLVMValueRef global);
// An LDS variable of size zero, which the launch gives its size.
bool is_dynamic_lds(const Lowering *l, LLVMValueRef global);
// LDS that machine code places where it likes, which makes it a local there.
bool is_placed_by_back_end(const Lowering *l, LLVMValueRef global);

// bases.c

void find_underlying_objects(Lowering *l);
UnderlyingObjects underlying_objects(Lowering *l, LLVMValueRef pointer);
// USE_* flags, for an operand that holds pointers.
unsigned pointer_use(Lowering *l, const IrValue *user, unsigned index);
// The local that is the pointer's only root, or NULL.
Local *local_of(Lowering *l, LLVMValueRef pointer);
bool may_be_local(Lowering *l, LLVMValueRef pointer);
uint64_t argument_object(unsigned index);
// The attributes of any of the arguments among the underlying objects.
AttributeFlags promised_of_underlying(const Lowering *l, uint64_t underlying);
// The same, with ATTR_NO_READ and ATTR_NO_WRITE where memory(...) may rule that out.
AttributeFlags forbidden_through(const Lowering *l, uint64_t underlying);

// spaces.c. These find something only in a pair of amdgcn functions.

// The kernel's global argument that an inttoptr makes flat, straight from its ptrtoint; or NULL.
LLVMValueRef argument_cast_back(const Lowering *l, LLVMValueRef cast);
// Whether it is based only on arguments, allocas and variables of one space, and is cast to no
// other. A pointer in a kernel's byref argument counts as an argument.
bool find_only_space(Lowering *l, LLVMValueRef pointer, WaveSpace *space);
// Whether it is based on a kernel's byref argument, which is constant through any cast.
bool points_into_kernarg(Lowering *l, LLVMValueRef pointer);
bool is_loaded_from_kernarg(Lowering *l, LLVMValueRef value);

// pairing.c, provenance.c, undef.c

void pair_locals(Pair *pair);
void scan_memory_accesses(Lowering *l);
// Whether that changed what the pair's memory may hold; if so, both sides need it again.
bool scan_undef(Lowering *l);
bool may_point_at_undef(Lowering *l, LLVMValueRef pointer);
bool may_point_at_from_undef(Lowering *l, LLVMValueRef pointer);
bool constant_holds_undef(LLVMValueRef constant);

// inferred.c

// The callee as the other side's module declares it, or NULL.
LLVMValueRef other_declaration(Lowering *l, LLVMValueRef call);
// Whether nothing forbids taking the callee for the library function of its name.
bool may_be_builtin(const Lowering *l, LLVMValueRef call);
// Whether the callee may lead back to the function.
bool may_call_back(const Lowering *l, LLVMValueRef call);
// library_declaration(), which the pair keeps.
LLVMValueRef as_library_knows(Pair *pair, LLVMValueRef callee);
void find_summaries(Pair *pair);

// initializes.c, convergence.c

bool plainly_initializes(Lowering *l, unsigned parameter);
// The `initializes` of a call counts as a write.
bool initializes_with_callees(Lowering *l, unsigned parameter);
// Or NULL. Any other bundle is unsupported, except an assumption's.
LLVMValueRef convergence_token(Lowering *l, LLVMValueRef call);
void decide_convergence(Pair *pair);

// effects.c

// What only the target does, as in "reads other memory"; or NULL.
const char *new_effect(Lowering *source, Lowering *target);
