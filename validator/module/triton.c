#include "validator/module/triton.h"

#include "core/support/error.h"
#include "core/support/file.h"

static const char ir_suffix[] = ".llir";

// The object is what the GPU gets. NULL for a kernel of another vendor's GPU.
static char *code_beside(const char *ir) {
    static const char *const suffixes[] = {".hsaco", ".amdgcn"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path =
            g_strdup_printf("%.*s%s", (int)(strlen(ir) - strlen(ir_suffix)), ir, suffixes[i]);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool is_wanted(const char *ir, const char *function) {
    g_autofree char *name = g_path_get_basename(ir);
    g_autofree char *wanted = function ? g_strconcat(function, ir_suffix, NULL) : NULL;
    return !wanted || g_str_equal(name, wanted);
}

static void merge(Validation *all, Validation *one) {
    if (!all->functions) {
        *all = *one;
        *one = (Validation){0};
        return;
    }
    g_ptr_array_extend_and_steal(all->functions, g_steal_pointer(&one->functions));
    g_ptr_array_extend_and_steal(all->notes, g_steal_pointer(&one->notes));
}

static bool validate_kernel(const char *ir, const char *code, const ValidationOptions *options,
                            Validation *all, GError **error) {
    g_autoptr(Input) first = input_read(ir, error);
    g_autoptr(Input) second = first ? input_read(code, error) : NULL;
    g_auto(Validation) one = {0};
    if (!second || !validate_inputs(first, second, options, &one, error))
        return false;
    for (unsigned i = 0; i < one.functions->len; i++) {
        CheckResult *result = &((FunctionReport *)one.functions->pdata[i])->result;
        g_autofree char *reason = g_steal_pointer(&result->reason);
        result->reason = g_strdup_printf("%s (%s)", reason, code);
    }
    merge(all, &one);
    return true;
}

static GPtrArray *list_kernels(const char *folder) {
    GPtrArray *files = folder_list(folder, ir_suffix);
    g_autoptr(GPtrArray) entries = folder_list(folder, "");
    for (unsigned i = 0; i < entries->len; i++)
        g_ptr_array_extend_and_steal(files, folder_list(entries->pdata[i], ir_suffix));
    return files;
}

bool is_triton_cache(const char *folder) {
    g_autoptr(GPtrArray) files = list_kernels(folder);
    return files->len;
}

bool validate_triton_cache(const char *folder, const ValidationOptions *options,
                           Validation *validation, GError **error) {
    *validation = (Validation){0};
    g_autoptr(GPtrArray) files = list_kernels(folder);
    for (unsigned i = 0; i < files->len; i++) {
        g_autofree char *code = code_beside(files->pdata[i]);
        if (code && is_wanted(files->pdata[i], options->function) &&
            !validate_kernel(files->pdata[i], code, options, validation, error))
            return false;
    }
    return validation->functions ||
           fail_with(error, ERROR_BAD_INPUT,
                     "%s: error: this folder is no Triton cache with a %s%s beside its .hsaco or "
                     ".amdgcn",
                     folder, options->function ? options->function : "", ir_suffix);
}
