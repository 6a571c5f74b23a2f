// What rewritten kernels call on the card. The build turns this into PTX, with clang alone.
//
// A probe leaves its lanes together as it found them, so that the masks in the log are those of
// the kernel's own branches. None waits for a thread that may never come.
//
// The assembler begins a function that has a volatile load or an atomic (but for a global `red`)
// with a YIELD. Lanes that wait where two paths join then go on alone, as they would not in the
// untouched kernel. So only the YIELDING functions have those, and they are called rarely.
#include "devices/cuda/probes/records.h"
#include "devices/cuda/probes/targets.h"

#define PROBE extern "C" __attribute__((device, noinline))

#define YIELDING PROBE

constexpr Word kTurnsPerLook = 4096;

YIELDING void __ww_halt(Thread& t, Word probe, Word why) {
    if (__sync_val_compare_and_swap(&t.control->halt, Word{kRunning}, why) == kRunning)
        t.control->halt_probe = probe;
    leave();
}

YIELDING void __ww_leave_if_halted(Thread& t) {
    if (fresh(t.control->halt) != kRunning) leave();
}

/// Waits until the lanes that `members` names have come to an operation of the same kind, or until
/// none of them ever can. Returns those that did.
YIELDING Word __ww_wait_for_peers(Thread& t, Word operation, Word members) {
    WarpState& warp = warp_state(t);

    warp.members[lane()] = members;
    warp.operation[lane()] = operation;
    warp.peers[lane()] = 0;
    fence();
    add_lanes(warp.waiting, 1U << lane());
    while (warp.peers[lane()] == 0) {
        // Lanes leave these two sets only with all the others, so they are read first.
        const Word ended = fresh(warp.ended);
        const Word away = ended | fresh(warp.at_barrier);
        fence();
        const Word waiting = fresh(warp.waiting);
        fence();
        Word peers = 0;
        Word earliest = ~0U;
        Word earliest_peer = ~0U;
        for (Word rest = waiting; rest != 0; rest &= rest - 1) {
            const Word other = warp.operation[lowest(rest)];
            earliest = other < earliest ? other : earliest;
            if (warp.members[lowest(rest)] != members || other % 256 != operation % 256) continue;
            peers |= 1U << lowest(rest);
            earliest_peer = other < earliest_peer ? other : earliest_peer;
        }
        const bool complete = (members & ~ended & ~peers) == 0;
        const bool hopeless = (waiting | away) == ~0U && earliest_peer == earliest;
        if (peers != 0 && lowest(peers) == lane() && (complete || hopeless) &&
            __sync_val_compare_and_swap(&warp.waiting, waiting, waiting & ~peers) == waiting) {
            for (Word rest = peers; rest != 0; rest &= rest - 1) warp.peers[lowest(rest)] = peers;
        } else if (fresh(t.control->halt) != kRunning) {
            leave();
        }
        asm volatile("nanosleep.u32 50;");
    }
    return warp.peers[lane()];
}

YIELDING void __ww_start(Thread& t, Control* control, Byte* locals) {
    const Word index = __nvvm_read_ptx_sreg_tid_x() +
                       __nvvm_read_ptx_sreg_ntid_x() *
                           (__nvvm_read_ptx_sreg_tid_y() +
                            __nvvm_read_ptx_sreg_ntid_y() * __nvvm_read_ptx_sreg_tid_z());
    t.block = __nvvm_read_ptx_sreg_ctaid_x() +
              __nvvm_read_ptx_sreg_nctaid_x() *
                  (__nvvm_read_ptx_sreg_ctaid_y() +
                   __nvvm_read_ptx_sreg_nctaid_y() * __nvvm_read_ptx_sreg_ctaid_z());
    t.warp = index / 32;
    t.control = control;
    t.locals = locals;
    t.top = t.path = t.turns = t.epoch = 0;
    Word slot = t.block;
    t.tracing = t.block < control->value_blocks ? kTracedWithValues
                : t.block < control->blocks     ? kTraced
                                                : kGuarded;
    for (Word i = 0; i < kMoreBlocks; ++i) {
        if (control->more_blocks[i] != t.block) continue;
        t.tracing = kTracedWithValues;
        if (t.block >= control->blocks) slot = control->blocks + i;
    }
    t.log = reinterpret_cast<Word*>(control->events) +
            (Address{slot} * ((block_threads() + 31) / 32) + t.warp) * control->words_a_warp;

    const Word threads = block_threads() - 32 * t.warp;
    t.lanes = threads >= 32 ? ~0U : (1U << threads) - 1;
    if (lane() == 0) block_state().log_words[t.warp] = 1;
    if (control->meets && lane() == 0) {
        warp_state(t).ended = ~t.lanes;
        warp_state(t).at_barrier = 0;
        warp_state(t).waiting = 0;
    }
    if (count_at_barrier(fresh(control->halt) != kRunning) != 0) leave();
    if (t.tracing != kGuarded) append(t, Kind::Start, 0, t.lanes);
    rejoin(t.lanes);
}

