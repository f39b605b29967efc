#include "validator/launch/hip.h"

#include "core/llvm/inspect.h"
#include "core/llvm/names.h"
#include "validator/launch/ir_launcher.h"
#include "validator/launch/trial.h"
#include "validator/launch/witness.h"

#include <inttypes.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

enum { MOST_BYTES = 1 << 16, BYTES_A_LINE = 40, POINTER_BYTES = 8, STEP_LIMIT = 1 << 26 };

static const char prologue[] =
    "// Launches a counterexample on an AMD GPU, and compares the bytes with what the IR means.\n"
    "//   hipcc confirm.cpp -o confirm && ./confirm confirm.hsaco\n"
    "// It exits with 1 if a byte differs, with 0 if none does, and with 2 if HIP fails.\n"
    "#include <hip/hip_runtime_api.h>\n\n"
    "#include <cstdint>\n#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n"
    "#include <string>\n#include <vector>\n\n"
    "struct Buffer {\n"
    "    const char *name, *symbol;\n"
    "    uint64_t address; // in the witness\n"
    "    // In hex. \"..\" is a byte that the IR does not fix, and \"*\" starts an address.\n"
    "    const char *initial, *expected;\n"
    "    void *device;\n"
    "};\n\n";

static const char epilogue[] =
    "#define HIP(call) \\\n"
    "    if (hipError_t error = (call)) \\\n"
    "        fprintf(stderr, \"%s: %s\\n\", #call, hipGetErrorString(error)), exit(2)\n\n"
    "static std::vector<uint8_t> bytes_of(const char *hex) {\n"
    "    std::vector<uint8_t> bytes(strlen(hex) / 2);\n"
    "    for (size_t at = 0; at < bytes.size(); at++) {\n"
    "        bytes[at] = strtoul(std::string(hex + 2 * at, 2).c_str(), nullptr, 16);\n"
    "        if (hex[2 * at] != '*')\n"
    "            continue;\n"
    "        uint64_t address = strtoull(std::string(hex + 2 * at + 1, 15).c_str(), nullptr, 16);\n"
    "        for (const Buffer &buffer : buffers) {\n"
    "            uint64_t moved = address - buffer.address + (uintptr_t)buffer.device;\n"
    "            if (address - buffer.address <= strlen(buffer.initial) / 2)\n"
    "                memcpy(&bytes[at], &moved, 8);\n"
    "        }\n"
    "        at += 7;\n"
    "    }\n"
    "    return bytes;\n"
    "}\n\n"
    "int main(int argc, char **argv) {\n"
    "    hipModule_t module;\n"
    "    hipFunction_t function;\n"
    "    HIP(hipModuleLoad(&module, argc > 1 ? argv[1] : \"confirm.hsaco\"));\n"
    "    HIP(hipModuleGetFunction(&function, module, kernel));\n"
    "    for (Buffer &buffer : buffers) {\n"
    "        size_t size = strlen(buffer.initial) / 2;\n"
    "        HIP(buffer.symbol ? hipModuleGetGlobal(&buffer.device, &size, module, buffer.symbol)\n"
    "                          : hipMalloc(&buffer.device, size + 256));\n"
    "        buffer.device = (char *)buffer.device + (buffer.symbol ? 0 : buffer.address % 256);\n"
    "    }\n"
    "    for (const Buffer &buffer : buffers) {\n"
    "        std::vector<uint8_t> bytes = bytes_of(buffer.initial);\n"
    "        HIP(hipMemcpy(buffer.device, bytes.data(), bytes.size(), hipMemcpyHostToDevice));\n"
    "    }\n"
    "    std::vector<std::vector<uint8_t>> values;\n"
    "    for (const char *argument : arguments)\n"
    "        values.push_back(bytes_of(argument));\n"
    "    std::vector<void *> pointers;\n"
    "    for (std::vector<uint8_t> &value : values)\n"
    "        pointers.push_back(value.data());\n"
    "    HIP(hipModuleLaunchKernel(function, grid[0], grid[1], grid[2], group[0], group[1],\n"
    "                              group[2], dynamic_lds, nullptr, pointers.data(), nullptr));\n"
    "    HIP(hipDeviceSynchronize());\n"
    "    unsigned wrong = 0;\n"
    "    for (const Buffer &buffer : buffers) {\n"
    "        std::vector<uint8_t> expected = bytes_of(buffer.expected), got(expected.size());\n"
    "        HIP(hipMemcpy(got.data(), buffer.device, got.size(), hipMemcpyDeviceToHost));\n"
    "        for (size_t at = 0; at < got.size(); at++)\n"
    "            if (buffer.expected[2 * at] != '.' && got[at] != expected[at] && wrong++ < 16)\n"
    "                printf(\"byte %zu of %s is 0x%02x, and should be 0x%02x\\n\", at, "
    "buffer.name,\n"
    "                       got[at], expected[at]);\n"
    "    }\n"
    "    printf(\"%u bytes differ\\n\", wrong);\n"
    "    return wrong != 0;\n"
    "}\n";

