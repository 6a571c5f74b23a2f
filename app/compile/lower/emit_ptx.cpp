#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <array>

#include "compile/lower/lower.h"

namespace ww::lower {

Result<std::string> emit_ptx(llvm::Module& module) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    // Each of these would merge, copy, reorder or move code across the source's branches.
    constexpr std::array kOptions{
        "warpwalk-lower",         "-disable-branch-fold",     "-disable-tail-duplicate",
        "-disable-early-taildup", "-disable-block-placement", "-disable-machine-sink",
        "-disable-lsr",           "-hoist-const-loads=false", "-spec-exec-max-speculation-cost=0"};
    llvm::cl::ParseCommandLineOptions(kOptions.size(), kOptions.data());

    std::string error;
    const llvm::Target* target =
        llvm::TargetRegistry::lookupTarget(module.getTargetTriple(), error);
    if (target == nullptr) return fail("error: {}\n", error);
    const std::unique_ptr<llvm::TargetMachine> machine(
        target->createTargetMachine(module.getTargetTriple(), "sm_75", "+ptx70", {}, std::nullopt,
                                    std::nullopt, llvm::CodeGenOptLevel::Less));

    llvm::SmallString<0> text;
    llvm::raw_svector_ostream stream(text);
    llvm::legacy::PassManager passes;
    if (machine->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::AssemblyFile))
        return fail("error: this LLVM cannot write PTX\n");
    passes.run(module);
    return std::string(text.str());
}

}  // namespace ww::lower
