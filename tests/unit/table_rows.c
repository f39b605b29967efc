// Each kind of attribute, metadata, bundle, marker and linkage that the linked LLVM has, has a row.
#include "core/llvm/module.h"
#include "core/lower/ir/table.h"
#include "core/support/file.h"
#include "tests/support/test.h"

#include <string.h>

// What the pattern's group matches in a header of LLVM. The C API does not list these kinds.
static GPtrArray *names_in_header(const char *header, const char *pattern, unsigned at_least) {
    g_autofree char *path = g_build_filename(LLVM_INCLUDE_DIR, header, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = file_read(path, &error);
    assert_no_error(error);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (g_regex_match(regex, text->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(names, g_match_info_fetch(match, 1));
    assert_true(names->len >= at_least);
    return names;
}

static void assert_rows(RowKind kind, const GPtrArray *names) {
    for (unsigned i = 0; i < names->len; i++)
        if (!table_row(kind, names->pdata[i], strlen(names->pdata[i]))->name)
            fail_msg("%s has no row in table.def", (const char *)names->pdata[i]);
}

TEST(attributes) {
    unsigned last = LLVMGetLastEnumAttributeKind();
    g_autofree bool *has_row = g_new0(bool, last + 1);
    for (const TableRow *row = table_rows; row->name; row++)
        if (row->kind == OF_ATTRIBUTE)
            has_row[LLVMGetEnumAttributeKindForName(row->name, strlen(row->name))] = true;
    g_autoptr(GPtrArray) names =
        names_in_header("llvm/IR/Attributes.inc", "^ATTRIBUTE_[A-Z]+\\(\\w+,([\\w-]+)\\)", 90);
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        bool is_string = !LLVMGetEnumAttributeKindForName(name, strlen(name));
        if (!table_row(is_string ? OF_STRING_ATTRIBUTE : OF_ATTRIBUTE, name, strlen(name))->name)
            fail_msg("%s has no row in table.def", name);
    }
    // The last number only ends the list.
    for (unsigned kind = 1; kind < last; kind++)
        if (!has_row[kind])
            fail_msg("attribute number %u has no row in table.def", kind);
}

TEST(metadata) {
    g_autoptr(GPtrArray) names =
        names_in_header("llvm/IR/FixedMetadataKinds.def", "MD_\\w+,\\s*\"([^\"]+)\"", 40);
    assert_rows(OF_METADATA, names);
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    assert_int_equal(LLVMGetMDKindIDInContext(context, "new", strlen("new")), names->len);
    assert_null(metadata_row(context, names->len)->name);
}

TEST(bundles) {
    g_autoptr(GPtrArray) names =
        names_in_header("llvm/IR/LLVMContext.h", "OB_\\w+ = \\d+, *// \"([^\"]+)\"", 10);
    assert_rows(OF_BUNDLE, names);
}

TEST(markers) {
    g_autoptr(GPtrArray) names =
        names_in_header("llvm-c/Core.h", "^  LLVMTailCallKind(\\w*Tail) =", 3);
    for (unsigned i = 0; i < names->len; i++)
        for (char *letter = names->pdata[i]; *letter; letter++)
            *letter = g_ascii_tolower(*letter);
    assert_rows(OF_MARKER, names);
}

// The C API also lists linkages that LLVM no longer has, so the rows are counted.
TEST(linkages) {
    g_autoptr(GPtrArray) names =
        names_in_header("llvm/IR/GlobalValue.h", "^    (\\w+)Linkage(?: = 0)?,? *///<", 11);
    unsigned rows = 0;
    for (LLVMLinkage linkage = 0; linkage < 32; linkage++)
        rows += linkage_row(linkage)->name != NULL;
    assert_int_equal(rows, names->len);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(attributes), cmocka_unit_test(metadata),
                                       cmocka_unit_test(bundles), cmocka_unit_test(markers),
                                       cmocka_unit_test(linkages)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
