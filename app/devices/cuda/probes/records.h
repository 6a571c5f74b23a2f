// How a probe writes a record of card_log.h.
#pragma once

#include "devices/cuda/probes/state.h"

constexpr Word kMostWords = 1U << 31;

/// A lane's words in the columns of a record.
struct Columns {
    Word* next;  ///< null if there was no room
    Word length;

    DEVICE void add(Word word) {
        if (next == nullptr) return;
        *next = word;
        next += length;
    }
};

DEVICE Word words_of(Word mask, Word columns) {
    return kRecordWords + columns * __builtin_popcount(mask);
}

/// Every lane of the mask calls this, and the lowest gives the place and the record's fields.
DEVICE Columns write(const Thread& t, Word* log, Word capacity, Word at, Kind kind, Word probe,
                     Word mask, Word columns, Word first, Word second) {
    at = __nvvm_shfl_sync_idx_i32(mask, at, lowest(mask), 31);
    if (Address{at} + words_of(mask, columns) > capacity) return {nullptr, 0};
    if (lane() == lowest(mask)) {
        Address time;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
        *reinterpret_cast<Record*>(log + at) = {
            words_of(mask, columns),
            probe,
            t.block,
            mask,
            kind,
            static_cast<Byte>(t.warp),
            static_cast<unsigned short>(__nvvm_read_ptx_sreg_smid()),
            static_cast<Word>(time),
            first,
            second};
    }
    return {log + at + kRecordWords + __builtin_popcount(mask & ((1U << lane()) - 1)),
            static_cast<Word>(__builtin_popcount(mask))};
}

/// Adds a record to the warp's own log. That needs no atomic: the groups of a warp take turns only
/// where one waits or yields, and those that are here together go one by one.
DEVICE Columns append(Thread& t, Kind kind, Word probe, Word mask, Word columns = 0, Word first = 0,
                      Word second = 0) {
    const Word capacity = t.control->words_a_warp;
    const Word together = active_mask();
    Word at = 0;
    for (Word rest = __nvvm_vote_ballot_sync(together, lane() == lowest(mask)); rest != 0;
         rest &= rest - 1) {
        if (lane() == lowest(rest)) {
            at = block_state().log_words[t.warp];
            const Word end = at + words_of(mask, columns);
            block_state().log_words[t.warp] = end < kMostWords ? end : kMostWords;
            if (end <= capacity) t.log[0] = end;
        }
        rejoin(together);
    }
    const Columns own = write(t, t.log, capacity, at, kind, probe, mask, columns, first, second);
    rejoin(mask);
    return own;
}
