#include "simulator/access.h"

#include <cstring>

#include "base/vectorised.h"
#include "simulator/regions.h"

namespace ww::sim {
namespace {

/// An overrun of a local array has the array's site and length in place of the values.
void record_overrun(Context& context, const Instruction& instruction, EventKind kind,
                    const Part& part) {
    const LocalArray& array = *part.region.local_array;
    Event& event = context.emit(kind, instruction.site, part.lanes, 3);
    event.fault = Fault::OutOfBounds;
    event.size = instruction.size * instruction.count;
    const i64 size = std::max(1U, array.element_bytes);
    for (const u32 lane : Bits(part.lanes)) {
        const auto offset = static_cast<i64>(part.offsets[lane]);
        context.column(event)[lane] = to_bits((offset < 0 ? offset - size + 1 : offset) / size);
        context.column(event, 1)[lane] = array.site;
        context.column(event, 2)[lane] = array.bytes / static_cast<u64>(size);
    }
}

/// Records a part, unless it is a sound access to a thread's own or the compiler's memory.
Event* record(Context& context, const Instruction& instruction, EventKind kind, const Part& part,
              u32 value_columns) {
    if (kind == EventKind::Atomic && part.region.buffer == kNone) context.depend_on_order();
    if (part.fault == Fault::None && part.region.buffer == kNone) return nullptr;
    if (part.fault == Fault::OutOfBounds && part.region.local_array != nullptr) {
        record_overrun(context, instruction, kind, part);
        return nullptr;
    }
    if (instruction.strength != Strength::Plain && !part.region.shared) context.depend_on_order();
    context.warp->busy |= part.lanes;
    Event& event = context.emit(kind, instruction.site, part.lanes, 1 + value_columns);
    event.buffer = part.region.buffer;
    event.size = instruction.size * instruction.count;
    event.fault = part.fault;
    event.strength = instruction.strength;
    event.result_unused = instruction.result_unused;
    event.steers = instruction.steers;
    event.overwrites = kind == EventKind::Atomic && instruction.mode == AtomicMode::kOverwrites;
    if (kind != EventKind::Store) {
        const u64 offset = part.offsets[*Bits(part.lanes)];
        context.warp->loaded[context.warp->loads++ % context.warp->loaded.size()] =
            part.region.start + offset;
        context.group->read_buffer = event.buffer;
        context.group->read_offset = offset;
    }
    // In global memory a volatile load is how one block waits for another.
    if (kind == EventKind::Load && event.strength == Strength::Volatile && !part.region.shared)
        event.strength = Strength::Relaxed;
    if (event.column_length() == kLanes)
        std::copy_n(part.offsets.begin(), kLanes, context.column(event));
    else
        std::copy_n(part.offsets.begin(), event.column_length(), context.column(event));
    return &event;
}

void record_with_values(Context& context, const Instruction& instruction, EventKind kind,
                        const Part& part, const Slot* values) {
    const u32 columns = context.block->detailed && part.fault == Fault::None
                            ? divide_up<u32>(instruction.size * instruction.count, 8)
                            : 0;
    const Event* event = record(context, instruction, kind, part, columns);
    if (event == nullptr || columns == 0) return;
    for (u32 i = 0; i < instruction.count; ++i) {
        const u32 byte = i * instruction.size;
        u64* column = context.column(*event, 1 + byte / 8);
        const Register& value = context.in(values[i]);
        for (const u32 lane : Bits(part.lanes))
            column[lane] |= (value.get<u64>(lane) & low_bits(8 * instruction.size))
                            << (8 * (byte % 8));
    }
}

template <class T>
T read(const u8* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <class T>
void load_as(Context& context, const Instruction& instruction, const Part& part) {
    for (u32 i = 0; i < instruction.count; ++i) {
        Register& out = context.out(instruction.out[i]);
        const auto fill = [&, signs = instruction.mode != 0](const auto& value_of) {
            for (const u32 lane : Bits(part.lanes)) {
                const T value = value_of(lane, part.offsets[lane] + i * sizeof(T));
                out.set(lane, signs ? to_bits(static_cast<std::make_signed_t<T>>(value))
                                    : to_bits(value));
            }
        };
        if (part.fault != Fault::None)
            fill([](u32, u64) { return T{0}; });
        else if (part.region.kind == Region::Local)
            fill([&](u32 lane, u64 offset) {
                return read<T>(part.region.at(context, lane, offset));
            });
        else
            fill([data = part.region.data](u32, u64 offset) { return read<T>(data + offset); });
    }
}

template <class T>
void store_as(Context& context, const Instruction& instruction, const Part& part) {
    if (part.region.kind == Region::Array && !part.region.shared) {
        const std::vector<bool>* writable = context.setup.writable;
        if (part.region.buffer == kNone ||
            (writable != nullptr && !(*writable)[part.region.buffer]))
            context.depend_on_order();
    }
    bool changed = false;
    for (u32 i = 0; i < instruction.count; ++i) {
        const Register& values = context.in(instruction.in[1 + i]);
        for (const u32 lane : Bits(part.lanes)) {
            u8* to = part.region.at(context, lane, part.offsets[lane] + i * sizeof(T));
            const T value = values.get<T>(lane);
            changed = changed || read<T>(to) != value;
            std::memcpy(to, &value, sizeof value);
        }
    }
    context.version += changed ? 1 : 0;
}

void with_width(u32 size, const auto& action) {
    switch (size) {
    case 1: action(u8{}); break;
    case 2: action(u16{}); break;
    case 4: action(u32{}); break;
    default: action(u64{});
    }
}

/// The usual access, whose lanes all lie soundly in one array. Idle lanes get the first active
/// one's offset, so that all can be handled alike. False for any other.
[[gnu::always_inline]] inline bool lies_in_one_array(Context& context,
                                                     const Instruction& instruction, Part& part,
                                                     Lanes<u32>& offsets) {
    const Register& base = context.in(instruction.in[0]);
    const u32 mask = context.mask;
    const u32 lane0 = *Bits(mask);
    const u32 size = instruction.size * instruction.count;
    const u64 first = (base.get<u64>(lane0) + instruction.offset) &
                      (instruction.narrow_address ? kAllLanes : ~u64{0});
    const Region& region = part.region = region_of(context, first, instruction.site);
    // So that the low halves of the addresses tell all, the array must not cross a multiple of 2³².
    if (region.kind != Region::Array || region.bytes < size ||
        (region.start & kAllLanes) + region.bytes > kAllLanes ||
        first - region.start > region.bytes - size || region.start % size != 0)
        return false;
    const u32 low = base.low[lane0];
    const u32 high = base.high[lane0];
    const auto own = static_cast<u32>(first - region.start);
    const auto last = static_cast<u32>(region.bytes - size);
    if (u64{low} < own || u64{low} + (last - own) > kAllLanes) return false;
    const u32 high_counts = instruction.narrow_address ? 0 : kAllLanes;
    bool flawed = false;
    for (u32 lane = 0; lane < kLanes; ++lane) {
        const u32 active = (mask & kLaneBit[lane]) != 0 ? kAllLanes : 0;
        const u32 offset = own + ((base.low[lane] - low) & active);
        flawed |= (((base.high[lane] ^ high) & active & high_counts) | (offset & (size - 1))) != 0;
        flawed |= offset > last;
        offsets[lane] = offset;
    }
    for (u32 lane = 0; lane < kLanes; ++lane) part.offsets[lane] = offsets[lane];
    part.lanes = mask;
    return !flawed;
}

/// By half warps, since a row of a block is often one: neighbours, one word for all, or any.
[[gnu::always_inline]] inline void gather_words(const u8* data, const Lanes<u32>& offsets,
                                                Lanes<u32>& words) {
    constexpr u32 kHalf = kLanes / 2;
    for (u32 first = 0; first < kLanes; first += kHalf) {
        bool apart = false;
        bool astray = false;
        for (u32 lane = 0; lane < kHalf; ++lane) {
            apart |= offsets[first + lane] != offsets[first];
            astray |= offsets[first + lane] != offsets[first] + 4 * lane;
        }
        if (!astray) {
            std::memcpy(&words[first], data + offsets[first], kHalf * sizeof(u32));
        } else if (!apart) {
            std::fill_n(&words[first], kHalf, read<u32>(data + offsets[first]));
        } else {
            for (u32 lane = first; lane < first + kHalf; ++lane)
                words[lane] = read<u32>(data + offsets[lane]);
        }
    }
}

[[gnu::always_inline]] inline bool load_from_one_array(Context& context,
                                                       const Instruction& instruction) {
    Part part;
    Lanes<u32> offsets;
    if (!lies_in_one_array(context, instruction, part, offsets)) return false;
    if (instruction.size == 4 && instruction.count == 1) {
        Lanes<u32> words;
        gather_words(part.region.data, offsets, words);
        Register& out = context.out(instruction.out[0]);
        const u32 mask = context.mask;
        const u32 signs = instruction.mode != 0 ? kAllLanes : 0;
        for (u32 lane = 0; lane < kLanes; ++lane) {
            const u32 active = (mask & kLaneBit[lane]) != 0 ? kAllLanes : 0;
            out.low[lane] = (words[lane] & active) | (out.low[lane] & ~active);
            out.high[lane] =
                ((0 - (words[lane] >> 31)) & signs & active) | (out.high[lane] & ~active);
        }
    } else {
        with_width(instruction.size, [&]<class T>(T) { load_as<T>(context, instruction, part); });
    }
    record_with_values(context, instruction, EventKind::Load, part, instruction.out.data());
    return true;
}

[[gnu::always_inline]] inline bool store_to_one_array(Context& context,
                                                      const Instruction& instruction) {
    Part part;
    Lanes<u32> offsets;
    if (!lies_in_one_array(context, instruction, part, offsets)) return false;
    with_width(instruction.size, [&]<class T>(T) { store_as<T>(context, instruction, part); });
    record_with_values(context, instruction, EventKind::Store, part, &instruction.in[1]);
    return true;
}

}  // namespace

void load(Context& context, const Instruction& instruction) {
    static const auto usual = vectorised<load_from_one_array>();
    if (instruction.strength != Strength::Plain) context.poll();
    if (usual(context, instruction)) return;
    Splitter splitter(context, instruction);
    for (Part part; splitter.next(part);) {
        with_width(instruction.size, [&]<class T>(T) { load_as<T>(context, instruction, part); });
        record_with_values(context, instruction, EventKind::Load, part, instruction.out.data());
    }
}

void store(Context& context, const Instruction& instruction) {
    static const auto usual = vectorised<store_to_one_array>();
    if (usual(context, instruction)) return;
    Splitter splitter(context, instruction);
    for (Part part; splitter.next(part);) {
        if (part.fault == Fault::None)
            with_width(instruction.size,
                       [&]<class T>(T) { store_as<T>(context, instruction, part); });
        record_with_values(context, instruction, EventKind::Store, part, &instruction.in[1]);
    }
}

void atomic(Context& context, const Instruction& instruction) {
    Splitter splitter(context, instruction);
    for (Part part; splitter.next(part);) {
        const Event* event = record(context, instruction, EventKind::Atomic, part,
                                    part.fault == Fault::None ? 2 : 0);
        for (const u32 lane : Bits(part.lanes)) {
            u64 seen = 0;
            u64 left = 0;
            if (part.fault == Fault::None) {
                u8* cell = part.region.at(context, lane, part.offsets[lane]);
                std::memcpy(&seen, cell, instruction.size);
                left = (*instruction.function)(seen, context.in(instruction.in[1]).get<u64>(lane),
                                               context.in(instruction.in[2]).get<u64>(lane),
                                               part.region.shared ? 0 : 1) &
                       low_bits(8 * instruction.size);
                std::memcpy(cell, &left, instruction.size);
            }
            if (left == seen)
                context.poll();
            else
                ++context.version;
            context.out(instruction.out[0]).set(lane, seen);
            if (event == nullptr || part.fault != Fault::None) continue;
            context.column(*event, 1)[lane] = left;
            context.column(*event, 2)[lane] = seen;
        }
    }
}

void record_made(Context& context, const Instruction& instruction, const Register& addresses,
                 std::span<const Register> values) {
    const EventKind kind = instruction.run == &load    ? EventKind::Load
                           : instruction.run == &store ? EventKind::Store
                                                       : EventKind::Atomic;
    const u32 columns = kind == EventKind::Atomic ? 2
                        : context.block->detailed ? static_cast<u32>(values.size())
                                                  : 0;
    const auto value = [&](size_t index, u32 lane) {
        return index < values.size() ? values[index].get<u64>(lane) &
                                           low_bits(8 * instruction.size * instruction.count)
                                     : 0;
    };
    Splitter splitter(context, instruction, addresses);
    for (Part part; splitter.next(part);) {
        const Event* event =
            record(context, instruction, kind, part, part.fault == Fault::None ? columns : 0);
        if (event == nullptr || event->columns == 1) continue;
        for (const u32 lane : Bits(part.lanes)) {
            for (u32 i = 0; i < columns; ++i) context.column(*event, 1 + i)[lane] = value(i, lane);
            if (kind != EventKind::Atomic) continue;
            context.column(*event, 1)[lane] =
                (*instruction.function)(value(0, lane), value(1, lane), value(2, lane),
                                        part.region.shared ? 0 : 1) &
                low_bits(8 * instruction.size);
            context.column(*event, 2)[lane] = value(0, lane);
        }
    }
}

bool updates(const Context& context, const Instruction& store) {
    const u64 address = context.in(store.in[0]).get<u64>(*Bits(context.mask)) + store.offset;
    return std::ranges::count(context.warp->loaded,
                              store.narrow_address ? address & kAllLanes : address) > 0;
}

bool peek(Context& context, u32 lane, u64 address, std::span<u8> into) {
    const Region region = region_of(context, address);
    for (size_t i = 0; i < into.size(); ++i) {
        if (fault_of(region, address + i, 1) != Fault::None) return false;
        into[i] = *region.at(context, lane, address + i - region.start);
    }
    return true;
}

}  // namespace ww::sim
