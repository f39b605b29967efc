#include "fuzz/coverage/breakpoints.h"

#include "core/support/clock.h"
#include "core/support/error.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum { INT3 = 0xcc };

// A signal handler has no other way to it.
static struct {
    Library library;
    Blocks *blocks;
    void *disassembler;
    struct sigaction earlier;
    bool is_counting, is_disassembling;
    VEC(CodeRange) entered; // functions whose blocks are yet to get breakpoints
    Discovery discovery;
} state;

static void set_in_function(CodeRange function) {
    Blocks *blocks = state.blocks;
    if (!code_set_has(&blocks->starts, function.start)) {
        // The compiler's time limit must not be spent on this.
        struct itimerval limit;
        double started = clock_now();
        setitimer(ITIMER_PROF, &(struct itimerval){0}, &limit);
        blocks_find(blocks, &state.library, state.disassembler, function);
        setitimer(ITIMER_PROF, &limit, NULL);
        state.discovery.seconds += clock_now() - started;
    }
    for (uint32_t at = function.start + 1; at < function.end; at++)
        if (code_set_has(&blocks->starts, at) && !code_set_has(&blocks->reached, at))
            state.library.code[at] = INT3;
}

// On any other host, library_open() has failed.
static greg_t *program_counter(ucontext_t *context G_GNUC_UNUSED) {
#ifdef __x86_64__
    return &context->uc_mcontext.gregs[REG_RIP];
#else
    return NULL;
#endif
}

// The trap is synchronous and in LLVM's code, so it interrupts no call of the C library. The
// disassembler is LLVM's code too, and may trap in turn.
static void on_trap(int number, siginfo_t *info G_GNUC_UNUSED, void *context) {
    greg_t *next = program_counter(context);
    uintptr_t place = *next - 1 - (uintptr_t)state.library.code;
    if (place >= state.library.size || state.library.original[place] == INT3) {
        sigaction(number, &state.earlier, NULL);
        raise(number);
        return;
    }
    int saved = errno;
    state.library.code[place] = state.library.original[place];
    --*next;
    if (state.is_counting && !state.is_disassembling &&
        code_set_add(&state.blocks->reached, place)) {
        state.discovery.blocks++;
        state.blocks->count++;
    }
    CodeRange function = library_function_at(&state.library, place);
    if (function.end)
        VEC_PUSH(state.entered, function);
    if (!state.is_disassembling) {
        state.is_disassembling = true;
        while (state.entered.count)
            set_in_function(VEC_POP(state.entered));
        state.is_disassembling = false;
    }
    errno = saved;
}

static uint8_t *first_page(void) {
    return state.library.code - (uintptr_t)state.library.code % getpagesize();
}

static size_t mapped_bytes(void) {
    return state.library.code + state.library.size - first_page();
}

// A child has signal handlers of its own. The pages that it drops come back from the file.
static void remove_all(void) {
    madvise(first_page(), mapped_bytes(), MADV_DONTNEED);
}

static bool prepare(GError **error) {
    Library *library = &state.library;
    if (!library_open(library, error))
        return false;
    if (library->size > MOST_CODE_BYTES)
        return fail_with(error, ERROR_UNSUPPORTED, "LLVM's library is too large");
    if (!(state.disassembler = blocks_new_disassembler()))
        return fail_with(error, ERROR_UNSUPPORTED, "this LLVM has no disassembler for x86-64");
    if (mprotect(first_page(), mapped_bytes(), PROT_READ | PROT_WRITE | PROT_EXEC))
        return fail_with(error, ERROR_SYSTEM, "LLVM's code cannot be made writable: %s",
                         g_strerror(errno));
    return true;
}

void breakpoints_set(Blocks *blocks) {
    if (state.blocks)
        return;
    state.blocks = blocks;
    g_autoptr(GError) error = NULL;
    if (!prepare(&error)) {
        g_strlcpy(blocks->obstacle, error->message, sizeof blocks->obstacle);
        return;
    }
    sigaction(SIGTRAP,
              &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_NODEFER},
              &state.earlier);
    pthread_atfork(NULL, NULL, remove_all);
    for (uint32_t i = 0; i < state.library.function_count; i++) {
        CodeRange function = library_function(&state.library, i);
        if (function.end)
            state.library.code[function.start] = INT3;
    }
}

void breakpoints_begin(void) {
    state.discovery = (Discovery){0};
    state.is_counting = true;
}

Discovery breakpoints_end(void) {
    state.is_counting = false;
    return state.discovery;
}
