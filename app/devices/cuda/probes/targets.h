// From the simulator's addresses, which kernels keep on the card, to real ones.
#pragma once

#include "devices/cuda/probes/state.h"

/// What lies at an address: where that really is, and how many bytes of its array follow.
struct Target {
    Byte* real = nullptr;
    Address room = 0;
    Region* region = nullptr;
    Word space = kGlobal;
};

DEVICE Target within(Byte* start, Address bytes, Address offset, Word space) {
    return {start + offset, offset < bytes ? bytes - offset : 0, nullptr, space};
}

/// By the rules of `region_of` in simulator/regions.h, which names the faults afterwards.
DEVICE Target target_of(const Thread& t, Address address) {
    const Control& control = *t.control;
    if (address >> 63 != 0) {
        const Address array = (address >> 36) % kMaxArrays;
        const Address start = (address >> 44) % (1 << 19);
        const Address bytes = control.local_array_bytes[array];
        return within(t.locals + start, start + bytes <= t.top ? bytes : 0,
                      address % (1ULL << 36) - (1ULL << 31) - start % 16, kLocal);
    }
    if (address - kSharedBase < kMaxArrays * kSharedWindow) {
        const SharedArray& array = control.shared_arrays[(address - kSharedBase) / kSharedWindow];
        return within(__ww_shared + array.offset, array.bytes, address - array.address, kShared);
    }
    if (address - kLocalBase < kLocalWindow)
        return within(t.locals, t.top, address - kLocalBase, kLocal);
    if (address - kParameterBase < control.parameter_bytes)
        return within(reinterpret_cast<Byte*>(control.parameters), control.parameter_bytes,
                      address - kParameterBase, kGlobal);
    if (control.region_count == 0) return {};
    Region* region = reinterpret_cast<Region*>(control.regions);
    for (Word count = control.region_count; count > 1; count -= count / 2)
        region += region[count / 2].address <= address ? count / 2 : 0;
    Target target = within(reinterpret_cast<Byte*>(region->real), region->bytes,
                           address - region->address, kGlobal);
    target.region = region;
    return target;
}