typedef struct {
    GString *text;
    Launch *launch;
    Runner *source;
    uint64_t bytes;
} Writer;

// Question marks could make trigraphs.
static void append_literal(GString *text, const char *name) {
    g_autofree char *escaped = g_strescape(name, NULL);
    g_autoptr(GString) safe = g_string_new(escaped);
    g_string_replace(safe, "?", "\\?", 0);
    g_string_append_printf(text, "\"%s\"", safe->str);
}

static uint8_t initial_byte(const Writer *writer, const Buffer *buffer, uint64_t address) {
    InitialPage *page = launch_page(writer->launch, buffer, address);
    launch_fill(writer->launch, page, address, (WaveType){TYPE_INTEGER, 8, 0});
    return page->data[address % PAGE_SIZE_BYTES];
}

static uint64_t word_at(const Writer *writer, const Buffer *buffer, uint64_t address,
                        bool is_final) {
    uint64_t word = 0;
    uint8_t flags;
    for (unsigned i = POINTER_BYTES; i--;)
        word =
            word << 8 | (is_final ? final_byte(writer->source, buffer->object, address + i, &flags)
                                  : initial_byte(writer, buffer, address + i));
    return word;
}

static bool is_argument(const Launch *launch, unsigned object) {
    for (uint32_t index = 0; index < launch->interface->inputs.count; index++)
        if (launch->arguments[index].object == object)
            return true;
    return false;
}

// Two small integers can look like an address, so the run must have stored it as one, or it must
// be the only way to its buffer.
static bool is_pointer(const Writer *writer, const Buffer *buffer, uint64_t address,
                       bool is_final) {
    if (address % POINTER_BYTES || address + POINTER_BYTES > buffer->base + buffer->size)
        return false;
    const Page *page = runner_page(writer->source, buffer->object, address);
    unsigned at = address % PAGE_SIZE_BYTES;
    const Buffer *pointee = launch_buffer(
        writer->launch,
        launch_object_at(writer->launch, word_at(writer, buffer, address, is_final)).object);
    if (!pointee || !buffer_is_global(pointee))
        return false;
    if (is_final && page->flags[at] & BYTE_WRITTEN)
        return page->provenance && page->provenance[at] == pointee->object;
    return !pointee->named && !is_argument(writer->launch, pointee->object);
}

// Returns how many bytes it spelled: one, or those of a pointer.
static unsigned append_unit(const Writer *writer, const Buffer *buffer, uint64_t address,
                            bool is_final) {
    if (is_pointer(writer, buffer, address, is_final)) {
        g_string_append_printf(writer->text, "*%015" PRIx64,
                               word_at(writer, buffer, address, is_final));
        return POINTER_BYTES;
    }
    uint8_t flags = 0;
    uint8_t byte = is_final ? final_byte(writer->source, buffer->object, address, &flags)
                            : initial_byte(writer, buffer, address);
    if (flags & (BYTE_POISON | BYTE_UNDEF | BYTE_FROM_UNDEF | BYTE_TAINTED | BYTE_BOUNDED))
        g_string_append(writer->text, "..");
    else
        g_string_append_printf(writer->text, "%02x", byte);
    return 1;
}

static void append_contents(const Writer *writer, const Buffer *buffer, bool is_final) {
    for (uint64_t at = 0; at < buffer->size;
         at += append_unit(writer, buffer, buffer->base + at, is_final))
        if (at % BYTES_A_LINE == 0)
            g_string_append(writer->text, at ? "\"\n     \"" : ",\n     \"");
    g_string_append_c(writer->text, '"');
}

static bool append_buffer(Writer *writer, const Buffer *buffer) {
    bool is_symbol = *buffer->name == '@';
    if (!buffer_is_global(buffer) || !buffer->size || !(buffer->is_given || is_symbol) ||
        (is_symbol && buffer->named && buffer->named->is_sealed))
        return true;
    if (buffer->size > MOST_BYTES || (writer->bytes += buffer->size) > MOST_BYTES)
        return false;
    append_literal(g_string_append(writer->text, "    {"), buffer->name);
    if (is_symbol)
        append_literal(g_string_append(writer->text, ", "), buffer->name + 1);
    else
        g_string_append(writer->text, ", nullptr");
    g_string_append_printf(writer->text, ", 0x%" PRIx64, buffer->base);
    append_contents(writer, buffer, false);
    append_contents(writer, buffer, true);
    g_string_append(writer->text, ", nullptr},\n");
    return true;
}

static void append_hex(GString *text, Bits value, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++)
        g_string_append_printf(text, "%02x", (uint8_t)(value >> 8 * i));
}

