#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

#include "base/files.h"
#include "base/text.h"
#include "compile/lower/lower.h"
#include "ptx/lexer.h"
#include "runtime/llvm_variables.h"

namespace ww::lower {
namespace {

/// Struct copies up to this size become loads and stores.
constexpr u64 kMaxUnrolledCopy = 256;

/// A comment in the PTX. It has a side effect on memory that the program cannot see, so accesses
/// may still be joined into vectors across it, while none is dropped in favour of another.
void add_note(llvm::IRBuilder<>& builder, const std::string& text, llvm::Value* value = nullptr,
              const char* constraint = "") {
    llvm::SmallVector<llvm::Type*, 1> types;
    llvm::SmallVector<llvm::Value*, 1> values;
    if (value != nullptr) {
        types.push_back(value->getType());
        values.push_back(value);
    }
    auto* type = llvm::FunctionType::get(builder.getVoidTy(), types, false);
    llvm::CallInst* call = builder.CreateCall(
        llvm::InlineAsm::get(type, fmt::format("{}note.{};", ptx::kNotePrefix, text), constraint,
                             true),
        values);
    call->setOnlyAccessesInaccessibleMemory();
    call->setConvergent();
    for (const auto attribute :
         {llvm::Attribute::NoUnwind, llvm::Attribute::WillReturn, llvm::Attribute::NoMerge})
        call->addFnAttr(attribute);
}

std::string quoted(const llvm::DILocalVariable& variable) {
    return '"' + replace_all(variable.getName().str(), "$", "$$") + '"';
}

/// All of a function's local arrays end up in one block of memory. Passing an array's address
/// through a note lets the simulator check its own bounds; on a GPU the note changes nothing.
void note_local_array(llvm::AllocaInst& array, const llvm::DILocalVariable& variable,
                      llvm::Instruction& first_work) {
    if (!array.getAllocatedType()->isArrayTy()) return;
    const llvm::DataLayout& layout = array.getModule()->getDataLayout();
    llvm::Type* element = array.getAllocatedType();
    while (element->isArrayTy()) element = element->getArrayElementType();
    const std::string text =
        fmt::format("{}note.array {}, $0, {}, {};", ptx::kNotePrefix, quoted(variable),
                    layout.getTypeAllocSize(array.getAllocatedType()).getFixedValue(),
                    layout.getTypeAllocSize(element).getFixedValue());
    auto* type = llvm::FunctionType::get(array.getType(), {array.getType()}, false);
    auto* note = llvm::CallInst::Create(llvm::InlineAsm::get(type, text, "=l,0", false), {&array},
                                        "", &first_work);
    array.replaceUsesWithIf(note, [&](const llvm::Use& use) { return use.getUser() != note; });
}

void note_value(llvm::IRBuilder<>& builder, const llvm::DILocalVariable& variable,
                llvm::Value* value, u32 function) {
    const auto scalar = scalar_of(variable.getType());
    if (!scalar || variable.getName().empty() ||
        value->getType()->getPrimitiveSizeInBits() != u64{8} * size_of(*scalar))
        return;
    const char* constraint = size_of(*scalar) == 8 ? "l" : "r";
    if (value->getType()->isFloatingPointTy())
        constraint = size_of(*scalar) == 8 ? "d" : "f";
    else if (size_of(*scalar) < 4)
        value = builder.CreateZExt(value, builder.getInt32Ty());
    add_note(builder,
             fmt::format("value.{} {}, $0, {}", short_name(*scalar), quoted(variable), function),
             value, constraint);
}

/// A float4 is one access of 16 bytes on a GPU. Left as a memcpy, it would be cut into fields.
void unroll_copy(llvm::MemCpyInst& copy) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(copy.getLength());
    const u64 bytes = length != nullptr ? length->getZExtValue() : 0;
    const u64 piece = std::min<u64>(
        {16, copy.getSourceAlign().valueOrOne().value(), copy.getDestAlign().valueOrOne().value()});
    if (bytes == 0 || bytes > kMaxUnrolledCopy || bytes % piece != 0 || bytes / piece > 64) return;
    llvm::IRBuilder<> builder(&copy);
    llvm::Type* type = builder.getIntNTy(static_cast<unsigned>(8 * piece));
    if (piece > 4)
        type = llvm::FixedVectorType::get(builder.getInt32Ty(), static_cast<unsigned>(piece / 4));
    for (u64 at = 0; at < bytes; at += piece) {
        const auto part = [&](llvm::Value* whole) {
            return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), whole, at);
        };
        llvm::Value* value = builder.CreateAlignedLoad(type, part(copy.getSource()),
                                                       llvm::Align(piece), copy.isVolatile());
        builder.CreateAlignedStore(value, part(copy.getDest()), llvm::Align(piece),
                                   copy.isVolatile());
    }
    copy.eraseFromParent();
}

