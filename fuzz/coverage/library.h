// The code of the LLVM library that this process has loaded: its functions, and their names.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// Places are offsets into its executable segment.
typedef struct {
    uint8_t *code;           // as it runs
    const uint8_t *original; // as it is in the file
    uint32_t size;
    const uint8_t *frames; // .eh_frame_hdr
    uint32_t function_count;
    GMappedFile *file;
    uint64_t address; // of the segment, as the file gives it
} Library;

typedef struct {
    uint32_t start, end;
} CodeRange;

// Fails, saying why, unless LLVM is a shared library of x86-64 code with a table of its frames.
bool library_open(Library *library, GError **error);
void library_clear(Library *library);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Library, library_clear)

// They are in order. One outside the segment is empty.
CodeRange library_function(const Library *library, uint32_t index);
// Empty if no function starts there.
CodeRange library_function_at(const Library *library, uint32_t start);

typedef void SymbolVisitor(void *context, const char *name, CodeRange range);
// The functions that it exports, by their mangled names.
void library_visit_symbols(const Library *library, SymbolVisitor *visit, void *context);
