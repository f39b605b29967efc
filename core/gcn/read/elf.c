#include "core/gcn/read/elf.h"

#include "core/support/error.h"

#include <stdlib.h>
#include <string.h>

bool elf_detect(const void *bytes, size_t size) {
    return size >= SELFMAG && !memcmp(bytes, ELFMAG, SELFMAG);
}

static bool fits(uint64_t offset, uint64_t size, uint64_t whole) {
    return offset <= whole && size <= whole - offset;
}

static const char *string_at(const Elf *elf, uint32_t table, uint64_t offset) {
    const ElfSection *strings = table < elf->sections.count ? &elf->sections.at[table] : NULL;
    if (!strings || !strings->bytes || offset >= strings->size ||
        !memchr(strings->bytes + offset, '\0', strings->size - offset))
        return NULL;
    return (const char *)strings->bytes + offset;
}

static bool is_linked(const Elf *elf) {
    return elf->header.e_type != ET_REL;
}

static bool read_sections(Elf *elf, const uint8_t *bytes, size_t size, GError **error) {
    const Elf64_Ehdr *header = &elf->header;
    if (!header->e_shnum || header->e_shentsize != sizeof(Elf64_Shdr))
        return fail_with(error, ERROR_BAD_INPUT, "it has no table of sections");
    if (!fits(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), size))
        return fail_with(error, ERROR_BAD_INPUT, "it ends before its table of sections does");
    g_autofree Elf64_Shdr *table =
        g_memdup2(bytes + header->e_shoff, header->e_shnum * sizeof *table);
    for (uint64_t i = 0; i < header->e_shnum; i++) {
        const Elf64_Shdr *raw = &table[i];
        bool has_bytes = raw->sh_type != SHT_NOBITS && raw->sh_type != SHT_NULL;
        uint64_t address = is_linked(elf) ? raw->sh_addr : i << 32;
        if ((has_bytes && !fits(raw->sh_offset, raw->sh_size, size)) ||
            !fits(address, raw->sh_size, INT64_MAX))
            return fail_with(error, ERROR_BAD_INPUT, "section %u lies beyond its end", (unsigned)i);
        VEC_PUSH(elf->sections,
                 (ElfSection){NULL, has_bytes ? bytes + raw->sh_offset : NULL, address,
                              raw->sh_size, raw->sh_flags, raw->sh_addralign, raw->sh_type,
                              raw->sh_link, raw->sh_info});
    }
    for (unsigned i = 0; i < header->e_shnum; i++)
        if (!(elf->sections.at[i].name = string_at(elf, header->e_shstrndx, table[i].sh_name)))
            return fail_with(error, ERROR_BAD_INPUT, "the name of section %u is corrupt", i);
    return true;
}

static bool read_symbol(const Elf *elf, uint32_t table_index, uint64_t index, ElfSymbol *symbol) {
    const ElfSection *table =
        table_index < elf->sections.count ? &elf->sections.at[table_index] : NULL;
    Elf64_Sym raw;
    if (!table || !table->bytes || index >= table->size / sizeof raw)
        return false;
    memcpy(&raw, table->bytes + index * sizeof raw, sizeof raw);
    *symbol = (ElfSymbol){string_at(elf, table->link, raw.st_name), raw.st_value, raw.st_size,
                          raw.st_shndx, ELF64_ST_TYPE(raw.st_info)};
    if (raw.st_shndx == SHN_UNDEF || raw.st_shndx >= SHN_LORESERVE) {
        symbol->section = raw.st_shndx == SHN_ABS ? SHN_ABS : SHN_UNDEF;
        return symbol->name;
    }
    if (raw.st_shndx >= elf->sections.count)
        return false;
    symbol->address += is_linked(elf) ? 0 : elf->sections.at[raw.st_shndx].address;
    return symbol->name;
}

// A stripped file still has those that the loader needs.
static bool read_symbols(Elf *elf, GError **error) {
    uint32_t table = 0;
    for (uint32_t i = 1; i < elf->sections.count; i++)
        if (elf->sections.at[i].type == SHT_SYMTAB ||
            (elf->sections.at[i].type == SHT_DYNSYM && !table))
            table = i;
    for (uint64_t i = 1; table && i < elf->sections.at[table].size / sizeof(Elf64_Sym); i++) {
        ElfSymbol symbol;
        if (!read_symbol(elf, table, i, &symbol))
            return fail_with(error, ERROR_BAD_INPUT, "symbol %u is corrupt", (unsigned)i);
        VEC_PUSH(elf->symbols, symbol);
    }
    return true;
}

