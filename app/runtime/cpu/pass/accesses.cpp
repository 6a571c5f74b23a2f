// Puts a hook at each access. A scalar access goes to the address that its hook returns, and a
// vector access is made by its hook, so that one which is refused harms nothing.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "runtime/cpu/pass/pass.h"

using namespace llvm;

namespace ww::cpu {
namespace {

constexpr u64 kRegisterBytes = 64;

/// As `sync::Order`.
u32 order_of(AtomicOrdering order) {
    return (isAcquireOrStronger(order) ? 1 : 0) | (isReleaseOrStronger(order) ? 2 : 0);
}

u32 lanes_of(const Value* value) {
    return cast<FixedVectorType>(value->getType())->getNumElements();
}

struct VectorAccess {
    Value* address = nullptr;
    Value* data = nullptr;  ///< what is stored, or what the inactive lanes of a load keep
    Value* mask = nullptr;  ///< of bits, or of lanes whose sign counts
    u32 flags = 0;
    u64 alignment = 1;
    Value* indices = nullptr;
    Value* scale = nullptr;
};

class AccessHooks {
public:
    AccessHooks(Unit& unit, Function& function, const SmallPtrSetImpl<const Value*>& named)
        : unit_(unit), function_(function), named_(named), at_(function.getContext()) {}

    void hook(Instruction& instruction) {
        at_.SetInsertPoint(&instruction);
        if (auto* load = dyn_cast<LoadInst>(&instruction)) {
            if (load->isAtomic()) return atomic(*load, 0, load->getType(), 0, load->getOrdering());
            plain(*load, 0, nullptr, load->getAlign());
        } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
            Value* value = store->getValueOperand();
            if (store->isAtomic())
                return atomic(*store, 1, value->getType(), CodeSite::Write, store->getOrdering());
            plain(*store, 1, value, store->getAlign());
        } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
            atomic(*update, 0, update->getType(), kUpdate, update->getOrdering());
        } else if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
            atomic(*swap, 0, swap->getNewValOperand()->getType(), kUpdate,
                   swap->getMergedOrdering());
        } else if (auto* fence = dyn_cast<FenceInst>(&instruction)) {
            unit_.hook(at_, "fence", {unit_.word(order_of(fence->getOrdering()))});
        } else if (auto* block = dyn_cast<MemIntrinsic>(&instruction)) {
            Value* length = at_.CreateZExt(block->getLength(), at_.getInt64Ty());
            if (auto* copy = dyn_cast<MemTransferInst>(block))
                length = range(*block, copy->getRawSource(), length, 0);
            length = range(*block, block->getRawDest(), length, CodeSite::Write);
            if (!isa<MemCpyInlineInst, MemSetInlineInst>(block))
                block->setLength(at_.CreateTrunc(length, block->getLength()->getType()));
        } else if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
            intrinsic(*call);
        }
    }