YIELDING void __ww_finish(Thread& t) {
    if (t.tracing != kGuarded) {
        append(t, Kind::End, 0, active_mask());
        if (const Word words = block_state().log_words[t.warp]; words > t.control->most_words)
            asm volatile("red.global.max.u32 [%0], %1;" ::"l"(&t.control->most_words), "r"(words)
                         : "memory");
    }
    if (!t.control->meets) return;
    fence();
    add_lanes(warp_state(t).ended, 1U << lane());
}

PROBE void __ww_stop(Thread& t, Word probe, Address text) {
    if (t.tracing != kGuarded)
        append(t, Kind::Stop, probe, lanes_at(t, probe), 0, static_cast<Word>(text), text >> 32);
    note_fault(t, probe);
    __ww_finish(t);
    leave();
}

PROBE void __ww_turn(Thread& t, Word probe) {
    if (++t.turns >= t.control->loop_budget) __ww_halt(t, probe, kBudgetSpent);
    if (t.turns % kTurnsPerLook == 0) __ww_leave_if_halted(t);
}

/// Opens a frame of local memory.
PROBE Address __ww_enter(Thread& t, Word probe, Word bytes) {
    __ww_turn(t, probe);
    volatile Byte here = 0;
    const long long depth = reinterpret_cast<long long>(&t) - reinterpret_cast<long long>(&here);
    const Address outer = Address{t.path} << 32 | t.top;
    t.top += bytes;
    t.path = t.path * 0x9e3779b1 + probe;
    if (t.top > t.control->local_bytes || (depth < 0 ? -depth : depth) > t.control->stack_bytes)
        __ww_halt(t, probe, kTooDeep);
    return outer;
}

/// As `sim::LocalPointer::to`.
PROBE Address __ww_name_array(Thread&, Word array, Address address) {
    const Address start = address - kLocalBase;
    return 1ULL << 63 | start << 44 | Address{array} << 36 | 1ULL << 31 | start % 16;
}

PROBE Word __ww_space(Thread& t, Address address) {
    const Word mask = active_mask();
    const Word space = target_of(t, address).space;
    rejoin(mask);
    return space;
}

PROBE void __ww_pass(Thread& t, Word probe) { append(t, Kind::Pass, probe, lanes_at(t, probe)); }

PROBE void __ww_branch(Thread& t, Word probe, Word taken) {
    const Word mask = lanes_at(t, probe);
    if (!__nvvm_vote_uni_sync(mask, taken != 0)) append(t, Kind::Split, probe, mask);
}

PROBE void __ww_value(Thread& t, Word probe, Word words) {
    const Word mask = lanes_at(t, probe);
    Columns columns = append(t, Kind::Value, probe, mask, words);
    for (Word i = 0; i < words; ++i) columns.add(t.values[i]);
    rejoin(mask);
}

/// The real address for an access, which the kernel then makes itself.
PROBE Byte* __ww_resolve(Thread& t, Word probe, Address address, Word bytes, Word access) {
    t.mask = lanes_at(t, probe);
    t.address = address;
    Target target = target_of(t, address);
    const bool sound = target.room >= bytes && (address & (bytes - 1)) == 0;
    if (!sound) {
        note_fault(t, probe);
        target.real = reinterpret_cast<Byte*>(access == kLoad    ? t.control->zeros
                                              : access == kStore ? t.control->sink
                                                                 : nullptr);
    } else if (target.region != nullptr) {
        if (target.region->real == 0) __ww_halt(t, probe, kNeedsMemory);
        if (access != kLoad && target.region->written == 0) target.region->written = 1;
    } else if (access == kAtomic && target.space == kLocal) {
        __ww_halt(t, probe, kLocalAtomic);
    }
    // A sound access to the thread's own memory is not logged.
    t.is_logged = !sound || target.space != kLocal;
    rejoin(t.mask);
    return target.real;
}

