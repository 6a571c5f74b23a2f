// Tells the hooks the name, type and extent of each of the user's variables.
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "runtime/cpu/pass/pass.h"
#include "runtime/llvm_variables.h"

using namespace llvm;

namespace ww::cpu {

struct Layouts::Description {
    struct Pointer {
        std::string path;
        Constant* target;
        u64 offset, count, stride;
        bool is_end;
    };
    u64 bytes = 0;
    u32 scalar = kNoScalar;
    bool uniform = true;
    bool is_array = false;
    std::vector<u64> extents;  ///< innermost first
    std::vector<Pointer> links;
};

namespace {

constexpr u32 kMaxDepth = 3;  ///< of pointers that are followed
constexpr size_t kMaxLinks = 32;

const DIType* bare(const DIType* type) {
    while (const auto* derived = dyn_cast_or_null<DIDerivedType>(type)) {
        if (is_contained({dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type,
                          dwarf::DW_TAG_rvalue_reference_type, dwarf::DW_TAG_ptr_to_member_type},
                         derived->getTag()))
            break;
        type = derived->getBaseType();
    }
    return type;
}

/// In the order of `Scalar`: signed and unsigned by size, then the floats.
u32 scalar_of(const DIBasicType& type) {
    const u64 bytes = type.getSizeInBits() / 8;
    if (!isPowerOf2_64(bytes) || bytes > 8) return kNoScalar;
    if (type.getEncoding() == dwarf::DW_ATE_float && bytes >= 4) return bytes == 4 ? 8 : 9;
    return 2 * Log2_64(bytes) + (type.getSignedness() == DIBasicType::Signedness::Signed ? 0 : 1);
}

u64 scalar_bytes(u32 scalar) { return scalar >= 8 ? 4 << (scalar - 8) : 1 << (scalar / 2); }

const DIType* first_argument(const DICompositeType& type) {
    const auto parameters = type.getTemplateParams();
    return parameters.begin() == parameters.end() ? nullptr : parameters[0]->getType();
}

/// clang's own variables have names such as `.omp.lb` and `__range1`.
bool is_users_name(StringRef name) {
    return !name.empty() && !name.starts_with(".") && !name.starts_with("__") && name != "this";
}

bool is_hook(const Value* value, StringRef name) {
    const auto* call = dyn_cast<CallInst>(value);
    return call != nullptr && call->getCalledOperand()->getName() == name;
}

/// A flag beside the variable says whether it is set. Where it always is, the flag folds away.
void watch_unset(Unit& unit, AllocaInst& local, Instruction& declared, StringRef name) {
    IRBuilder<> at(&local);
    AllocaInst* flag = at.CreateAlloca(at.getInt32Ty());
    at.SetInsertPoint(local.getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    at.CreateStore(unit.word(0), flag);
    at.SetInsertPoint(&declared);
    at.CreateStore(unit.word(0), flag);
    for (User* user : local.users()) {
        auto* access = cast<Instruction>(user);
        at.SetInsertPoint(access);
        if (isa<StoreInst>(access))
            at.CreateStore(unit.word(1), flag);
        else if (isa<LoadInst>(access) && !is_only_stored(*access))
            unit.hook(at, "unset",
                      {unit.site(*access, {}, name), at.CreateLoad(at.getInt32Ty(), flag)});
    }
}

/// The length of a row of `int a[n][m]`, which only the run knows.
Value* row_length(Unit& unit, IRBuilder<>& at, const DIType* type,
                  const DenseMap<const DIVariable*, AllocaInst*>& homes) {
    const auto* array = dyn_cast_or_null<DICompositeType>(bare(type));
    if (array == nullptr || array->getTag() != dwarf::DW_TAG_array_type ||
        array->getElements().size() < 2)
        return unit.wide(0);
    const auto* last = cast<DISubrange>(array->getElements()[array->getElements().size() - 1]);
    AllocaInst* home = homes.lookup(dyn_cast_if_present<DIVariable*>(last->getCount()));
    if (home == nullptr) return unit.wide(0);
    return at.CreateLoad(at.getInt64Ty(), home);
}

}  // namespace

Layouts::Description Layouts::describe_array(const DICompositeType& type, u32 depth) {
    Description whole = describe(type.getBaseType(), depth);
    for (unsigned i = type.getElements().size(); i-- > 0;) {
        const auto* range = dyn_cast<DISubrange>(type.getElements()[i]);
        const auto* known =
            range != nullptr ? dyn_cast_if_present<ConstantInt*>(range->getCount()) : nullptr;
        if (known == nullptr || known->getSExtValue() <= 0) break;
        const u64 count = known->getZExtValue();
        erase_if(whole.links, [&](const auto& link) {
            return link.count > 1 && link.count * link.stride != whole.bytes;
        });
        for (auto& link : whole.links) {
            if (link.count == 1) link.stride = whole.bytes;
            link.count *= count;
        }
        whole.extents.push_back(count);
        whole.is_array = true;
        whole.bytes *= count;
    }
    return whole;
}

Layouts::Description Layouts::describe_record(const DICompositeType& type, u32 depth) {
    Description whole{.bytes = type.getSizeInBits() / 8};
    const StringRef name = type.getName();
    if (!unit_.is_users(type.getFile())) {
        const DIType* element = first_argument(type);
        const bool is_vector = name.starts_with("vector<") && !name.starts_with("vector<bool");
        if (depth < kMaxDepth && element != nullptr &&
            (is_vector || name.starts_with("unique_ptr<") || name.starts_with("shared_ptr<"))) {
            whole.links.push_back({"", layout(element, depth + 1), 0, 1, 8, false});
            if (is_vector) whole.links.push_back({"", whole.links[0].target, 8, 1, 8, true});
            return whole;
        }
        if (name.starts_with("atomic<") && element != nullptr) return describe(element, depth);
        if (!name.starts_with("array<") && !name.starts_with("pair<")) return whole;
    }
    u32 fields = 0;
    for (const DINode* node : type.getElements()) {
        const auto* field = dyn_cast<DIDerivedType>(node);
        if (field == nullptr || field->isStaticMember() ||
            !is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, field->getTag()))
            continue;
        Description part = describe(field->getBaseType(), depth);
        if (part.bytes == whole.bytes && !unit_.is_users(type.getFile())) return part;
        if (whole.scalar == kNoScalar) whole.scalar = part.scalar;
        whole.is_array |= part.is_array;
        whole.uniform &= part.uniform && part.scalar == whole.scalar && !field->isBitField();
        if (++fields == 1 && part.bytes == whole.bytes) whole.extents = part.extents;
        for (auto& link : part.links) {
            link.offset += field->getOffsetInBits() / 8;
            if (!field->getName().empty()) link.path.insert(0, "." + field->getName().str());
            if (whole.links.size() < kMaxLinks) whole.links.push_back(link);
        }
    }
    // What holds pointers is a handle or a node, and no array of numbers.
    if (!whole.links.empty()) whole.scalar = kNoScalar;
    if (whole.scalar != kNoScalar && whole.extents.empty() &&
        whole.bytes > scalar_bytes(whole.scalar))
        whole.extents = {whole.bytes / scalar_bytes(whole.scalar)};
    return whole;
}

Layouts::Description Layouts::describe(const DIType* type, u32 depth) {
    type = bare(type);
    if (type == nullptr) return {};
    Description plain{.bytes = type->getSizeInBits() / 8};
    if (const auto* basic = dyn_cast<DIBasicType>(type)) plain.scalar = scalar_of(*basic);
    if (type->getTag() == dwarf::DW_TAG_pointer_type) {
        plain.bytes = 8;
        const DIType* target = cast<DIDerivedType>(type)->getBaseType();
        if (depth < kMaxDepth && bare(target) != nullptr)
            plain.links.push_back({"", layout(target, depth + 1), 0, 1, 8, false});
    }
    const auto* composite = dyn_cast<DICompositeType>(type);
    if (composite == nullptr) return plain;
    if (type->getTag() == dwarf::DW_TAG_array_type) return describe_array(*composite, depth);
    if (type->getTag() == dwarf::DW_TAG_enumeration_type)
        return describe(composite->getBaseType(), depth);
    return describe_record(*composite, depth);
}

Constant* Layouts::layout(const DIType* type, u32 depth) {
    if (const auto found = known_.find({type, depth}); found != known_.end()) return found->second;
    const Description described = describe(type, depth);
    std::vector<Constant*> links;
    for (const auto& link : described.links)
        links.insert(links.end(), {unit_.text(link.path), link.target, unit_.wide(link.offset),
                                   unit_.wide(link.count), unit_.wide(link.stride),
                                   unit_.wide(link.is_end ? 1 : 0)});
    const auto extent = [&](size_t i) {
        return unit_.word(i < described.extents.size() ? described.extents[i] : 0);
    };
    return known_[{type, depth}] =
               unit_.table({unit_.table(links), unit_.wide(std::max<u64>(1, described.bytes)),
                            unit_.word(described.links.size()), unit_.word(described.scalar),
                            extent(0), extent(1), unit_.word(described.uniform ? 1 : 0),
                            unit_.word(described.is_array ? 1 : 0)});
}

Constant* Layouts::variable(const DIVariable& variable, bool starts_unset) {
    return unit_.table({unit_.text(variable.getName()), layout(variable.getType(), 0),
                        unit_.word(starts_unset ? 1 : 0), unit_.word(0)});
}

bool Layouts::is_container(const DIType* type) {
    const auto* composite = dyn_cast_or_null<DICompositeType>(bare(type));
    if (composite == nullptr || composite->isVector()) return false;
    if (composite->getTag() == dwarf::DW_TAG_array_type) {
        // An array of vector registers is meant to stay in them.
        const auto* element = dyn_cast_or_null<DICompositeType>(bare(composite->getBaseType()));
        return element == nullptr || !element->isVector();
    }
    return composite->getName().starts_with("array<") || !describe(type, 0).links.empty();
}

void mark_locals(Unit& unit, Layouts& layouts, Function& function) {
    const std::vector<Declaration> declarations = take_declarations(function);
    DenseMap<const DIVariable*, AllocaInst*> homes;
    for (const Declaration& declaration : declarations) {
        if (declaration.is_direct) homes[declaration.variable] = declaration.home;
    }
    for (const Declaration& declaration : declarations) {
        const DILocalVariable& source = *declaration.variable;
        if (!declaration.is_direct || !is_users_name(source.getName())) continue;
        AllocaInst& local = *homes[&source];
        Instruction* declared = declaration.next;
        if (isa<AllocaInst>(declared) && cast<AllocaInst>(declared)->isStaticAlloca())
            declared = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
        Type* type = local.getAllocatedType();
        const bool container = layouts.is_container(source.getType());
        // clang fills some of OpenMP's private copies before it declares them.
        const bool unset = !source.isParameter() && none_of(local.users(), [&](const User* user) {
            const auto* use = cast<Instruction>(user);
            return use->getParent() == declared->getParent() && use->comesBefore(declared);
        });
        IRBuilder<> at(declared);
        if (!container && isAllocaPromotable(&local)) {
            if (unset && (type->isIntegerTy() || type->isFloatingPointTy()))
                watch_unset(unit, local, *declared, source.getName());
            if (!type->isPointerTy()) continue;
            Constant* variable = layouts.variable(source, false);
            for (User* user : local.users()) {
                if (auto* store = dyn_cast<StoreInst>(user)) {
                    at.SetInsertPoint(store);
                    unit.hook(at, "name", {store->getValueOperand(), variable});
                }
            }
            continue;
        }
        // The address is filled in later, or it would keep the variable out of registers.
        CallInst* call = unit.hook(
            at, "declare",
            {container ? &local : static_cast<Value*>(ConstantPointerNull::get(unit.pointer)),
             at.CreateMul(at.CreateZExt(local.getArraySize(), at.getInt64Ty()),
                          unit.wide(unit.sizes.getTypeAllocSize(type))),
             layouts.variable(source, unset), row_length(unit, at, source.getType(), homes),
             unit.word(local.isStaticAlloca() ? 0 : 1)});
        MDNode* tie = MDNode::getDistinct(function.getContext(), {});
        call->setMetadata("ww.local", tie);
        local.setMetadata("ww.local", tie);
    }
}

SmallPtrSet<const Value*, 16> settle_locals(Unit& unit, Function& function) {
    SmallPtrSet<const Value*, 16> named;
    if (!unit.is_users(function)) return named;
    DenseMap<const MDNode*, AllocaInst*> locals;
    for (Instruction& instruction : instructions(function)) {
        if (auto* local = dyn_cast<AllocaInst>(&instruction))
            locals[local->getMetadata("ww.local")] = local;
    }
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        IRBuilder<> at(&instruction);
        if (is_hook(&instruction, "ww_unset") && instruction.getOperand(1) == unit.word(1)) {
            instruction.eraseFromParent();
        } else if (is_hook(&instruction, "llvm.stackrestore.p0")) {
            unit.hook(at, "restore", {instruction.getOperand(0)});
        } else if (is_hook(&instruction, "ww_declare")) {
            AllocaInst* local = locals.lookup(instruction.getMetadata("ww.local"));
            if (local == nullptr) {
                instruction.eraseFromParent();
                continue;
            }
            instruction.setOperand(0, local);
            if (!named.insert(local).second) continue;
            at.SetInsertPoint(local);
            Value* bytes =
                at.CreateMul(at.CreateZExt(local->getArraySize(), at.getInt64Ty()),
                             unit.wide(unit.sizes.getTypeAllocSize(local->getAllocatedType())));
            local->setOperand(0, at.CreateAdd(bytes, unit.wide(kGap + kGranule)));
            local->setAllocatedType(at.getInt8Ty());
            local->setAlignment(std::max(local->getAlign(), Align(kGranule)));
        }
    }
    return named;
}

