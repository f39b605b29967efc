// An AMDGPU code object, linked or not: its target, functions, descriptors and data.
// AMDGPUUsage, "ELF Code Object".
#pragma once

#include "core/gcn/read/descriptor.h"
#include "core/gcn/read/elf.h"

typedef enum { SYSTEM_NONE, SYSTEM_HSA, SYSTEM_PAL, SYSTEM_MESA } System;

// A feature of the target id. Code for FEATURE_ANY must run with it on and with it off.
typedef enum { FEATURE_ANY, FEATURE_OFF, FEATURE_ON } FeatureSetting;

typedef struct {
    const char *cpu;
    System system;
    FeatureSetting xnack, sram_ecc;
} TargetId;

// "Relocation Records"
enum {
    R_AMDGPU_ABS32_LO = 1,
    R_AMDGPU_ABS32_HI = 2,
    R_AMDGPU_ABS64 = 3,
    R_AMDGPU_ABS32 = 6,
    R_AMDGPU_GOTPCREL32_LO = 8,
    R_AMDGPU_GOTPCREL32_HI = 9,
    R_AMDGPU_REL32_LO = 10,
    R_AMDGPU_REL32_HI = 11,
    R_AMDGPU_RELATIVE64 = 13,
};

typedef struct {
    GBytes *bytes;
    Elf elf;
    TargetId target;     // its `cpu` is NULL if the processor has no model
    GHashTable *symbols; // by name
    json_t *metadata;    // an object, perhaps empty
} CodeObject;

// Fails with ERROR_BAD_INPUT and the cause, which names no file.
CodeObject *object_read(GBytes *bytes, GError **error);
void object_free(CodeObject *object);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CodeObject, object_free)

// A defined one, or NULL.
const ElfSymbol *object_symbol(const CodeObject *object, const char *name);
// Its own size, or if it states none, the bytes up to the next symbol.
uint64_t object_symbol_size(const CodeObject *object, const ElfSymbol *symbol);

// Adds what the object declares of the function. False if that is malformed.
bool object_describe(const CodeObject *object, const char *function, Descriptor *descriptor);
// The address at which the kernel's descriptor starts it, if the object is linked; else its
// symbol's.
uint64_t object_entry(const CodeObject *object, const ElfSymbol *function);
// PAL's SPI_PS_INPUT_ADDR, which is the union over all functions; or UNSAID.
int64_t object_ps_inputs(const CodeObject *object);

// A place in the object, or in another. Data that no symbol covers goes by its section's name.
typedef struct {
    const char *symbol; // NULL if it lies nowhere
    int64_t offset;
} SymbolOffset;

SymbolOffset object_place_of(const CodeObject *object, uint64_t address);
// What the relocation points at, but for the last `bias` bytes of its addend.
SymbolOffset object_relocation_target(const CodeObject *object, const ElfRelocation *relocation,
                                      int64_t bias);

typedef struct {
    uint64_t offset;
    SymbolOffset target;
} DataPointer;

typedef struct {
    const uint8_t *bytes; // NULL for zeros
    uint64_t size, alignment;
    bool is_writable, is_code;
    VEC(DataPointer) pointers; // the caller frees these
} Data;

// False if the object does not define it.
bool object_data(const CodeObject *object, const char *symbol, Data *data);