private:
    static constexpr u32 kUpdate = CodeSite::Write | CodeSite::Update;

    u32 bytes_of(Type* type) const { return unit_.sizes.getTypeStoreSize(type); }

    /// The pointer that an address was computed from, which tells the array that was meant.
    static Value* base_of(Value* address) { return getUnderlyingObject(address, 16); }

    bool is_traced(Value* address) const {
        const Value* base = base_of(address);
        if (isa<AllocaInst>(base)) return named_.contains(base);
        const auto* global = dyn_cast<GlobalVariable>(base);
        return address->getType() == unit_.pointer &&
               (global == nullptr || !global->isConstant() || !global->hasPrivateLinkage());
    }

    static u32 use_of(const Instruction& load) {
        return is_only_stored(load) ? 0 : u32{CodeSite::Computes};
    }

    void plain(Instruction& access, unsigned operand, Value* stored, Align alignment) {
        Value* address = access.getOperand(operand);
        if (!is_traced(address)) return;
        Type* type = stored != nullptr ? stored->getType() : access.getType();
        const u32 bytes = bytes_of(type);
        const u32 flags = stored != nullptr ? u32{CodeSite::Write} : use_of(access);
        if (isa<FixedVectorType>(type) && bytes <= kRegisterBytes &&
            is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits())) {
            return vector(
                access,
                {address, stored != nullptr ? stored : Constant::getNullValue(type), nullptr,
                 flags | (type->isIntOrIntVectorTy(64) ? u32{CodeSite::Untyped} : 0),
                 alignment.value()});
        }
        if (bytes > 8 || !(type->isIntOrPtrTy() || type->isFloatingPointTy())) {
            range(access, address, unit_.wide(bytes), flags);
            return;
        }
        SmallVector<Value*> arguments{
            unit_.site(access,
                       {.bytes = bytes,
                        .lanes = 1,
                        .alignment = std::min<u32>(alignment.value(), llvm::bit_floor(bytes)),
                        .flags = flags | (type->isPointerTy() ? u32{CodeSite::Pointer} : 0)}),
            base_of(address), address};
        if (stored != nullptr)
            arguments.push_back(
                at_.CreateZExt(at_.CreateBitOrPointerCast(
                                   stored, at_.getIntNTy(unit_.sizes.getTypeSizeInBits(type))),
                               at_.getInt64Ty()));
        access.setOperand(operand, unit_.hook(at_, stored != nullptr ? "store" : "load", arguments,
                                              unit_.pointer));
    }

    void atomic(Instruction& access, unsigned operand, Type* type, u32 flags,
                AtomicOrdering order) {
        Value* address = access.getOperand(operand);
        Constant* site = unit_.site(access, {.bytes = bytes_of(type),
                                             .lanes = 1,
                                             .alignment = 1,
                                             .flags = flags | CodeSite::Atomic,
                                             .order = order_of(order)});
        Value* used = unit_.hook(at_, "atomic", {site, base_of(address), address}, unit_.pointer);
        access.setOperand(operand, used);
        at_.SetInsertPoint(access.getNextNode());
        unit_.hook(at_, "atomic_done", {site, used});
    }

    /// Returns how many of the bytes may be touched.
    Value* range(Instruction& access, Value* address, Value* bytes, u32 flags) {
        if (!is_traced(address)) return bytes;
        if ((flags & CodeSite::Write) != 0) {
            IRBuilder<> after(access.getNextNode());
            unit_.hook(after, "range_done", {});
        }
        return unit_.hook(at_, "range",
                          {unit_.site(access, {.flags = flags}), base_of(address), address, bytes},
                          at_.getInt64Ty());
    }

    Value* spill(Value* value, AllocaInst*& slot) {
        if (slot == nullptr) {
            IRBuilder<> entry(&function_.getEntryBlock().front());
            slot = entry.CreateAlloca(ArrayType::get(entry.getInt64Ty(), 16));
        }
        at_.CreateAlignedStore(value, slot, Align(8));
        return slot;
    }

    void vector(Instruction& instruction, VectorAccess access) {
        Type* type = access.data->getType();
        u32 lanes = lanes_of(access.data);
        Value* address = access.address;
        if (access.indices != nullptr) {
            // With fewer indices than lanes, the rest of the register is cleared.
            const u32 count = lanes_of(access.indices);
            for (; lanes > count; --lanes)
                access.data = at_.CreateInsertElement(
                    access.data, Constant::getNullValue(type->getScalarType()), lanes - 1);
            Value* offsets = at_.CreateMul(
                at_.CreateSExt(access.indices, FixedVectorType::get(at_.getInt64Ty(), count)),
                at_.CreateVectorSplat(count, at_.CreateZExt(access.scale, at_.getInt64Ty())));
            address = spill(at_.CreateGEP(at_.getInt8Ty(), address, offsets), addresses_);
            access.flags |= CodeSite::Gather;
        }
        Value* mask = unit_.wide(maskTrailingOnes<u64>(lanes));
        if (Value* given = access.mask) {
            if (!given->getType()->isIntOrIntVectorTy(1))
                given = at_.CreateIsNeg(at_.CreateBitCast(
                    given, VectorType::getInteger(cast<VectorType>(given->getType()))));
            given = at_.CreateBitCast(given, at_.getIntNTy(lanes_of(given)));
            mask = at_.CreateAnd(at_.CreateZExt(given, at_.getInt64Ty()), mask);
        }
        Constant* site = unit_.site(instruction, {.bytes = bytes_of(type->getScalarType()),
                                                  .lanes = lanes,
                                                  .alignment = static_cast<u32>(access.alignment),
                                                  .flags = access.flags});
        unit_.hook(at_, "vector",
                   {site, base_of(access.address), address, mask, spill(access.data, register_)});
        if ((access.flags & CodeSite::Write) == 0)
            instruction.replaceAllUsesWith(at_.CreateAlignedLoad(type, register_, Align(8)));
        instruction.eraseFromParent();
    }

    void intrinsic(IntrinsicInst& call) {
        constexpr u32 kWrite = CodeSite::Write, kRead = CodeSite::Computes;
        const StringRef name = call.getCalledFunction()->getName().drop_front(strlen("llvm."));
        const auto arg = [&](unsigned i) { return call.getArgOperand(i); };
        const auto number = [&](unsigned i) { return cast<ConstantInt>(arg(i))->getZExtValue(); };
        const auto zero = [&] { return Constant::getNullValue(call.getType()); };
        const bool x86 = name.starts_with("x86.");
        if (name.starts_with("masked.load"))
            vector(call, {arg(0), arg(3), arg(2), kRead, number(1)});
        else if (name.starts_with("masked.store"))
            vector(call, {arg(1), arg(0), arg(3), kWrite, number(2)});
        else if (name.starts_with("masked.expandload"))
            vector(call, {arg(0), arg(2), arg(1), kRead | CodeSite::Packed});
        else if (name.starts_with("masked.compressstore"))
            vector(call, {arg(1), arg(0), arg(2), kWrite | CodeSite::Packed});
        else if (x86 && name.contains(".maskload."))
            vector(call, {arg(0), zero(), arg(1), kRead});
        else if (x86 && name.contains(".maskstore."))
            vector(call, {arg(0), arg(2), arg(1), kWrite});
        else if (name == "x86.sse2.maskmov.dqu")
            vector(call, {arg(2), arg(0), arg(1), kWrite});
        else if (x86 && name.contains(".ldu.dq"))
            vector(call, {arg(0), zero(), nullptr, kRead | CodeSite::Untyped});
        else if (name.starts_with("x86.avx2.gather") || name.starts_with("x86.avx512.mask.gather"))
            vector(call, {arg(1), arg(0), arg(3), kRead, 1, arg(2), arg(4)});
        else if (name.starts_with("x86.avx512.mask.scatter"))
            vector(call, {arg(0), arg(3), arg(1), kWrite, 1, arg(2), arg(4)});
        else if (name.starts_with("aarch64.neon.ld") || name.starts_with("aarch64.neon.st"))
            neon_structure(call, name.drop_front(strlen("aarch64.neon.")).split('.').first);
    }

    /// vld2q and its kin move several registers at once: `ld3`, `st1x2`, `ld2lane`, `ld4r`.
    void neon_structure(IntrinsicInst& call, StringRef operation) {
        const bool store = operation.starts_with("st");
        Type* type = store ? call.getArgOperand(0)->getType() : call.getType()->getContainedType(0);
        const u32 registers = operation[operation.contains('x') ? 4 : 2] - '0';
        const bool one_lane = operation.ends_with("lane") || operation.ends_with("r");
        range(call, call.getArgOperand(call.arg_size() - 1),
              unit_.wide(registers * bytes_of(one_lane ? type->getScalarType() : type)),
              store ? u32{CodeSite::Write} : 0);
    }

    Unit& unit_;
    Function& function_;
    const SmallPtrSetImpl<const Value*>& named_;
    IRBuilder<> at_;
    AllocaInst* register_ = nullptr;
    AllocaInst* addresses_ = nullptr;
};

}  // namespace

void hook_accesses(Unit& unit, Function& function, const SmallPtrSetImpl<const Value*>& named) {
    SmallVector<Instruction*> accesses;
    for (Instruction& instruction : instructions(function)) {
        if (instruction.mayReadOrWriteMemory()) accesses.push_back(&instruction);
    }
    AccessHooks hooks(unit, function, named);
    for (Instruction* access : accesses) hooks.hook(*access);
}

}  // namespace ww::cpu
