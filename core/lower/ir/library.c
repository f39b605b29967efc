// The functions that LLVM knows by name, and may fold, move or replace.
#include "core/lower/ir/library.h"

#include "core/llvm/names.h"
#include "core/support/word_list.h"

#include <glib.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

// Also with f or l after them.
static const char math[] =
    " acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh cospi erf exp exp10 "
    "exp2 expm1 fabs fdim floor fma fmax fmaximum fmaximum_num fmin fminimum fminimum_num fmod "
    "frexp hypot ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround modf nan "
    "nearbyint nextafter nexttoward pow remainder remquo rint round roundeven scalbln scalbn sin "
    "sincos sinh sinpi sqrt tan tanh tgamma trunc ";

static const char others[] =
    " abort abs access aligned_alloc atexit atof atoi atol atoll bcmp bcopy bzero calloc chmod "
    "chown clearerr closedir ctermid exit fclose fdopen feof ferror fflush ffs ffsl ffsll fgetc "
    "fgetpos fgets fileno flockfile fls flsl flsll fopen fopen64 fork fputc fputs fread free fseek "
    "fseeko fsetpos fstat ftell ftello fwrite getc getchar getenv gets htonl htons isascii isdigit "
    "labs llabs lstat malloc mkdir mktime ntohl ntohs open opendir pclose perror popen "
    "posix_memalign pread putc putchar puts pvalloc pwrite qsort read readlink realloc "
    "reallocarray reallocf realpath remove rename rewind rmdir setbuf setvbuf stat stpcpy stpncpy "
    "system times tmpfile toascii uname ungetc unlink valloc vec_calloc vec_free vec_malloc "
    "vec_realloc write ";

static bool is_math(const char *name, size_t length) {
    return is_listed(math, name, length) ||
           (length > 1 && strchr("fl", name[length - 1]) && is_listed(math, name, length - 1));
}

// amdgpu-simplifylib folds OpenCL's math functions, under their mangled names.
static bool is_opencl_math(const char *name) {
    if (!g_str_has_prefix(name, "_Z"))
        return g_str_has_prefix(name, "__read_pipe") || g_str_has_prefix(name, "__write_pipe");
    char *base;
    size_t length = strtoul(name + 2, &base, 10);
    return length <= strlen(base) &&
           (is_math(base, length) || g_str_has_prefix(base, "native_") ||
            g_str_has_prefix(base, "half_") ||
            is_listed(" acospi asinpi atanpi erfc mad pown powr rootn rsqrt tanpi ", base, length));
}

bool is_library_function(const char *name, bool is_amdgcn) {
    static const char *const prefixes[] = {"__",   "_Zn",  "_Zd", "_ZSt", "??",
                                           "_IO_", "exec", "mem", "str",  "wcs"};
    if (is_amdgcn)
        return is_opencl_math(name) || is_math(name, strlen(name));
    // Clang's own, such as the one that holds the body of an OpenCL kernel.
    if (g_str_has_prefix(name, "__clang_"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return true;
    return is_math(name, strlen(name)) || is_listed(others, name, strlen(name)) ||
           g_str_has_suffix(name, "printf") || g_str_has_suffix(name, "scanf") ||
           g_str_has_suffix(name, "_unlocked");
}

LLVMValueRef library_declaration(LLVMValueRef callee, const char *layout) {
    LLVMModuleRef original = LLVMGetGlobalParent(callee);
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", LLVMGetModuleContext(original));
    LLVMSetTarget(module, LLVMGetTarget(original));
    LLVMSetDataLayout(module, layout);
    LLVMValueRef known =
        LLVMAddFunction(module, value_name(callee), LLVMGlobalGetValueType(callee));
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(module, "inferattrs", NULL, options));
    LLVMDisposePassBuilderOptions(options);
    return known;
}
