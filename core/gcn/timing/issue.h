// Each instruction as the timing rules see it: its classes, the part that each register plays, the
// counters that it raises and waits for, and what it does to memory and the caches.
#pragma once

#include "core/gcn/isa/effects.h"
#include "core/gcn/read/function.h"

typedef uint64_t Classes;
#define CLASS(bit) ((Classes)1 << (bit))
#define IS_ANY CLASS(0)
#define IS_SALU CLASS(1)
#define IS_SMEM CLASS(2)
#define IS_VALU CLASS(3) // transcendental and matrix instructions too
#define IS_VMEM CLASS(4) // flat ones too
#define IS_FLAT CLASS(5)
#define IS_LDS CLASS(6)
#define IS_EXPORT CLASS(7)
#define IS_TRANS CLASS(8)
#define IS_XDL CLASS(9) // these four divide the MFMAs
#define IS_SGEMM CLASS(10)
#define IS_DGEMM_4 CLASS(11)
#define IS_DGEMM_16 CLASS(12)
#define IS_WMMA CLASS(13)
#define IS_DOT CLASS(14)
#define IS_DPP CLASS(15)
#define IS_READLANE CLASS(16) // or readfirstlane
#define IS_WRITELANE CLASS(17)
#define IS_PERMLANE CLASS(18)
#define IS_DIV_FMAS CLASS(19)
#define IS_FMA_64 CLASS(20)
#define IS_ACC_READ CLASS(21)
#define IS_ACC_WRITE CLASS(22)
#define IS_V_NOP CLASS(23)
#define IS_S_NOP CLASS(24)
#define IS_DS_NOP CLASS(25)
#define IS_SETREG CLASS(26)
#define IS_GETREG CLASS(27)
#define IS_SETVSKIP CLASS(28)
#define IS_DENORM_MODE CLASS(29)
#define IS_DEALLOC CLASS(30)
#define IS_BRANCH CLASS(31)
#define IS_WAIT CLASS(32) // for a memory counter
#define IS_FLOAT_ATOMIC CLASS(33)
#define IS_WIDE_STORE CLASS(34) // of more than 64 bits
#define HAS_SGPR_OFFSET CLASS(35)
#define HAS_RESULT CLASS(36)
#define WRITES_MEMORY CLASS(37)
#define WRITES_OWN_SOURCE CLASS(38)
#define WRITES_SGPR CLASS(39)
#define READS_CONSTANT CLASS(40) // an SGPR or a literal
#define READS_M0_EARLY CLASS(41)
#define SHIFTS_RESULT CLASS(42)  // into a higher part of its register
#define NARROWS_RESULT CLASS(43) // into the lowest part, or into a half with no selector
#define SETS_VSKIP CLASS(44)
#define LEAVES CLASS(45)        // for code that is not at hand
#define WAITS_VA_VDST CLASS(46) // each of these until it is zero
#define WAITS_VA_SDST CLASS(47)
#define WAITS_VA_VCC CLASS(48)
#define WAITS_SA_SDST CLASS(49)
#define WAITS_VM_VSRC CLASS(50)
#define WAITS_STORES CLASS(51)
#define WAITS_SCALAR CLASS(52)
#define CALLS_OUT CLASS(53) // it LEAVES, and not by a return
#define IS_SCRATCH_STORE CLASS(54)
#define IS_SHIFT_64 CLASS(55)
#define KEEPS_LANES CLASS(56) // a DPP instruction that may leave active lanes as they were
#define WRITES_HALF_VCC CLASS(57)
#define WRITES_WHOLE_VCC CLASS(58)
#define MAY_CALL CLASS(59)    // a jump that may be a return, or a tail call through a pointer
#define IS_JUMP CLASS(60)     // to an address in registers
#define WAITS_FULLY CLASS(61) // for all but stores
#define IS_MFMA (IS_XDL | IS_SGEMM | IS_DGEMM_4 | IS_DGEMM_16)

enum {
    ROLE_WRITE = 1 << 0,
    ROLE_SOURCE = 1 << 1,   // an operand that it reads
    ROLE_IMPLICIT = 1 << 2, // read without being named
    ROLE_KEPT = 1 << 3,     // a result of which some bits or lanes stay
    ROLE_INDEXED = 1 << 4,  // m0 decides whether it is reached
    // Each of the rest goes with one of those.
    ROLE_MASK = 1 << 5, // a bit for each lane
    ROLE_CARRY = 1 << 6,
    ROLE_LANE = 1 << 7, // the number of one
    ROLE_DATA = 1 << 8, // of a store
    ROLE_FACTOR = 1 << 9,
    ROLE_ADDEND = 1 << 10, // the manuals' SrcC
    ROLE_ZERO_TEST = 1 << 11,
    ROLE_ADDRESS = 1 << 12,
    ROLE_READ = ROLE_SOURCE | ROLE_IMPLICIT,
};

