// Memory: accesses with their checks and planes, locals and the heap.
#pragma once

#include "core/lower/memory/flow.h"
#include "core/lower/values/objects.h"
#include "core/lower/values/promises.h"

extern const Rule memory_rules[], transfer_rules[], event_rules[], local_rules[];

typedef enum { ACCESS_READ = 1, ACCESS_WRITE = 2 } AccessKind;

typedef struct {
    LLVMValueRef handle; // of the pointer
    Scalar pointer;
    Reg bytes; // 64 bits
    uint64_t alignment;
    AccessKind kind;
    Reg when;
} AccessRequest;

typedef struct {
    Reg object, address, when;
    Reg dead; // it reads as poison: a local outside its lifetime, or memory that is only written
    bool is_sealed;
    WaveAccess access;
    bool planes[PLANE_COUNT]; // the ones in use
} Site;

// A run of up to 16 bytes, lowest address first; or of up to 8 with provenance.
typedef struct {
    Reg planes[PLANE_COUNT];
} Cells;

// Emits the undefined behaviour of the current instruction's access.
Site open_site(Lowering *l, AccessRequest request);
// Whether it is in a constant address space, and may have come there by a cast.
bool is_cast_to_constant(Lowering *l, LLVMValueRef pointer);
bool is_constant_memory(Lowering *l, LLVMValueRef pointer);
// Doubts a call whose attributes rule out its own access through that operand.
void check_call_allows(Lowering *l, const Operation *op, unsigned index, AccessKind kind);
Site site_at(Lowering *l, Site site, Reg offset);

Reg load_plane(Lowering *l, const Site *site, WavePlane plane, unsigned bytes);
// Fills in a plane that is 0 as defined bytes that hold no pointer.
void store_cells(Lowering *l, const Site *site, unsigned bytes, Cells cells);

// The data that a store of the scalar leaves.
static inline Reg stored_sample(Lowering *l, Scalar scalar) {
    return approximate(l, LICENCE_UNDEF | LICENCE_STORED_UNDEF, scalar.value,
                       scalar.from_undef ? scalar.from_undef : l->no);
}

Scalars load_value(Lowering *l, Site site, LLVMTypeRef type);
void store_value(Lowering *l, Site site, LLVMTypeRef type, Scalars value);
// Around a load or a store. `op` is ATOMIC or ATOMIC_END.
void mark_if_atomic(Lowering *l, LLVMValueRef access, WaveOp op);

// transfers.c. The cells are those of one byte.
void fill_bytes(Lowering *l, Site site, Reg count, Cells byte);
void copy_bytes(Lowering *l, Site to, Site from, Reg count, Reg backwards);
// Of a call whose third operand is a length.
Reg transfer_length(Lowering *l, const Operation *op);
Site transfer_site(Lowering *l, const Operation *op, unsigned index, Reg count, AccessKind kind);
Scalars lower_memset(Lowering *l, const Operation *op);
Scalars lower_copy(Lowering *l, const Operation *op); // the rule's detail: they may overlap

// atomics.c
typedef struct {
    LLVMAtomicRMWBinOp kind;
    bool compares;  // with operand 1, and exchanges; the result then ends with whether it did
    unsigned value; // the operand that goes into memory
} AtomicUpdate;

Scalars update_memory(Lowering *l, const Operation *op, Site site, AtomicUpdate update);
// For atomicrmw and cmpxchg.
Scalars update_alone(Lowering *l, const Operation *op, Site site);
// Emits a FENCE or an ATOMIC with the ordering and the scope of the current instruction.
void synchronize(Lowering *l, WaveOp op, LLVMAtomicOrdering ordering, uint8_t family);

// Whether barriers, fences and atomics are events that both sides must go through alike, which is
// how a pair of IR functions is proved. Otherwise they are primitives, which a launch runs.
static inline bool keeps_order(const Lowering *l) {
    return l->pair->sides[TARGET] && !l->pair->options.for_launch;
}

// events.c. For an instruction that only a launch can judge.
void note_other_threads(Lowering *l);
// Whether the call is of an intrinsic for buffers or images whose cache policy says volatile.
bool has_volatile_policy(LLVMValueRef call);
// These keep a volatile or atomic access in its place.
Scalars load_event(Lowering *l, const Operation *op, Scalar pointer, Scalars current);
void store_event(Lowering *l, const Operation *op, Scalar pointer, Scalars value);
void transfer_event(Lowering *l, const Operation *op);

// alias.c
// Of the current instruction's accesses. `tag` may be NULL. What no class can say is a promise
// about the address.
unsigned alias_class_of(Lowering *l, LLVMValueRef tag, Reg address, Reg when);
// For a call that is no access, though its metadata says what its callee's are.
void promise_alias_metadata(Lowering *l);
// Once both sides are lowered.
void relate_alias_classes(Pair *pair);

// clobbers.c. Whether the load keeps !amdgpu.noclobber.
bool is_plainly_unclobbered(Lowering *l, const IrValue *load);

// parallel.c
void declare_parallel_loops(Lowering *l);
// At the start of a block, and at an access or a call, whose address is 0.
void count_parallel_trips(Lowering *l, const Block *block);
void promise_parallel_access(Lowering *l, Reg address, AccessKind kind);

// locals.c
void declare_locals(Lowering *l);
Scalar local_address(Lowering *l, const Local *local);

// After a call of llvm.stackrestore.
void pop_allocas(Lowering *l, const Operation *op);

// lending.c: what a callee may do with the caller's locals.
// After an instruction, notes the locals that it may have let out.
void note_escapes(Lowering *l, const IrValue *value);
// Tells the callee which bytes of them it may use.
void pass_locals(Lowering *l, WaveCall *call, uint64_t untouched_operands);
// A tail call touches neither the caller's allocas nor its byval arguments.
void check_tail_argument(Lowering *l, LLVMValueRef call, unsigned index);
void check_tail_call(Lowering *l, const WaveCall *call);

// freeing.c. Before and after the call is emitted: the object that it frees, or 0 if it cannot.
Reg add_freed_result(Lowering *l, WaveCall *call, bool is_nofree);
void note_freed(Lowering *l, const WaveCall *call, Reg object, bool is_nofree);

// heap.c
enum { ALLOCATION_THROWS = 1 }; // as a rule's detail
// These start as OBJECT_NONE; the second is one of `freed`.
Reg object_variable(Lowering *l);
Reg new_freed_variable(Lowering *l);
Scalars lower_malloc(Lowering *l, const Operation *op);
Scalars lower_calloc(Lowering *l, const Operation *op);
Scalars lower_realloc(Lowering *l, const Operation *op);
Scalars lower_free(Lowering *l, const Operation *op);
// At a return: the contents of allocations that outlive the function.
void show_heap_to_caller(Lowering *l);

// The same before a call that may unwind, unless its callee sees all of that itself.
void show_heap_to_catcher(Lowering *l, const WaveCall *call);