void announce_globals(Unit& unit, Layouts& layouts) {
    SmallVector<std::pair<GlobalVariable*, const DIGlobalVariable*>> globals;
    for (GlobalVariable& global : unit.module.globals()) {
        SmallVector<DIGlobalVariableExpression*> sources;
        global.getDebugInfo(sources);
        if (!sources.empty() && !global.isDeclaration() && !global.isThreadLocal() &&
            !global.hasSection() && unit.is_users(sources[0]->getVariable()->getFile()) &&
            is_users_name(sources[0]->getVariable()->getName()))
            globals.emplace_back(&global, sources[0]->getVariable());
    }
    for (const auto& [global, source] : globals) {
        Type* gap = ArrayType::get(unit.startup.getInt8Ty(), kGap + kGranule);
        Constant* value =
            ConstantStruct::getAnon({global->getInitializer(), Constant::getNullValue(gap)});
        auto* padded = new GlobalVariable(unit.module, value->getType(), global->isConstant(),
                                          global->getLinkage(), value);
        padded->copyAttributesFrom(global);
        padded->setComdat(global->getComdat());
        padded->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
        padded->setAlignment(std::max(global->getAlign().valueOrOne(), Align(kGranule)));
        padded->takeName(global);
        global->replaceAllUsesWith(padded);
        unit.hook(unit.startup, "global",
                  {padded, unit.wide(unit.sizes.getTypeAllocSize(global->getValueType())),
                   layouts.variable(*source, false)});
        global->eraseFromParent();
    }
}

}  // namespace ww::cpu
