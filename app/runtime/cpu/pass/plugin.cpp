#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/EscapeEnumerator.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "runtime/cpu/pass/pass.h"
#include "runtime/llvm_variables.h"

using namespace llvm;

namespace ww::cpu {
namespace {

/// Library functions up to this size, such as a vector's `operator[]`, are inlined.
constexpr unsigned kSmallFunction = 24;

std::string path_of(const DIFile& file) {
    SmallString<256> path(file.getFilename());
    sys::fs::make_absolute(file.getDirectory(), path);
    return std::string(path);
}

/// Inlines intrinsics' wrappers and small library functions, and moves locals to registers.
class Flattener {
public:
    Flattener(Unit& unit, FunctionAnalysisManager& analyses) : unit_(unit), analyses_(analyses) {}

    void flatten(Function& function) {
        if (!done_.try_emplace(&function, false).second) return;
        SmallVector<CallBase*> calls;
        if (!unit_.is_users(function)) take_declarations(function);
        for (Instruction& instruction : instructions(function)) {
            if (auto* call = dyn_cast<CallBase>(&instruction)) calls.push_back(call);
        }
        for (CallBase* call : calls) {
            Function* callee = call->getCalledFunction();
            if (callee == nullptr || callee->isDeclaration() || unit_.is_users(*callee)) continue;
            flatten(*callee);
            InlineFunctionInfo info;
            if (done_[callee] && !callee->isVarArg() &&
                (callee->hasFnAttribute(Attribute::AlwaysInline) ||
                 (callee->size() == 1 && callee->getInstructionCount() <= kSmallFunction)))
                InlineFunction(*call, info, false, nullptr, false);
        }
        analyses_.invalidate(function, PreservedAnalyses::none());
        analyses_.invalidate(function, SROAPass(SROAOptions::PreserveCFG).run(function, analyses_));
        done_[&function] = true;
    }

private:
    Unit& unit_;
    FunctionAnalysisManager& analyses_;
    DenseMap<Function*, bool> done_;
};

void hook_lines(Unit& unit, Function& function) {
    for (BasicBlock& block : function) {
        const DILocation* last = nullptr;
        if (block.getName().starts_with("omp.dispatch.body") ||
            block.getName().starts_with(".omp.sections.case")) {
            IRBuilder<> at(&block, block.getFirstInsertionPt());
            unit.hook(at, "piece", {});
        }
        for (Instruction& instruction : make_range(block.getFirstInsertionPt(), block.end())) {
            // A jump carries the line of a closing brace, which may not have run.
            const auto* jump = dyn_cast<BranchInst>(&instruction);
            const DILocation* frame = unit.users_frame(instruction);
            if (frame == nullptr || isa<AllocaInst>(instruction) ||
                (jump != nullptr && jump->isUnconditional() && block.size() > 1) ||
                (last != nullptr && last->getLine() == frame->getLine()))
                continue;
            last = frame;
            IRBuilder<> at(&instruction);
            unit.hook(at, "line", {unit.site(instruction, {.flags = CodeSite::Line})});
        }
    }
}

/// Each call from main() to a function of the user's is a phase.
void hook_phases(Unit& unit, Function& main) {
    SmallVector<CallBase*> calls;
    for (Instruction& instruction : instructions(main)) {
        auto* call = dyn_cast<CallBase>(&instruction);
        const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
        if (callee == nullptr || !unit.is_users(*callee)) continue;
        const DISubprogram* source = callee->getSubprogram();
        if (!source->isArtificial() && !source->getName().starts_with("operator") &&
            !source->getName().starts_with("~") && !callee->getName().contains('.'))
            calls.push_back(call);
    }
    for (CallBase* call : calls) {
        IRBuilder<> at(call);
        Constant* site =
            unit.site(*call, {}, call->getCalledFunction()->getSubprogram()->getName());
        unit.hook(at, "call", {site});
        if (auto* invoke = dyn_cast<InvokeInst>(call))
            at.SetInsertPoint(
                SplitEdge(invoke->getParent(), invoke->getNormalDest())->getFirstInsertionPt());
        else
            at.SetInsertPoint(call->getNextNode());
        unit.hook(at, "return", {});
    }
    for (BasicBlock& block : main) {
        if (!block.isLandingPad()) continue;
        IRBuilder<> at(&block, block.getFirstInsertionPt());
        unit.hook(at, "return", {});
    }
}

/// On the way out, a function's locals end and its caller's line is the current one again.
void hook_frame(Unit& unit, Function& function, bool has_locals) {
    IRBuilder<> entry(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* caller = unit.hook(entry, "enter", {}, entry.getInt32Ty());
    EscapeEnumerator exits(function, "leave", has_locals);
    while (IRBuilder<>* at = exits.Next()) {
        Value* frame = ConstantPointerNull::get(unit.pointer);
        if (has_locals)
            frame = at->CreateIntrinsic(Intrinsic::frameaddress, {unit.pointer}, {unit.word(0)});
        unit.hook(*at, "leave", {caller, frame});
    }
}

void redirect_allocation(Module& module) {
    for (const char* name :
         {"malloc", "calloc", "realloc", "aligned_alloc", "memalign", "posix_memalign", "_Znwm",
          "_Znam", "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t", "_exit", "_Exit"}) {
        Function* function = module.getFunction(name);
        if (function != nullptr && function->isDeclaration())
            function->setName(Twine("ww_") + name);
    }
}

struct Trace : PassInfoMixin<Trace> {
    static bool isRequired() { return true; }

    static PreservedAnalyses run(Module& module, ModuleAnalysisManager& analyses) {
        const auto defined = [&] {
            SmallVector<Function*> list;
            for (Function& function : module) {
                if (!function.isDeclaration() && function.getName() != "ww.startup" &&
                    !function.hasFnAttribute(Attribute::Naked))
                    list.push_back(&function);
            }
            return list;
        };
        Unit unit(module);
        Layouts layouts(unit);
        for (Function* function : defined()) {
            if (!unit.is_users(*function)) continue;
            hook_lines(unit, *function);
            mark_locals(unit, layouts, *function);
        }
        auto& functions =
            analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
        Flattener flattener(unit, functions);
        for (Function* function : defined()) flattener.flatten(*function);
        for (size_t before = 0; std::exchange(before, module.size()) != module.size();) {
            for (Function* function : defined()) {
                if (function->isDefTriviallyDead() &&
                    (!function->hasComdat() || function->getComdat()->getUsers().size() == 1)) {
                    functions.clear(*function, "");
                    function->eraseFromParent();
                }
            }
        }

        for (Function* function : defined()) {
            const auto named = settle_locals(unit, *function);
            hook_accesses(unit, *function, named);
            if (!unit.is_users(*function)) continue;
            if (function->getName() == "main") hook_phases(unit, *function);
            hook_frame(unit, *function, !named.empty());
        }
        announce_globals(unit, layouts);
        redirect_allocation(module);
        if (module.getNamedGlobal("ww_narrow_avx512") != nullptr) narrow_avx512(unit);
        unit.finish();
        // The hooks know the lines, and code without debug information is made much sooner.
        StripDebugInfo(module);
        return PreservedAnalyses::none();
    }
};

}  // namespace

Unit::Unit(Module& module)
    : module(module),
      sizes(module.getDataLayout()),
      pointer(PointerType::get(module.getContext(), 0)),
      startup(module.getContext()),
      placeholder_(new GlobalVariable(module, startup.getInt8Ty(), false,
                                      GlobalValue::ExternalLinkage, nullptr, "ww.sites")) {
    Function* function = Function::Create(FunctionType::get(startup.getVoidTy(), false),
                                          GlobalValue::InternalLinkage, "ww.startup", module);
    startup.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
    startup.SetInsertPoint(startup.CreateRetVoid());
    appendToGlobalCtors(module, function, 1);
}

bool Unit::is_users(const DIFile* file) {
    if (file == nullptr) return false;
    const auto [known, fresh] = users_files_.try_emplace(file, false);
    if (!fresh) return known->second;
    SmallString<256> path;
    if (sys::fs::real_path(path_of(*file), path)) path = path_of(*file);
    return known->second = !path.starts_with("/usr/") || path.starts_with("/usr/src/") ||
                           path.str().contains("/share/");
}

bool Unit::is_users(const Function& function) {
    return function.getSubprogram() != nullptr && is_users(function.getSubprogram()->getFile());
}

const DILocation* Unit::users_frame(const Instruction& instruction) {
    const DILocation* frame = instruction.getDebugLoc().get();
    while (frame != nullptr && (frame->getLine() == 0 || !is_users(frame->getFile())))
        frame = frame->getInlinedAt();
    return frame;
}

Constant* Unit::site(const Instruction& at, CodeSite site, StringRef name) {
    const DILocation* frame = users_frame(at);
    if (frame == nullptr || frame != at.getDebugLoc().get()) site.flags |= CodeSite::Library;
    Constant* null = ConstantPointerNull::get(pointer);
    sites_.push_back(ConstantStruct::getAnon(
        {frame != nullptr ? text(path_of(*frame->getFile())) : null,
         name.empty() ? null : text(name), word(frame != nullptr ? frame->getLine() : 0),
         word(frame != nullptr ? frame->getColumn() : 0), word(0), word(site.bytes),
         word(site.lanes), word(site.alignment), word(site.flags), word(site.order)}));
    return ConstantExpr::getGetElementPtr(startup.getInt8Ty(), placeholder_,
                                          wide((sites_.size() - 1) * sizeof(CodeSite)));
}

Constant* Unit::text(StringRef text) {
    Constant*& known = texts_[text];
    if (known == nullptr) known = startup.CreateGlobalString(text, "ww.text");
    return known;
}

Constant* Unit::table(ArrayRef<Constant*> fields) {
    Constant* value = ConstantStruct::getAnon(module.getContext(), fields);
    return new GlobalVariable(module, value->getType(), false, GlobalValue::PrivateLinkage, value,
                              "ww.table");
}

Constant* Unit::word(u32 value) const {
    return ConstantInt::get(Type::getInt32Ty(module.getContext()), value);
}

Constant* Unit::wide(u64 value) const {
    return ConstantInt::get(Type::getInt64Ty(module.getContext()), value);
}

CallInst* Unit::hook(IRBuilder<>& at, StringRef name, ArrayRef<Value*> arguments, Type* result) {
    SmallVector<Type*> types;
    for (const Value* argument : arguments) types.push_back(argument->getType());
    CallInst* call = at.CreateCall(
        module.getOrInsertFunction(
            ("ww_" + name).str(),
            FunctionType::get(result != nullptr ? result : at.getVoidTy(), types, false)),
        arguments);
    call->setDoesNotThrow();
    return call;
}

void Unit::finish() {
    Constant* sites = table(sites_);
    placeholder_->replaceAllUsesWith(sites);
    placeholder_->eraseFromParent();
    startup.SetInsertPoint(startup.GetInsertBlock()->begin());
    hook(startup, "module", {sites, wide(sites_.size())});
}

}  // namespace ww::cpu

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "warpwalk", "1", [](PassBuilder& builder) {
                builder.registerPipelineStartEPCallback(
                    [](ModulePassManager& passes, OptimizationLevel) {
                        passes.addPass(ww::cpu::Trace());
                    });
            }};
}
