#include "validator/machine/stubs.h"

#include "core/gcn/read/function.h"

// A call makes each an input that both sides share.
static const char *const launch_values[][2] = {
    {"i32", "workitem.id.x"},
    {"i32", "workitem.id.y"},
    {"i32", "workitem.id.z"},
    {"i32", "workgroup.id.x"},
    {"i32", "workgroup.id.y"},
    {"i32", "workgroup.id.z"},
    {"i64", "dispatch.id"},
    {"ptr addrspace(4)", "dispatch.ptr"},
    {"ptr addrspace(4)", "queue.ptr"},
    {"ptr addrspace(4)", "implicitarg.ptr"},
};

static void append_name(GString *text, const char *name) {
    g_string_append(text, "@\"");
    for (; *name; name++)
        g_string_append_printf(text, "\\%02X", (uint8_t)*name);
    g_string_append(text, "\"");
}

// Code may rely on an alignment that the metadata does not give.
static void append_argument(GString *text, const KernelArgument *argument) {
    if (argument->kind != ARGUMENT_VALUE)
        g_string_append_printf(text, "ptr addrspace(%d) align 16",
                               argument->kind == ARGUMENT_LDS ? 3 : 1);
    else if (argument->size && argument->size <= 8)
        g_string_append_printf(text, "i%u", 8 * argument->size);
    else if (argument->size % 4 == 0)
        g_string_append_printf(text, "[%u x i32]", argument->size / 4);
    else
        g_string_append_printf(text, "[%u x i8]", argument->size);
}

static void append_kernel(GString *text, const MachineFunction *kernel) {
    g_string_append(text, "define amdgpu_kernel void ");
    append_name(text, kernel->name);
    g_string_append(text, "(");
    unsigned count = 0;
    VEC_EACH (argument, kernel->descriptor.arguments) {
        if (argument->kind == ARGUMENT_HIDDEN)
            break;
        g_string_append(text, count ? ", " : "");
        append_argument(text, argument);
        g_string_append_printf(text, " %%arg%u", count++);
    }
    g_string_append_printf(text, ") \"amdgpu-flat-work-group-size\"=\"1,%" G_GINT64_FORMAT "\" {\n",
                           said_or(kernel->descriptor.settings.group_size, 1024));
    for (size_t i = 0; i < G_N_ELEMENTS(launch_values); i++)
        g_string_append_printf(text, "  call %s @llvm.amdgcn.%s()\n", launch_values[i][0],
                               launch_values[i][1]);
    g_string_append(text, "  ret void\n}\n");
}

GString *machine_stubs(const Assembly *assembly) {
    GString *text = g_string_new("target triple = \"amdgcn-amd-amdhsa\"\n");
    for (unsigned i = 0; i < assembly_function_count(assembly); i++) {
        FunctionRequest request = {.name = assembly_function_name(assembly, i)};
        g_autoptr(MachineFunction) function = machine_function_read(assembly, &request, NULL);
        if (function && function->descriptor.lists_arguments) {
            append_kernel(text, function);
        } else {
            g_string_append(text, "define void ");
            append_name(text, request.name);
            g_string_append(text, "() {\n  ret void\n}\n");
        }
    }
    return text;
}