enum {
    FILE_SGPR = 1 << 0,
    FILE_VCC = 1 << 1,
    FILE_EXEC = 1 << 2,
    FILE_M0 = 1 << 3,
    FILE_VGPR = 1 << 4,
    FILE_AGPR = 1 << 5,
    FILE_HARDWARE = 1 << 6, // what s_setreg writes
    FILE_OTHER = 1 << 7,
    FILE_VECTOR = FILE_VGPR | FILE_AGPR,
    FILE_MASKS = FILE_SGPR | FILE_VCC,
    FILE_SCALAR = FILE_MASKS | FILE_EXEC | FILE_M0,
};

// s_setreg's registers take the place of the shadows, of which timing knows nothing.
enum { LOCATION_HARDWARE = LOCATION_SHADOW, LOW_HALF = 1, HIGH_HALF = 2, BOTH_HALVES = 3 };

typedef struct {
    uint16_t first, count, roles;
    uint8_t file, halves;
} RegisterUse;

// The positions of the COUNTER_ bits.
enum { QUEUE_LOAD, QUEUE_STORE, QUEUE_SAMPLE, QUEUE_BVH, QUEUE_LDS, QUEUE_SCALAR, QUEUE_EXPORT };
enum { QUEUE_COUNT = QUEUE_EXPORT + 1, NO_WAIT = UINT8_MAX };

enum {
    GROUP_LOAD = 1,
    GROUP_SAMPLE,
    GROUP_BVH,
    GROUP_LDS,
    GROUP_COLOUR,
    GROUP_POSITION,
    GROUP_PARAMETER,
    GROUP_PRIMITIVE
};

enum { IN_GLOBAL = 1 << 0, IN_LDS = 1 << 1 };

// What memory order is about. gfx12 splits a barrier in two.
enum {
    EVENT_LOAD = 1 << 0,
    EVENT_STORE = 1 << 1,
    EVENT_UPDATE = 1 << 2,
    EVENT_SIGNAL = 1 << 3,
    EVENT_RESUME = 1 << 4,
    EVENT_CALL = 1 << 5,
    EVENT_RETURN = 1 << 6,
    EVENT_ENTRY = 1 << 7,
    EVENT_ACCESS = EVENT_LOAD | EVENT_STORE | EVENT_UPDATE,
    EVENT_READS = EVENT_LOAD | EVENT_UPDATE | EVENT_CALL | EVENT_ENTRY, // what may read an atomic
};

// The caches that hide writes from the rest of a workgroup, an agent and the system.
enum { CACHE_WORKGROUP = 1 << 0, CACHE_AGENT = 1 << 1, CACHE_SYSTEM = 1 << 2 };

typedef struct {
    Classes classes;
    uint32_t first_use;
    uint8_t use_count;
    uint8_t states; // the wait states that it fills; 0 for the second half of a dual issue
    uint8_t passes; // of an MFMA
    bool is_masked; // it does nothing while exec is zero

    uint8_t counters;           // the COUNTER_ bits that it raises
    uint8_t follows;            // those on which it completes after all that is before it
    bool is_unordered;          // what comes after it may complete first
    uint8_t group;              // results of one group, other than 0, are written in order
    uint8_t waits[QUEUE_COUNT]; // how many may remain, or NO_WAIT

    uint8_t events, spaces, bytes;
    uint8_t scope_bits; // those of its cache policy that reach further caches, as a number
    uint8_t invalidates, writes_back;
    bool fills_lds, is_cmpswap, has_two_addresses;
} Issue;

// What the rules depend on besides the instructions.
typedef struct {
    uint32_t features;
    unsigned wave_size;
    bool may_replay;        // XNACK is on, or may be
    bool has_ecc;           // SRAM ECC likewise
    bool replays;           // XNACK is on
    bool lacks_lds;         // as in TgSplit mode
    bool is_called;         // it is no kernel or shader
    bool has_epilog;        // other code follows its end, as a shader's may
    bool loads_for_updates; // an atomic update that changes nothing has become a load
    bool shares_buffers;    // buffer instructions may reach other memory than scratch
} Setup;

typedef struct {
    const MachineFunction *function;
    Setup setup;
    Issue *at; // one for each instruction
    VEC(RegisterUse) uses;
    Classes classes;    // of all
    uint32_t unruled;   // a reachable instruction whose rules have no row, or NO_NODE
    const char *lacked; // what those rules are about
} Issues;

// The function must outlive them.
Issues issues_describe(const MachineFunction *function, Setup setup);
void issues_clear(Issues *issues);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Issues, issues_clear)

#define EACH_USE(use, issues, issue)                                                               \
    for (const RegisterUse *use = (issues)->uses.at + (issue)->first_use,                          \
                           *end_##use = use + (issue)->use_count;                                  \
         use < end_##use; use++)

static inline bool use_overlaps(const RegisterUse *use, unsigned first, unsigned count) {
    return use->first < first + count && first < (unsigned)use->first + use->count;
}