PROBE void __ww_access(Thread& t, Word probe, Word words, Word access) {
    const Word mask = __nvvm_vote_ballot_sync(t.mask, t.is_logged != 0);
    if (t.is_logged != 0) {
        const Word high = t.address >> 32;
        const bool wide = __nvvm_match_any_sync_i32(mask, high) != mask;
        if (t.tracing != kTracedWithValues && access != kAtomic) words = 0;
        Columns columns = append(t, wide ? Kind::WideAccess : Kind::Access, probe, mask,
                                 1 + wide + words, high, t.top);
        columns.add(static_cast<Word>(t.address));
        if (wide) columns.add(high);
        for (Word i = 0; i < words; ++i) columns.add(t.values[i]);
    }
    rejoin(t.mask);
}

/// Part of a warp waits at a barrier, or no longer does. The yield lets the rest go on from a join.
YIELDING void __ww_tell_warp(Thread& t, bool waits) {
    if (!t.control->meets) return;
    if (waits)
        add_lanes(warp_state(t).at_barrier, 1U << lane());
    else
        remove_lanes(warp_state(t).at_barrier, 1U << lane());
}

/// All of the kernel's barriers become the same two, so threads at different ones let each other
/// go.
PROBE Word __ww_barrier(Thread& t, Word probe, Word flag, Word vote) {
    const Word mask = lanes_at(t, probe);

    if (t.tracing != kGuarded) append(t, Kind::Barrier, probe, mask, 0, t.path);
    block_state().barrier = t.path + probe;
    if (mask != t.lanes) __ww_tell_warp(t, true);
    rejoin(mask);
    const Word arrived = count_at_barrier(1);
    if (arrived != block_threads() || block_state().barrier != t.path + probe) note_fault(t, probe);
    if (mask != t.lanes) __ww_tell_warp(t, false);
    rejoin(mask);
    const Word agreed = count_at_barrier(flag);
    ++t.epoch;
    return vote == kAll ? agreed == arrived : agreed;
}

/// Returns the lanes with which a warp operation is to run.
PROBE Word __ww_meet(Thread& t, Word probe, Word kind, Word members, Word selector, Word clamp) {
    const Word mask = lanes_at(t, probe);
    Word peers = __nvvm_match_any_sync_i32(mask, members);
    // The lanes of one group must all decide alike, and they read this at different times.
    const Word ended = __nvvm_shfl_sync_idx_i32(mask, warp_state(t).ended, lowest(mask), 31);
    if ((members & ~ended & ~peers) != 0)
        peers = __ww_wait_for_peers(t, probe << 8 | kind, members);
    const Word gone = warp_state(t).ended;
    if (((members & ~gone) ^ peers) != 0) note_fault(t, probe);
    if (t.tracing != kGuarded) {
        Columns columns = append(t, Kind::Meeting, probe, peers, 3, members, gone);
        columns.add(probe);
        columns.add(selector);
        columns.add(clamp);
    }
    rejoin(peers);
    return peers;
}

/// Any block may print, so the kernel itself draws a place in the common log, by adding this.
PROBE Address __ww_print_words(Thread& t, Word probe) {
    t.mask = lanes_at(t, probe);
    return lane() == lowest(t.mask) ? words_of(t.mask, 4 + t.top / 4) : 0;
}

/// The host formats it, from a copy of the local memory in which the arguments lie.
PROBE Word __ww_print(Thread& t, Word probe, Address at, Address format, Address arguments) {
    const Word mask = t.mask;
    const Word words = t.top / 4;
    Control& control = *t.control;
    Columns columns =
        write(t, reinterpret_cast<Word*>(control.prints), control.print_capacity,
              at < kMostWords ? at : kMostWords, Kind::Print, probe, mask, 4 + words, t.epoch, 0);
    if (columns.next != nullptr && lane() == lowest(mask))
        asm volatile("red.global.max.u32 [%0], %1;" ::"l"(&control.printed_words),
                     "r"(static_cast<Word>(at) + words_of(mask, 4 + words))
                     : "memory");
    for (const Address address : (Address[]){format, arguments}) {
        columns.add(static_cast<Word>(address));
        columns.add(address >> 32);
    }
    for (Word i = 0; i < words && columns.next != nullptr; ++i)
        columns.add(reinterpret_cast<Word*>(t.locals)[i]);

    // It returns the number of arguments that the format takes.
    const Target text = target_of(t, format);
    if (text.room > 0 && text.region != nullptr && text.region->real == 0)
        __ww_halt(t, probe, kNeedsMemory);
    Word count = 0;
    for (Address i = 0; i + 1 < text.room && text.real[i] != 0; ++i) {
        if (text.real[i] == '%') count += text.real[++i] != '%';
    }
    rejoin(mask);
    return count;
}
