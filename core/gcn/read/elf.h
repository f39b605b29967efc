// The sections, symbols and relocations of a 64-bit little-endian ELF file. llvm-c/Object.h gives
// neither addends nor the kinds of symbols, and aborts on a corrupt file.
#pragma once

#include "core/support/vec.h"

#include <elf.h>
#include <stdbool.h>

// In a file that is not linked, section N gets the address N << 32.
typedef struct {
    const char *name;
    const uint8_t *bytes; // NULL if the file holds none
    uint64_t address, size, flags, alignment;
    uint32_t type, link, info;
} ElfSection;

typedef struct {
    const char *name;
    uint64_t address, size;
    uint16_t section; // or SHN_UNDEF or SHN_ABS
    uint8_t type;
} ElfSymbol;

typedef struct {
    uint64_t address;
    uint32_t type;
    ElfSymbol symbol;
    int64_t addend;
} ElfRelocation;

typedef struct {
    Elf64_Ehdr header;
    VEC(ElfSection) sections;
    VEC(ElfSymbol) symbols;
    VEC(ElfRelocation) relocations; // by address
} Elf;

bool elf_detect(const void *bytes, size_t size);

// The bytes must outlive it. Fails with ERROR_BAD_INPUT and the cause, which names no file; it must
// be cleared either way.
bool elf_read(Elf *elf, const uint8_t *bytes, size_t size, GError **error);
void elf_clear(Elf *elf);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Elf, elf_clear)

// These give NULL if there is none.
const ElfSection *elf_section_named(const Elf *elf, const char *name);
// Of those that are loaded.
const ElfSection *elf_section_at(const Elf *elf, uint64_t address);
const uint8_t *elf_bytes_at(const Elf *elf, uint64_t address, uint64_t size);
// The first at or after `address` that lies before `end`.
const ElfRelocation *elf_relocation_in(const Elf *elf, uint64_t address, uint64_t end);
