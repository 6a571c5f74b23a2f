// What rewritten PTX and the probes that it calls (in devices/cuda/probes) agree on. Device code
// includes this too, so it uses no library.
#pragma once

namespace ww::ptx::probes {

/// Every probe takes the address of its thread's state. Rewritten code itself uses these offsets.
constexpr unsigned kValuesAt = 0;    ///< 24 bytes, for a probe to log
constexpr unsigned kFrameAt = 24;    ///< what `__ww_enter` returned is put back here on leaving
constexpr unsigned kTracingAt = 32;  ///< a Tracing
constexpr unsigned kControlAt = 56;  ///< the address of a 64-bit count of the words printed
constexpr unsigned kThreadBytes = 96;

enum Tracing : unsigned char { kGuarded, kTraced, kTracedWithValues };
enum Access : unsigned char { kLoad, kStore, kAtomic };
enum Vote : unsigned char { kCount, kAll, kAny };
enum Space : unsigned char { kGlobal, kShared, kLocal };

/// Why all threads left before their ends.
enum Halt : unsigned char {
    kRunning,
    kBudgetSpent,
    kToldToStop,
    kNeedsMemory,  ///< an array that had not been copied to the card
    kTooDeep,
    kUsesHeap,
    kWildCall,
    kLocalAtomic,
};

}  // namespace ww::ptx::probes
