// What the programs of a pair have in common: inputs, named objects, callees and alias classes.
// Each is found by a key, so that both lowerings arrive at the same index.
#pragma once

#include "core/support/vec.h"
#include "core/wave/ops.h"

typedef enum { TYPE_INTEGER, TYPE_FLOAT, TYPE_POINTER } WaveTypeKind;

// Where a pointer points. Flat pointers reach all three; targets with one space use SPACE_GLOBAL.
typedef enum { SPACE_GLOBAL, SPACE_LDS, SPACE_PRIVATE } WaveSpace;

// A 32-bit LDS or private address is the low half of a flat one.
#define LDS_APERTURE UINT64_C(0x7000000000000000)
#define PRIVATE_APERTURE UINT64_C(0x7100000000000000)

static inline bool wave_is_private_address(uint64_t address) {
    return address >> 32 == PRIVATE_APERTURE >> 32;
}

static inline uint64_t wave_aperture(WaveSpace space) {
    return space == SPACE_LDS ? LDS_APERTURE : space == SPACE_PRIVATE ? PRIVATE_APERTURE : 0;
}

typedef struct {
    WaveTypeKind kind;
    uint8_t width;
    uint8_t format; // FloatFormat of a float, WaveSpace of a pointer
} WaveType;

// Ids are grouped so that the high bits alone tell most objects apart.
enum {
    OBJECT_WIDTH = 16,
    OBJECT_NONE = 0,               // of null: base 0, size 0
    OBJECT_FIRST_GLOBAL = 1,       // then the globals
    OBJECT_FIRST_UNNAMED = 0x1000, // the caller's other objects
    OBJECT_FIRST_NOALIAS = 0x4000, // no argument and no initial memory points at this or later ones
    OBJECT_FIRST_ESCAPED = 0x6000, // locals that a callee may see
    OBJECT_FIRST_PRIVATE = 0x8000, // locals that no callee sees, and none points at
    OBJECT_WILD = 0xffff,          // of a pointer made from an integer: use OBJECT_AT
};

typedef enum { PART_VALUE, PART_POISON, PART_OBJECT, PART_COUNT } WavePart;

typedef enum {
    INPUT_ARGUMENT,
    INPUT_WORKITEM_X, // counts up along the lanes of a wave, row by row
    INPUT_ID,         // any other id or state of the launch
    INPUT_GARBAGE,    // a register that nothing has set
    INPUT_UNDEF,      // one bit: the argument just before it is undef
} WaveInputKind;

// One scalar that comes from outside. Vectors and aggregates are one input an element.
typedef struct {
    const char *key;  // "arg2.0" for the first element of the third argument, "workitem.id.x"
    const char *name; // as the user knows it: "%x", "%v[1]"
    WaveInputKind kind;
    WaveType type;
    bool uniform;
    bool may_be_poison;
    // Hints for choosing inputs; the program itself must say what happens outside them.
    Bits low, span;           // values from low to low + span - 1, wrapping; any if span is 0
    uint64_t dereferenceable; // bytes
    uint32_t alignment;
    uint16_t object; // what a pointer's PART_OBJECT always is, if not OBJECT_NONE
    bool is_buffer;  // a buffer resource, whose low bits are an address
    uint64_t
        writable; // bytes that count as stored to at the entry, so that a target may store there
} WaveInput;

static inline uint32_t wave_input_imm(uint32_t index, WavePart part) {
    return index * PART_COUNT + part;
}

static inline unsigned wave_part_width(WaveType type, WavePart part) {
    return part == PART_VALUE ? type.width : part == PART_POISON ? 1 : OBJECT_WIDTH;
}

// The bytes of an initializer that hold a pointer: the target's base is added to them.
typedef struct {
    uint64_t offset;
    uint16_t target;
    uint8_t bytes;
} WaveRelocation;

typedef enum { OBJECT_GLOBAL, OBJECT_NOALIAS, OBJECT_ESCAPED, OBJECT_PRIVATE } WaveObjectKind;

