#include "fuzz/oracle/board.h"

#include "core/support/error.h"
#include "core/support/rng.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t board_size(unsigned slot_count) {
    return sizeof(Board) + slot_count * sizeof(WorkerSlot);
}

static Board *map(int descriptor, GError **error) {
    struct stat status;
    void *memory = MAP_FAILED;
    if (descriptor >= 0 && !fstat(descriptor, &status))
        memory = mmap(NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (memory != MAP_FAILED)
        return memory;
    fail_with(error, ERROR_SYSTEM, "cannot share memory with the workers: %s", g_strerror(errno));
    return NULL;
}

Board *board_new(unsigned slot_count, int *descriptor, GError **error) {
    *descriptor = memfd_create("wavecheck-board", MFD_CLOEXEC);
    bool sized = *descriptor >= 0 && !ftruncate(*descriptor, (off_t)board_size(slot_count));
    Board *board = map(sized ? *descriptor : -1, error);
    if (!board)
        return NULL;
    board->slot_count = slot_count;
    for (unsigned i = 0; i < slot_count; i++)
        board->slots[i].quota = UINT64_MAX;
    return board;
}

void board_to_environment(int descriptor, unsigned slot) {
    g_autofree char *place = g_strdup_printf("/proc/%d/fd/%d:%u", getpid(), descriptor, slot);
    g_setenv(BOARD_VARIABLE, place, TRUE);
}

Board *board_from_environment(unsigned *slot, GError **error) {
    g_autofree char *place = g_strdup(g_getenv(BOARD_VARIABLE));
    char *colon = place ? strrchr(place, ':') : NULL;
    int descriptor;
    Board *board;
    if (colon) {
        *colon = '\0';
        *slot = strtoul(colon + 1, NULL, 10);
        descriptor = open(place, O_RDWR | O_CLOEXEC);
        board = map(descriptor, error);
    } else {
        *slot = 0;
        board = board_new(1, &descriptor, error);
    }
    close(descriptor);
    return board;
}

void board_free(Board *board) {
    munmap(board, board_size(board->slot_count));
}

void slot_count_reason(WorkerSlot *slot, const char *reason) {
    char text[REASON_BYTES];
    reason_generalise(reason, text, sizeof text);
    Reason *entry = slot->reasons, *rarest = entry;
    for (; entry < slot->reasons + MAX_REASONS && !g_str_equal(entry->text, text); entry++)
        if (entry->count < rarest->count)
            rarest = entry;
    if (entry == slot->reasons + MAX_REASONS) {
        entry = rarest;
        entry->count = 0;
        g_strlcpy(entry->text, text, sizeof entry->text);
    }
    entry->count++;
}

uint64_t hash_text(const char *text, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, text + at, MIN(sizeof word, size - at));
        hash = hash_combine(hash, GUINT64_FROM_LE(word));
    }
    return hash;
}
