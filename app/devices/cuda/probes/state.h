// What the probes keep for each thread, warp and block, and the instructions that they need.
#pragma once

#include "devices/cuda/card_log.h"

#define DEVICE __attribute__((device, always_inline)) inline

using namespace ww::card_log;
using namespace ww::ptx::probes;
using Byte = unsigned char;

extern __attribute__((shared, aligned(16))) Byte __ww_shared[];

struct Thread {
    Word values[6];
    Word top;   ///< bytes of `locals` in use
    Word path;  ///< a hash of the calls that it is in
    Word tracing;
    Word mask;  ///< this and the next two are of the access in hand
    Address address;
    Word is_logged;
    Word block;
    Control* control;
    Byte* locals;
    Word* log;  ///< its warp's
    Word warp;
    Word lanes;  ///< of its warp, that have a thread
    Word turns;
    Word epoch;
};
static_assert(__builtin_offsetof(Thread, values) == kValuesAt &&
              __builtin_offsetof(Thread, top) == kFrameAt &&
              __builtin_offsetof(Thread, tracing) == kTracingAt &&
              __builtin_offsetof(Thread, control) == kControlAt && sizeof(Thread) <= kThreadBytes &&
              __builtin_offsetof(Control, print_words) == 0);

struct BlockState {
    Word barrier;
    Word log_words[32];  ///< that each warp has asked for
};

/// Where lanes that are apart find each other. Each set of lanes is a mask.
struct WarpState {
    Word ended;  ///< with the lanes that have no thread
    Word at_barrier;
    Word waiting;
    Word unused;
    volatile Word members[32];
    volatile Word operation[32];  ///< its probe, then 8 bits for its kind
    volatile Word peers[32];      ///< set to let a waiting lane go
};
static_assert(sizeof(BlockState) <= kBlockStateBytes && sizeof(WarpState) == kWarpStateBytes);

DEVICE BlockState& block_state() { return *reinterpret_cast<BlockState*>(__ww_shared); }
DEVICE WarpState& warp_state(const Thread& t) {
    return reinterpret_cast<WarpState*>(__ww_shared + kBlockStateBytes)[t.warp];
}

DEVICE Word lane() { return __nvvm_read_ptx_sreg_laneid(); }
DEVICE Word lowest(Word mask) { return __builtin_ctz(mask); }
DEVICE Word block_threads() {
    return __nvvm_read_ptx_sreg_ntid_x() * __nvvm_read_ptx_sreg_ntid_y() *
           __nvvm_read_ptx_sreg_ntid_z();
}
DEVICE Word active_mask() {
    Word mask;
    asm volatile("activemask.b32 %0;" : "=r"(mask)::"memory");
    return mask;
}
/// Lanes from different calls of a probe may come together inside it.
DEVICE Word lanes_at(const Thread& t, Word probe) {
    return __nvvm_match_any_sync_i32(active_mask(), t.path + probe);
}
DEVICE Word fresh(const Word& word) { return *const_cast<const volatile Word*>(&word); }
DEVICE Address shared_address(const Word& word) {
    return reinterpret_cast<Address>((const __attribute__((address_space(3))) Word*)&word);
}
DEVICE void add_lanes(Word& set, Word lanes) {
    asm volatile("red.shared.or.b32 [%0], %1;" ::"l"(shared_address(set)), "r"(lanes) : "memory");
}
DEVICE void remove_lanes(Word& set, Word lanes) {
    asm volatile("red.shared.and.b32 [%0], %1;" ::"l"(shared_address(set)), "r"(~lanes) : "memory");
}
DEVICE void rejoin(Word mask) { __nvvm_bar_warp_sync(mask); }
DEVICE void leave() { asm volatile("exit;" ::: "memory"); }
DEVICE void fence() { asm volatile("fence.acq_rel.cta;" ::: "memory"); }

/// Unlike `bar`, this form lets the lanes of a warp arrive apart. Threads that end count as there.
DEVICE Word count_at_barrier(Word flag) {
    Word count;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; barrier.red.popc.u32 %0, 0, p; }"
                 : "=r"(count)
                 : "r"(flag)
                 : "memory");
    return count;
}

DEVICE void note_fault(const Thread& t, Word probe) {
    Word* slot = &t.control->faulty[probe % kFaultSlots];
    if (*slot > t.block)
        asm volatile("red.global.min.u32 [%0], %1;" ::"l"(slot), "r"(t.block) : "memory");
}
