// The source's variables in unoptimised IR. LLVM 18 has them as calls, and 19 as records.
#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <vector>

namespace ww {

struct Declaration {
    const llvm::DILocalVariable* variable = nullptr;
    llvm::AllocaInst* home = nullptr;
    bool is_direct = false;  ///< the home is the variable itself, and not a way to it
    llvm::Instruction* next = nullptr;
};

/// Removes them from the function, which is then the same in every version.
inline std::vector<Declaration> take_declarations(llvm::Function& function) {
    std::vector<Declaration> all;
    const auto add = [&](const auto& found, llvm::Instruction* next) {
        if (auto* home = llvm::dyn_cast_or_null<llvm::AllocaInst>(found.getVariableLocationOp(0)))
            all.push_back(
                {found.getVariable(), home, found.getExpression()->getNumElements() == 0, next});
    };
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
#if LLVM_VERSION_MAJOR >= 19
        for (const auto& record : llvm::filterDbgVars(instruction.getDbgRecordRange()))
            add(record.get(), &instruction);
        instruction.dropDbgRecords();
#else
        if (const auto* call = llvm::dyn_cast<llvm::DbgVariableIntrinsic>(&instruction))
            add(*call, instruction.getNextNonDebugInstruction());
        if (llvm::isa<llvm::DbgInfoIntrinsic>(instruction)) instruction.eraseFromParent();
#endif
    }
    return all;
}

}  // namespace ww
