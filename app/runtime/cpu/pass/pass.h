// The clang plugin that makes a program call the hooks of runtime/cpu. It runs before any
// optimiser, so every access, mask and line of the source is still there.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <map>

#include "runtime/cpu/tables.h"

namespace ww::cpu {

/// One module's tables, and calls of the hooks.
class Unit {
public:
    explicit Unit(llvm::Module& module);

    bool is_users(const llvm::DIFile* file);
    bool is_users(const llvm::Function& function);
    /// The innermost frame that is the user's; null if there is none.
    const llvm::DILocation* users_frame(const llvm::Instruction& instruction);

    /// Adds `site`, with the place of `at`, to the table.
    llvm::Constant* site(const llvm::Instruction& at, CodeSite site, llvm::StringRef name = {});
    llvm::Constant* text(llvm::StringRef text);
    /// A private global with these fields.
    llvm::Constant* table(llvm::ArrayRef<llvm::Constant*> fields);
    llvm::Constant* word(u32 value) const;
    llvm::Constant* wide(u64 value) const;
    /// Calls `ww_NAME`. With no `result`, it returns nothing.
    llvm::CallInst* hook(llvm::IRBuilder<>& at, llvm::StringRef name,
                         llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* result = nullptr);
    /// Has the program hand over the sites as it starts.
    void finish();

    llvm::Module& module;
    const llvm::DataLayout& sizes;
    llvm::PointerType* const pointer;
    llvm::IRBuilder<> startup;  ///< in a function that runs before the program's constructors

private:
    llvm::GlobalVariable* placeholder_;
    std::vector<llvm::Constant*> sites_;
    llvm::StringMap<llvm::Constant*> texts_;
    llvm::DenseMap<const llvm::DIFile*, bool> users_files_;
};

/// Describes types by their debug information.
class Layouts {
public:
    explicit Layouts(Unit& unit) : unit_(unit) {}
    llvm::Constant* variable(const llvm::DIVariable& variable, bool starts_unset);
    /// Whether it is an array, or holds a std::vector: what is drawn even if no thread shares it.
    bool is_container(const llvm::DIType* type);

    struct Description;

private:
    Description describe(const llvm::DIType* type, u32 depth);
    Description describe_array(const llvm::DICompositeType& type, u32 depth);
    Description describe_record(const llvm::DICompositeType& type, u32 depth);
    llvm::Constant* layout(const llvm::DIType* type, u32 depth);

    Unit& unit_;
    std::map<std::pair<const llvm::DIType*, u32>, llvm::Constant*> known_;
};

inline bool is_only_stored(const llvm::Value& value) {
    return llvm::all_of(value.users(),
                        [](const llvm::User* user) { return llvm::isa<llvm::StoreInst>(user); });
}

/// Before locals move to registers: announces them, and watches for reads of unset ones.
void mark_locals(Unit& unit, Layouts& layouts, llvm::Function& function);
/// Afterwards: keeps the announcements of those that are still in memory, and returns them.
llvm::SmallPtrSet<const llvm::Value*, 16> settle_locals(Unit& unit, llvm::Function& function);
void announce_globals(Unit& unit, Layouts& layouts);

/// Hooks every access but those to locals other than `named`.
void hook_accesses(Unit& unit, llvm::Function& function,
                   const llvm::SmallPtrSetImpl<const llvm::Value*>& named);

/// Rewrites AVX-512 for a processor with AVX2, or reports an error at what it cannot.
void narrow_avx512(Unit& unit);

}  // namespace ww::cpu