// An argument that is passed by reference is its bytes.
static bool append_referenced(const Writer *writer, LaunchArgument pointer, uint64_t size) {
    const Buffer *buffer = launch_buffer(writer->launch, pointer.object);
    for (uint64_t at = 0; buffer && size <= MOST_BYTES && at < size;)
        at += append_unit(writer, buffer, (uint64_t)pointer.value + at, false);
    return buffer && size <= MOST_BYTES;
}

static bool append_argument(const Writer *writer, LLVMValueRef kernel, unsigned index) {
    const WaveInterface *interface = writer->launch->interface;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, index));
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    LLVMAttributeRef byref = LLVMGetEnumAttributeAtIndex(
        kernel, index + 1, LLVMGetEnumAttributeKindForName("byref", strlen("byref")));
    size_t start = g_string_append(writer->text, "    \"")->len;
    for (unsigned element = 0;; element++) {
        g_autofree char *key = g_strdup_printf("arg%u.%u", index, element);
        int input = wave_find_input(interface, key);
        if (input < 0)
            break;
        WaveType scalar = interface->inputs.at[input].type;
        LaunchArgument argument = writer->launch->arguments[input];
        // HIP has no way to size the LDS that an argument points at.
        if ((scalar.kind == TYPE_POINTER && scalar.width != 64) || (element && scalar.width % 8))
            return false;
        if (!byref && argument.object)
            g_string_append_printf(writer->text, "*%015" PRIx64, (uint64_t)argument.value);
        else if (!byref)
            append_hex(writer->text, argument.value, (scalar.width + 7u) / 8);
        else if (!append_referenced(writer, argument,
                                    LLVMABISizeOfType(layout, LLVMGetTypeAttributeValue(byref))))
            return false;
    }
    uint64_t size = LLVMABISizeOfType(layout, type), written = (writer->text->len - start) / 2;
    // The padding of a struct is not where this would put it.
    if (!byref && written < size && written && LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return false;
    for (; !byref && written < size; written++)
        g_string_append(writer->text, "00");
    g_string_append(writer->text, "\",\n");
    return true;
}

static uint64_t dynamic_lds(const Launch *launch) {
    uint64_t most = 0;
    VEC_EACH (buffer, launch->buffers)
        if (is_lds_address((*buffer)->base) && (*buffer)->named && !(*buffer)->named->sized)
            most = MAX(most, (*buffer)->size);
    return most;
}

static bool append_launch(Writer *writer, LLVMValueRef kernel) {
    const LaunchShape *shape = &writer->launch->shape;
    append_literal(g_string_append(writer->text, "static const char kernel[] = "),
                   value_name(kernel));
    g_string_append_printf(writer->text,
                           ";\nstatic const unsigned grid[] = {%u, %u, %u}, group[] = {%u, %u, "
                           "%u}, dynamic_lds = %" PRIu64 ";\n"
                           "static const std::vector<const char *> arguments = {\n",
                           shape->grid[0], shape->grid[1], shape->grid[2], shape->group[0],
                           shape->group[1], shape->group[2], dynamic_lds(writer->launch));
    bool is_possible = !(shape->offset[0] | shape->offset[1] | shape->offset[2]);
    for (unsigned i = 0; is_possible && i < LLVMCountParams(kernel); i++)
        is_possible = append_argument(writer, kernel, i);
    g_string_append(writer->text, "};\nstatic std::vector<Buffer> buffers = {\n");
    for (uint32_t i = 0; is_possible && i < writer->launch->buffers.count; i++)
        is_possible = append_buffer(writer, writer->launch->buffers.at[i]);
    g_string_append(writer->text, "};\n\n");
    return is_possible && writer->bytes;
}

char *hip_program(LLVMValueRef kernel, const char *cpu, const json_t *witness) {
    unsigned wave_size = (unsigned)json_integer_value(json_object_get(witness, "wave"));
    g_auto(IrLauncher) launcher = ir_launcher(kernel, kernel, &CHECK_DEFAULTS,
                                              (LowerOptions){.wave_size = wave_size, .cpu = cpu});
    g_autoptr(WaveInterface) interface = wave_interface_new();
    LoweredPair pair = {0};
    if (!launcher.launcher.lower(&launcher.launcher, interface, &pair))
        return NULL;
    g_auto(LaunchTrial) trial = launch_trial_begin(pair);
    trial.step_limit = STEP_LIMIT;
    g_autoptr(Launch) launch = launch_from_json(runner_program(trial.source), witness, false, NULL);
    if (!launch)
        return NULL;
    launch_trial_run(&trial, launch, true);
    g_autoptr(GString) text = g_string_new(prologue);
    if (!trial.is_compared ||
        !append_launch(&(Writer){text, launch, .source = trial.source}, kernel))
        return NULL;
    return g_strconcat(text->str, epilogue, NULL);
}