class Marker {
public:
    void mark(llvm::Function& function) {
        ++function_;
        variables_.clear();
        for (const Declaration& declared : take_declarations(function))
            variables_[declared.home].push_back(declared.variable);
        llvm::Instruction& first_work = *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
        for (llvm::Instruction& instruction : function.getEntryBlock()) {
            auto* home = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            if (variables_.contains(home))
                note_local_array(*home, *variables_[home][0], first_work);
        }
        for (llvm::BasicBlock& block : function) {
            std::vector<llvm::Instruction*> instructions;
            for (llvm::Instruction& instruction : block) instructions.push_back(&instruction);
            unsigned line = 0;
            for (llvm::Instruction* instruction : instructions) {
                if (begins_work(*instruction) &&
                    std::exchange(line, instruction->getDebugLoc().getLine()) !=
                        instruction->getDebugLoc().getLine()) {
                    llvm::IRBuilder<> builder(instruction);
                    add_note(builder, fmt::format("line {}", function_));
                }
                if (is_early_return(*instruction)) {
                    llvm::IRBuilder<> builder(instruction);
                    add_note(builder, "returns");
                }
                if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction)) mark_store(*store);
                // The callee's lines come between, so this one begins again afterwards.
                const auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
                if (call != nullptr && call->getCalledFunction() != nullptr &&
                    is_users(*call->getCalledFunction()))
                    line = 0;
            }
        }
    }

private:
    bool begins_work(const llvm::Instruction& instruction) {
        const llvm::DILocation* location = instruction.getDebugLoc().get();
        if (location == nullptr || location->getLine() == 0 ||
            llvm::isa<llvm::PHINode>(instruction))
            return false;
        const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
        if (branch == nullptr) return true;
        // Most jumps are closing braces, and a branch's condition has been marked already.
        const std::string_view text = text_at(*location);
        return branch->isUnconditional() &&
               (text.starts_with("return") || text.starts_with("break") ||
                text.starts_with("continue") || text.starts_with("goto"));
    }

    bool is_early_return(const llvm::Instruction& instruction) {
        const llvm::DILocation* location = instruction.getDebugLoc().get();
        return llvm::isa<llvm::BranchInst>(instruction) &&
               instruction.getFunction()->getReturnType()->isVoidTy() && location != nullptr &&
               location->getLine() != 0 && text_at(*location).starts_with("return");
    }

    std::string_view text_at(const llvm::DILocation& location) {
        const auto [entry, added] = files_.try_emplace(location.getFile());
        auto& [text, lines] = entry->second;
        if (added) lines = split(text = read_file(path_of(location.getFile())).value_or(""), '\n');
        if (location.getLine() > lines.size()) return {};
        const std::string_view line = lines[location.getLine() - 1];
        return line.substr(std::min<size_t>(line.size(), location.getColumn() - 1));
    }

    void mark_store(llvm::StoreInst& store) const {
        llvm::IRBuilder<> builder(store.getNextNode());
        builder.SetCurrentDebugLocation(store.getDebugLoc());
        const auto* home = llvm::dyn_cast<llvm::AllocaInst>(store.getPointerOperand());
        if (home == nullptr) {
            add_note(builder, "stored");
            return;
        }
        for (const llvm::DILocalVariable* declared : variables_.lookup(home)) {
            const llvm::DILocalVariable& variable = *declared;
            // A parameter's first value has no place of its own: column 0 marks it.
            if (!store.getDebugLoc())
                builder.SetCurrentDebugLocation(llvm::DILocation::get(
                    store.getContext(), variable.getLine(), 0, variable.getScope()));
            note_value(builder, variable, store.getValueOperand(),
                       llvm::isAllocaPromotable(home) ? function_ : 0);
        }
    }

    std::map<const llvm::DIFile*, std::pair<std::string, std::vector<std::string_view>>> files_;
    llvm::DenseMap<const llvm::AllocaInst*, std::vector<const llvm::DILocalVariable*>> variables_;
    u32 function_ = 0;
};

}  // namespace

void mark_source(llvm::Module& module) {
#if LLVM_VERSION_MAJOR >= 19
    module.setIsNewDbgInfoFormat(true);
#endif
    Marker marker;
    for (llvm::Function& function : module) {
        for (llvm::BasicBlock& block : function) {
            for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
                if (auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(&instruction)) unroll_copy(*copy);
            }
        }
        if (is_users(function)) marker.mark(function);
    }
}

}  // namespace ww::lower