// A global, the target of a noalias argument, or a local. Locals start as undef, belong to one
// lane, and are not compared at the end. A local with one key has one address on both sides.
typedef struct {
    const char *key, *name;
    WaveObjectKind kind;
    WaveSpace space;
    uint16_t id;
    bool sized; // otherwise the inputs choose a size of at least `size`
    bool constant;
    bool captured;  // a local or noalias object that others may reach without being passed it
    bool is_copy;   // of a byval argument: it belongs to this thread
    bool is_sealed; // an internal global, of which a pass may know every use
    bool dead_on_return, dead_on_unwind; // nobody sees what it holds then
    uint64_t size;
    uint32_t alignment;
    // The bytes of a constant with a known initializer, or NULL. The interface frees these.
    uint8_t *contents;
    uint8_t *poison_bytes, *undef_bytes; // one flag for a byte of `contents`, or NULL for none
    VEC(WaveRelocation) relocations;
} WaveObject;

typedef struct {
    const char *key, *name;
    // It has a meaning that is not modelled (an intrinsic, a library function, a body in the
    // module), so nothing that depends on it is a witness.
    bool has_hidden_meaning;
} WaveCallee;

// Class 0 may alias anything. Overlapping accesses of two disjoint classes, one of them a store,
// are undefined behaviour.
enum { MAX_ALIAS_CLASSES = 64 };

enum { WAVE_GROUP_LIMIT = 1024 };

// What the source says of its workgroup. Work-items fill waves in the order of x, y and z.
typedef struct {
    unsigned size[3];        // all 0 if the launch chooses
    unsigned least, limit;   // of work-items
    unsigned most_groups[3]; // on each axis; 0 for any number
    unsigned code_object;    // the version that lays out its implicit arguments; 0 off HSA
} WaveGroup;

typedef struct {
    GStringChunk *strings;
    GHashTable *indices;
    VEC(WaveInput) inputs;
    VEC(WaveObject) objects;
    VEC(WaveCallee) callees;
    IndexVec objects_of_kind[OBJECT_PRIVATE + 1];
    bool casts_to_pointers; // the source does, so bytes without provenance may be a pointer's
    bool callees_retype;    // one may write what the function accesses, as any type
    uint64_t disjoint_classes[MAX_ALIAS_CLASSES]; // bit b of element a: a and b are disjoint
    // Bit b of element a: an access of class b promises all that one of class a does.
    uint64_t stricter_classes[MAX_ALIAS_CLASSES];
    uint64_t typed_classes; // those that also say something about the accesses of other functions
    WaveGroup group;
    unsigned pointer_width; // of flat addresses: 64 unless set to fewer
    bool has_apertures;     // as hardware has them: global memory ends well below
    bool reads_wave_size;   // a lowering used the wave size other than in a cross-lane operation
} WaveInterface;

WaveInterface *wave_interface_new(void);
void wave_interface_free(WaveInterface *interface);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WaveInterface, wave_interface_free)

// These return the entry with that key, adding a copy of the given one if it is new. A pointer to
// an entry is good until the next is added.
uint32_t wave_add_input(WaveInterface *interface, WaveInput input);
uint32_t wave_add_callee(WaveInterface *interface, WaveCallee callee);
// Assigns the id. NULL if that kind has no ids left.
WaveObject *wave_add_object(WaveInterface *interface, WaveObject object);

// -1 if there is none.
int wave_find_input(const WaveInterface *interface, const char *key);
// NULL for unnamed objects.
const WaveObject *wave_find_object(const WaveInterface *interface, unsigned id);

static inline bool wave_is_local(unsigned id) {
    return id >= OBJECT_FIRST_ESCAPED;
}

// Whether the input is followed by its INPUT_UNDEF.
static inline bool wave_may_be_undef(const WaveInterface *interface, uint32_t index) {
    return index + 1 < interface->inputs.count &&
           interface->inputs.at[index + 1].kind == INPUT_UNDEF;
}