// Outside HSA, the addend stands where the value will. No addend needs more than 32 bits.
static int64_t addend_in_place(const Elf *elf, uint64_t address) {
    int32_t addend = 0;
    const uint8_t *bytes = elf_bytes_at(elf, address, sizeof addend);
    if (bytes)
        memcpy(&addend, bytes, sizeof addend);
    return addend;
}

static bool read_relocations(Elf *elf, const ElfSection *table, GError **error) {
    if (table->info >= elf->sections.count)
        return fail_with(error, ERROR_BAD_INPUT, "%s belongs to no section", table->name);
    const ElfSection *changed = &elf->sections.at[table->info];
    if (table->info && !(changed->flags & SHF_ALLOC))
        return true;
    size_t each = table->type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    for (uint64_t i = 0; i < table->size / each; i++) {
        Elf64_Rela raw = {0};
        memcpy(&raw, table->bytes + i * each, each);
        ElfRelocation relocation = {raw.r_offset + (is_linked(elf) ? 0 : changed->address),
                                    ELF64_R_TYPE(raw.r_info), .addend = raw.r_addend};
        if (!read_symbol(elf, table->link, ELF64_R_SYM(raw.r_info), &relocation.symbol))
            return fail_with(error, ERROR_BAD_INPUT, "a relocation in %s is corrupt", table->name);
        if (table->type == SHT_REL)
            relocation.addend = addend_in_place(elf, relocation.address);
        VEC_PUSH(elf->relocations, relocation);
    }
    return true;
}

static int by_address(const void *a, const void *b) {
    const ElfRelocation *left = a, *right = b;
    return (left->address > right->address) - (left->address < right->address);
}

bool elf_read(Elf *elf, const uint8_t *bytes, size_t size, GError **error) {
    *elf = (Elf){0};
    if (size < sizeof elf->header)
        return fail_with(error, ERROR_BAD_INPUT, "it ends inside its header");
    memcpy(&elf->header, bytes, sizeof elf->header);
    if (!elf_detect(bytes, size) || bytes[EI_CLASS] != ELFCLASS64 || bytes[EI_DATA] != ELFDATA2LSB)
        return fail_with(error, ERROR_BAD_INPUT, "it is no 64-bit little-endian ELF file");
    if (!read_sections(elf, bytes, size, error))
        return false;
    if (elf->header.e_machine != EM_AMDGPU) // only its sections are of interest
        return true;
    VEC_EACH (section, elf->sections)
        if ((section->type == SHT_RELA || section->type == SHT_REL) &&
            !read_relocations(elf, section, error))
            return false;
    if (elf->relocations.count)
        qsort(elf->relocations.at, elf->relocations.count, sizeof(ElfRelocation), by_address);
    return read_symbols(elf, error);
}

void elf_clear(Elf *elf) {
    VEC_FREE(elf->sections);
    VEC_FREE(elf->symbols);
    VEC_FREE(elf->relocations);
}

const ElfSection *elf_section_named(const Elf *elf, const char *name) {
    VEC_EACH (section, elf->sections)
        if (!strcmp(section->name, name))
            return section;
    return NULL;
}

const ElfSection *elf_section_at(const Elf *elf, uint64_t address) {
    VEC_EACH (section, elf->sections)
        if (section->flags & SHF_ALLOC && address - section->address < section->size)
            return section;
    return NULL;
}

const uint8_t *elf_bytes_at(const Elf *elf, uint64_t address, uint64_t size) {
    const ElfSection *section = elf_section_at(elf, address);
    return section && section->bytes && fits(address - section->address, size, section->size)
               ? section->bytes + (address - section->address)
               : NULL;
}

const ElfRelocation *elf_relocation_in(const Elf *elf, uint64_t address, uint64_t end) {
    uint32_t low = 0, high = elf->relocations.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (elf->relocations.at[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < elf->relocations.count && elf->relocations.at[low].address < end
               ? &elf->relocations.at[low]
               : NULL;
}
