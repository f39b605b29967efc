// Launches a counterexample on an AMD GPU, and compares the bytes with what the IR means.
//   hipcc confirm.cpp -o confirm && ./confirm confirm.hsaco
// It exits with 1 if a byte differs, with 0 if none does, and with 2 if HIP fails.
#include <hip/hip_runtime_api.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

struct Buffer {
    const char *name, *symbol;
    uint64_t address; // in the witness
    // In hex. ".." is a byte that the IR does not fix, and "*" starts an address.
    const char *initial, *expected;
    void *device;
};

static const char kernel[] = "f";
static const unsigned grid[] = {1, 1, 1}, group[] = {1, 1, 1}, dynamic_lds = 0;
static const std::vector<const char *> arguments = {
    "*000000400000000",
    "00000000",
};
static std::vector<Buffer> buffers = {
    {"a0", nullptr, 0x400000000,
     "03000000000000000000000000000000",
     "00000000000000000000000000000000", nullptr},
};

#define HIP(call) \
    if (hipError_t error = (call)) \
        fprintf(stderr, "%s: %s\n", #call, hipGetErrorString(error)), exit(2)

static std::vector<uint8_t> bytes_of(const char *hex) {
    std::vector<uint8_t> bytes(strlen(hex) / 2);
    for (size_t at = 0; at < bytes.size(); at++) {
        bytes[at] = strtoul(std::string(hex + 2 * at, 2).c_str(), nullptr, 16);
        if (hex[2 * at] != '*')
            continue;
        uint64_t address = strtoull(std::string(hex + 2 * at + 1, 15).c_str(), nullptr, 16);
        for (const Buffer &buffer : buffers) {
            uint64_t moved = address - buffer.address + (uintptr_t)buffer.device;
            if (address - buffer.address <= strlen(buffer.initial) / 2)
                memcpy(&bytes[at], &moved, 8);
        }
        at += 7;
    }
    return bytes;
}

int main(int argc, char **argv) {
    hipModule_t module;
    hipFunction_t function;
    HIP(hipModuleLoad(&module, argc > 1 ? argv[1] : "confirm.hsaco"));
    HIP(hipModuleGetFunction(&function, module, kernel));
    for (Buffer &buffer : buffers) {
        size_t size = strlen(buffer.initial) / 2;
        HIP(buffer.symbol ? hipModuleGetGlobal(&buffer.device, &size, module, buffer.symbol)
                          : hipMalloc(&buffer.device, size + 256));
        buffer.device = (char *)buffer.device + (buffer.symbol ? 0 : buffer.address % 256);
    }
    for (const Buffer &buffer : buffers) {
        std::vector<uint8_t> bytes = bytes_of(buffer.initial);
        HIP(hipMemcpy(buffer.device, bytes.data(), bytes.size(), hipMemcpyHostToDevice));
    }
    std::vector<std::vector<uint8_t>> values;
    for (const char *argument : arguments)
        values.push_back(bytes_of(argument));
    std::vector<void *> pointers;
    for (std::vector<uint8_t> &value : values)
        pointers.push_back(value.data());
    HIP(hipModuleLaunchKernel(function, grid[0], grid[1], grid[2], group[0], group[1],
                              group[2], dynamic_lds, nullptr, pointers.data(), nullptr));
    HIP(hipDeviceSynchronize());
    unsigned wrong = 0;
    for (const Buffer &buffer : buffers) {
        std::vector<uint8_t> expected = bytes_of(buffer.expected), got(expected.size());
        HIP(hipMemcpy(got.data(), buffer.device, got.size(), hipMemcpyDeviceToHost));
        for (size_t at = 0; at < got.size(); at++)
            if (buffer.expected[2 * at] != '.' && got[at] != expected[at] && wrong++ < 16)
                printf("byte %zu of %s is 0x%02x, and should be 0x%02x\n", at, buffer.name,
                       got[at], expected[at]);
    }
    printf("%u bytes differ\n", wrong);
    return wrong != 0;
}
