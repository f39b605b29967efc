#include "fuzz/coverage/library.h"

#include "core/support/error.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

// LSB, ".eh_frame_hdr": a version, three encodings, a pointer, a count, then sorted pairs of a
// function and its frame description. These are the encodings that every linker uses.
static const uint8_t usual_header[] = {1, 0x1b, 0x03, 0x3b};
enum { COUNT_AT = 8, TABLE_AT = 12, LENGTH_IN_DESCRIPTION = 12 };
enum { LOADED_START = 4096 }; // it holds the headers and the build id

static int32_t word_at(const uint8_t *at) {
    int32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static void read_segments(Library *library, uint8_t *base) {
    const uint8_t *file = (uint8_t *)g_mapped_file_get_contents(library->file);
    const ElfW(Ehdr) *header = (const void *)base;
    const ElfW(Phdr) *segments = (const void *)(base + header->e_phoff);
    for (const ElfW(Phdr) *it = segments; it < segments + header->e_phnum; it++) {
        if (it->p_type == PT_GNU_EH_FRAME)
            library->frames = base + it->p_vaddr;
        if (it->p_type != PT_LOAD || !(it->p_flags & PF_X) || it->p_filesz > UINT32_MAX ||
            it->p_offset + it->p_filesz > g_mapped_file_get_length(library->file))
            continue;
        library->code = base + it->p_vaddr;
        library->original = file + it->p_offset;
        library->size = it->p_filesz;
        library->address = it->p_vaddr;
    }
}

// A package may have been upgraded since the library was loaded.
static bool is_loaded_file(const Library *library, const void *base) {
    return g_mapped_file_get_length(library->file) >= LOADED_START &&
           !memcmp(g_mapped_file_get_contents(library->file), base, LOADED_START);
}

bool library_open(Library *library, GError **error) {
    *library = (Library){0};
    Dl_info info;
    const void *function = dlsym(RTLD_DEFAULT, "LLVMRunPasses");
    if (!function || !dladdr(function, &info) || !strstr(info.dli_fname, "libLLVM"))
        return fail_with(error, ERROR_UNSUPPORTED, "LLVM is not linked as one shared library");
    if (((const ElfW(Ehdr) *)info.dli_fbase)->e_machine != EM_X86_64)
        return fail_with(error, ERROR_UNSUPPORTED, "this host is not x86-64");
    if (!(library->file = g_mapped_file_new(info.dli_fname, FALSE, error)))
        return false;
    if (!is_loaded_file(library, info.dli_fbase))
        return fail_with(error, ERROR_UNSUPPORTED, "LLVM's library has changed on disk");
    read_segments(library, info.dli_fbase);
    if (!library->code || !library->frames ||
        memcmp(library->frames, usual_header, sizeof usual_header) != 0)
        return fail_with(error, ERROR_UNSUPPORTED, "LLVM's library has no table of its functions");
    library->function_count = word_at(library->frames + COUNT_AT);
    return true;
}

void library_clear(Library *library) {
    g_clear_pointer(&library->file, g_mapped_file_unref);
}

static const uint8_t *table_entry(const Library *library, uint32_t index) {
    return library->frames + TABLE_AT + 2 * sizeof(int32_t) * index;
}

static int64_t start_of(const Library *library, uint32_t index) {
    return library->frames + word_at(table_entry(library, index)) - library->code;
}

static CodeRange range_within(const Library *library, int64_t start, uint64_t length) {
    return start >= 0 && start + length <= library->size ? (CodeRange){start, start + length}
                                                         : (CodeRange){0};
}

CodeRange library_function(const Library *library, uint32_t index) {
    const uint8_t *description =
        library->frames + word_at(table_entry(library, index) + sizeof(int32_t));
    return range_within(library, start_of(library, index),
                        (uint32_t)word_at(description + LENGTH_IN_DESCRIPTION));
}

CodeRange library_function_at(const Library *library, uint32_t start) {
    for (uint32_t low = 0, high = library->function_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (start_of(library, middle) == start)
            return library_function(library, middle);
        if (start_of(library, middle) < start)
            low = middle + 1;
        else
            high = middle;
    }
    return (CodeRange){0};
}

void library_visit_symbols(const Library *library, SymbolVisitor *visit, void *context) {
    const char *file = g_mapped_file_get_contents(library->file);
    const ElfW(Ehdr) *header = (const void *)file;
    const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);
    for (const ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
        const ElfW(Sym) *symbols = (const void *)(file + section->sh_offset);
        for (size_t i = 0; section->sh_type == SHT_DYNSYM && i < section->sh_size / sizeof *symbols;
             i++)
            if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_size)
                visit(context, file + sections[section->sh_link].sh_offset + symbols[i].st_name,
                      range_within(library, (int64_t)(symbols[i].st_value - library->address),
                                   symbols[i].st_size));
    }
}
