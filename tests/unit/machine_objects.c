// A damaged code object gets an error or a verdict, never a crash.
#include "core/llvm/module.h"
#include "core/llvm/target.h"
#include "core/support/error.h"
#include "core/support/rng.h"
#include "tests/support/test.h"
#include "validator/machine/machine.h"

#include <string.h>

enum { READINGS = 20000, CHECKS = 150 };

static const char source[] =
    "target triple = \"amdgcn-amd-amdhsa\"\n"
    "@table = internal addrspace(4) constant [2 x i32] [i32 5, i32 7]\n"
    "@link = addrspace(4) constant [1 x ptr addrspace(4)] [ptr addrspace(4) @table]\n"
    "define amdgpu_kernel void @f(ptr addrspace(1) align 4 %out, i32 %x, i32 %zero) {\n"
    "  %i = and i32 %x, 1\n"
    "  %l = getelementptr ptr addrspace(4), ptr addrspace(4) @link, i32 %zero\n"
    "  %t = load ptr addrspace(4), ptr addrspace(4) %l\n"
    "  %p = getelementptr i32, ptr addrspace(4) %t, i32 %i\n"
    "  %v = load i32, ptr addrspace(4) %p\n"
    "  store i32 %v, ptr addrspace(1) %out\n"
    "  ret void\n"
    "}\n";

static GString *compile_object(LLVMModuleRef module) {
    g_autoptr(LLVMModule) copy = LLVMCloneModule(module);
    TargetSpec spec = {"amdgcn-amd-amdhsa", "gfx1100", .level = LLVMCodeGenLevelDefault};
    LLVMMemoryBufferRef buffer;
    assert_false(LLVMTargetMachineEmitToMemoryBuffer(target_machine(&spec, NULL), copy,
                                                     LLVMObjectFile, NULL, &buffer));
    GString *object =
        g_string_new_len(LLVMGetBufferStart(buffer), (gssize)LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return object;
}

static GString *bundle(const GString *object) {
    static const char id[] = "hipv4-amdgcn-amd-amdhsa--gfx1100";
    GString *file = g_string_new("__CLANG_OFFLOAD_BUNDLE__");
    uint64_t header[] = {1, file->len + 4 * sizeof *header + strlen(id), object->len, strlen(id)};
    g_string_append(g_string_append_len(file, (const char *)header, sizeof header), id);
    return g_string_append_len(file, object->str, (gssize)object->len);
}

// A copy of just its size, so that a sanitizer sees any read beyond.
static Assembly *read_damaged(const GString *file, Rng *rng) {
    static const uint8_t bytes[] = {0, 1, 2, 0x7f, 0x80, 0xdc, 0xdf, 0xff};
    size_t size = rng_percent(rng, 5) ? 1 + rng_below(rng, file->len) : file->len;
    g_autofree char *copy = g_memdup2(file->str, size);
    for (unsigned count = 1 + rng_below(rng, 3); count--;)
        copy[rng_below(rng, size)] =
            (char)(rng_percent(rng, 50) ? RNG_PICK(rng, bytes) : rng_next(rng));
    g_autoptr(GError) error = NULL;
    Assembly *assembly = assembly_read(copy, size, "damaged", NULL, &error);
    assert_true(assembly ||
                (error->code == ERROR_BAD_INPUT && g_str_has_prefix(error->message, "damaged:")));
    return assembly;
}

TEST(damaged_objects_are_handled) {
    g_autoptr(LLVMContext) context = LLVMContextCreate();
    g_autoptr(LLVMModule) module = module_parse(context, source, strlen(source), "source", NULL);
    g_autoptr(GString) object = compile_object(module);
    g_autoptr(GString) bundled = bundle(object);
    Rng rng = {1};
    unsigned refused = 0, verdicts[VERDICT_COUNT] = {0};
    for (unsigned i = 0; i < READINGS; i++) {
        g_autoptr(Assembly) assembly = read_damaged(i % 4 ? object : bundled, &rng);
        CheckOptions options = {.steps = STEP_EXECUTE, .timeout = 600, .rounds = 2, .terse = true};
        g_auto(CheckResult) result = {0};
        refused += !assembly;
        if (assembly && i < CHECKS &&
            check_machine(LLVMGetNamedFunction(module, "f"), assembly, &options, &result, NULL))
            verdicts[result.verdict]++;
    }
    assert_in_range(refused, READINGS / 10, READINGS * 9 / 10);
    assert_in_range(verdicts[VERDICT_UNKNOWN], CHECKS / 4, CHECKS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_objects_are_handled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
