// Which array each lane's address lies in, and whether it may be used. It is inline because every
// access goes through it.
#pragma once

#include "simulator/context.h"

namespace ww::sim {

/// The array that an address belongs to, or was meant to.
struct Region {
    enum Kind : u8 { Nowhere, Freed, Array, Local };
    Kind kind = Nowhere;
    u64 start = 0;
    u64 bytes = 0;
    u8* data = nullptr;
    BufferId buffer = kNone;
    bool shared = false;
    const LocalArray* local_array = nullptr;
    u64 local_start = 0;

    u8* at(const Context& context, u32 lane, u64 offset) const {
        return kind == Local ? context.warp->storage.local_at(lane, local_start + offset)
                             : data + offset;
    }
};

inline Region shared_region(Context& context, u64 address) {
    const u64 index = (address - kSharedBase) / kSharedWindow;
    if (index >= context.program.shared_arrays.size()) return {};
    const SharedArray& array = context.program.shared_arrays[index];
    // The launch's own array lies after all others, at a multiple of 128 so that its banks are
    // right.
    const bool dynamic = array.bytes == 0;
    return {Region::Array,
            shared_address(index, array.offset),
            dynamic ? context.setup.dynamic_shared_bytes : array.bytes,
            context.block->shared.data() +
                (dynamic ? context.program.static_shared_bytes : array.offset),
            context.setup.shared_buffers[index],
            true};
}

inline u64 local_bytes(const Context& context) {
    return context.group->frame.local + context.group->frame.routine->local_bytes;
}

inline Region local_array_region(const Context& context, u64 address) {
    const std::vector<LocalArray>& arrays = context.program.local_arrays;
    if (LocalPointer::array(address) >= arrays.size()) return {};
    const LocalArray& array = arrays[LocalPointer::array(address)];
    const u64 start = LocalPointer::start(address);
    if (start + array.bytes > local_bytes(context)) return {};  // its function has returned
    return {.kind = Region::Local,
            .start = LocalPointer::to(LocalPointer::array(address), kLocalBase + start),
            .bytes = array.bytes,
            .local_array = &array,
            .local_start = start};
}

inline Region region_of(Context& context, u64 address, u32 site = 0) {
    if (LocalPointer::is(address)) return local_array_region(context, address);
    // An unsigned index below zero adds a multiple of 2³², which the low half ignores.
    if (address < (u64{1} << 40)) {
        const u64 low = address & kAllLanes;
        if (low - kSharedBase < kMaxSharedArrays * kSharedWindow)
            return shared_region(context, low);
        if (low - (kLocalBase - kLocalWindow) < 2 * kLocalWindow)
            return {Region::Local, kLocalBase, local_bytes(context)};
        if (low - kParameterBase < context.setup.parameters.size()) {
            return {Region::Array, kParameterBase, context.setup.parameters.size(),
                    const_cast<u8*>(context.setup.parameters.data())};
        }
    }
    const Allocation*& recent = context.allocations[site % context.allocations.size()];
    const Allocation* allocation = recent;
    if (allocation == nullptr || !allocation->holds(address, 1))
        allocation = context.memory.nearest(address);
    if (allocation == nullptr) return {};
    recent = allocation;
    return {allocation->data != nullptr ? Region::Array : Region::Freed, allocation->address,
            allocation->bytes, allocation->data, allocation->buffer};
}

inline Fault fault_of(const Region& region, u64 address, u32 size) {
    if (region.kind == Region::Nowhere || region.kind == Region::Freed)
        return Fault::InvalidPointer;
    if (address % size != 0) return Fault::Misaligned;
    return region.bytes < size || address - region.start > region.bytes - size ? Fault::OutOfBounds
                                                                               : Fault::None;
}

/// One instruction's lanes that fall in one array and fare alike.
struct Part {
    Region region;
    Fault fault = Fault::None;
    u32 lanes = 0;
    Lanes<u64> offsets;
};

class Splitter {
public:
    Splitter(Context& context, const Instruction& instruction)
        : context_(context), size_(instruction.size * instruction.count), left_(context.mask) {
        const Register& base = context.in(instruction.in[0]);
        const u64 width = instruction.narrow_address ? kAllLanes : ~u64{0};
        for (u32 lane = 0; lane < kLanes; ++lane)
            addresses_[lane] = (base.get<u64>(lane) + instruction.offset) & width;
    }

    Splitter(Context& context, const Instruction& instruction, const Register& addresses)
        : context_(context), size_(instruction.size * instruction.count), left_(context.mask) {
        for (u32 lane = 0; lane < kLanes; ++lane) addresses_[lane] = addresses.get<u64>(lane);
    }

    bool next(Part& part) {
        if (left_ == 0) return false;
        const u64 first = addresses_[*Bits(left_)];
        part.region = region_of(context_, first);
        part.fault = fault_of(part.region, first, size_);
        const u64 start = part.fault == Fault::InvalidPointer ? 0 : part.region.start;
        for (u32 lane = 0; lane < kLanes; ++lane) part.offsets[lane] = addresses_[lane] - start;

        part.lanes = 0;
        if (part.fault == Fault::None) {
            part.lanes = sound_lanes(part);
        } else {
            for (const u32 lane : Bits(left_)) {
                const Region own = region_of(context_, addresses_[lane]);
                if (own.start == part.region.start &&
                    fault_of(own, addresses_[lane], size_) == part.fault)
                    part.lanes |= kLaneBit[lane];
            }
        }
        left_ &= ~part.lanes;
        return true;
    }

private:
    u32 sound_lanes(const Part& part) const {
        const u64 last = part.region.bytes - size_;
        // A top bit that is set means out of bounds. One look at all lanes is usually enough.
        const auto flaws = [&](u32 lane) {
            return ((part.offsets[lane] | (last - part.offsets[lane])) >> 63) |
                   (addresses_[lane] & (size_ - 1));
        };
        u64 any = 0;
        for (u32 lane = 0; lane < kLanes; ++lane) any |= flaws(lane);
        if (any == 0) return left_;
        u32 lanes = 0;
        for (const u32 lane : Bits(left_)) lanes |= flaws(lane) == 0 ? kLaneBit[lane] : 0;
        return lanes;
    }

    Context& context_;
    u32 size_;
    u32 left_;
    Lanes<u64> addresses_;
};

}  // namespace ww::sim
