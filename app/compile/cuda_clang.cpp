#include "compile/cuda_clang.h"

#include <future>

#include "base/source_text.h"
#include "base/text.h"
#include "compile/precompiled.h"
#include "recording/encoding.h"

namespace ww {
namespace {

fs::path our_headers() { return resource_folder() / "include" / "cuda"; }

Command common_flags() {
    return {"-isystem", our_headers(), "-O0", "-fno-finite-loops", "-fno-caret-diagnostics",
            "-fno-color-diagnostics", "-fno-crash-diagnostics", "-Wuninitialized",
            // nvcc accepts these.
            "-Wno-c++11-narrowing", "-Wno-register", "-Wno-writable-strings",
            "-Wno-deprecated-volatile", "-Wno-vla-cxx-extension",
            "-Wno-reserved-user-defined-literal", "-Wno-non-pod-varargs", "-Wno-main",
            "-Wno-c++20-extensions", "-Wno-sometimes-uninitialized", "-Wno-return-mismatch",
            "-Wno-empty-body", "-Wno-shift-op-parentheses", "-Wno-unknown-pragmas",
            "-Wno-cuda-compat", "-Wno-error=return-type", "-Wno-deprecated-declarations",
            "-Wno-unknown-warning-option", "-fno-strict-return"};
}

Command cuda_flags() {
    return common_flags() + Command{"-x",
                                    "cuda",
                                    "-std=gnu++17",
                                    "--cuda-path=/nonexistent",
                                    "-nocudainc",
                                    "-nocudalib",
                                    "--cuda-gpu-arch=sm_75",
                                    "-Wno-unknown-cuda-version",
                                    "-Xclang",
                                    "-target-sdk-version=12.0"};
}

Command device_flags() {
    // No optimiser may see the code before its lines are marked.
    return cuda_flags() + Command{"--cuda-device-only",
                                  "--cuda-feature=+ptx70",
                                  "-Xclang",
                                  "-disable-O0-optnone",
                                  "-Xclang",
                                  "-disable-llvm-passes",
                                  "-g",
                                  "-fno-discard-value-names"};
}

Command host_flags() {
    return {"-fPIC", "-gline-tables-only", "-ffunction-sections", "-fstack-clash-protection"};
}

Command cuda_host_flags() { return cuda_flags() + host_flags() + Command{"--cuda-host-only"}; }

bool is_worth_precompiling(std::string_view name) {
    return name.find_first_of("./") == std::string::npos && !name.starts_with("cstd") &&
           name != "cmath" && name != "cassert";
}

/// Both sides need it, to agree on the host's types.
Command target_flags(const CompileOptions& options) {
    if (options.architecture.empty()) return {};
    return {fmt::format("--target={}-linux-gnu", options.architecture)};
}

/// Runs one side of a CUDA file with precompiled headers, which makes it three times quicker.
class Side {
public:
    Side(const Build& build, const fs::path& clang, const Command& flags)
        : build_(build), command_(Command{clang} + target_flags(build.options) + flags) {}

    Result<ToolOutput> run(size_t unit, const Command& rest,
                           const std::vector<Command>& after = {}) const {
        const auto attempt = [&](const fs::path& headers) {
            const Command prelude = headers.empty()
                                        ? Command{"-include", "cuda_runtime.h"}
                                        : Command{"-Xclang", "-include-pch", "-Xclang", headers};
            std::vector<Command> pipeline{command_ + prelude + Command{"-include", "assert.h"} +
                                          build_.user_flags(unit) + rest};
            pipeline.insert(pipeline.end(), after.begin(), after.end());
            return build_.run(pipeline);
        };
        const std::string ours = "#include <cuda_runtime.h>\n";
        const std::string includes =
            opening_includes(build_.sources[unit], build_.options, is_worth_precompiling);
        fs::path headers = includes.empty() ? "" : precompiled(command_, ours + includes, false);
        if (headers.empty()) headers = precompiled(command_, ours, true);
        auto output = attempt(headers);
        return discard_if_damaged(headers, output) ? attempt({}) : output;
    }

private:
    const Build& build_;
    Command command_;
};

class ClangBuild {
public:
    ClangBuild(Build& build, fs::path clang) : build_(build), clang_(std::move(clang)) {}

    Step<> run() {
        // A main() in a header is known only once the device side has been read.
        const bool whole = build_.mentions_main();
        for (size_t unit = 0; unit < build_.sources.size(); ++unit) {
            if (auto compiled = compile_unit(unit, whole, true); !compiled) return compiled;
        }
        if (!build_.mentions_main()) return {};
        for (size_t unit = 0; !whole && unit < build_.sources.size(); ++unit) {
            if (auto compiled = compile_unit(unit, true, false); !compiled) return compiled;
        }
        if (!build_.options.architecture.empty())
            return build_.link(Command{clang_, "-fuse-ld=lld-" WARPWALK_LLVM_VERSION} +
                               target_flags(build_.options));
        return build_.link(Command{clang_} +
                           (find_program("ld.gold") ? Command{"-fuse-ld=gold"} : Command{}));
    }

private:
    Step<> compile_unit(size_t unit, bool host, bool device) {
        const Command source{"-fdebug-compilation-dir=/", "-c", build_.workspace.source_path(unit)};
        std::future<Result<ToolOutput>> hosted;
        if (host)
            hosted = std::async(std::launch::async, [&] { return compile_host(unit, source); });
        Step<> done;
        if (device && build_.kind_of(unit) == UnitKind::Cuda) {
            const auto output =
                Side(build_, clang_, device_flags())
                    .run(unit, source + Command{"-MMD", "-MF", "device.d", "-emit-llvm", "-o", "-"},
                         {{sibling_program("warpwalk-lower"), "module"}});
            if (host) hosted.wait();
            done = build_.accept(output, "device.d").and_then([&] { return take_module(unit); });
        }
        return done && host ? build_.accept(hosted.get(), "host.d") : done;
    }

    Result<ToolOutput> compile_host(size_t unit, const Command& source) const {
        const Command rest =
            source + Command{"-MMD", "-MF", "host.d", "-o", Build::object_of(unit)};
        const UnitKind kind = build_.kind_of(unit);
        if (kind != UnitKind::Cuda) {
            const Command language = kind == UnitKind::C
                                         ? Command{"-x", "c", "-Wno-implicit-function-declaration"}
                                         : Command{"-x", "c++", "-std=gnu++17"};
            return build_.run({Command{clang_} + target_flags(build_.options) + common_flags() +
                               host_flags() + language + build_.user_flags(unit) + rest});
        }
        // clang registers kernels only if it has device code to embed. The job carries the real
        // code.
        return Side(build_, clang_, cuda_host_flags())
            .run(unit, Command{"-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                               our_headers() / "cuda.h"} +
                           rest);
    }

    Step<> take_module(size_t unit) {
        auto module =
            read_file(build_.workspace.folder() / "module").and_then(decode<DeviceModule>);
        if (!module) return build_.failure(Status::CompileError, module.error());
        if (build_.options.optimised) {
            // nvcc unrolls more, and an array in a loop that is not unrolled cannot be in
            // registers.
            const Command flags = cuda_flags() + Command{"--cuda-device-only",
                                                         "--cuda-feature=+ptx70",
                                                         "-O3",
                                                         "-mllvm",
                                                         "-unroll-threshold=2000",
                                                         "-DNDEBUG",
                                                         "-w"};
            const auto output =
                Side(build_, clang_, flags)
                    .run(unit, {"-S", build_.workspace.source_path(unit), "-o", "optimised"});
            if (auto accepted = build_.accept(output); !accepted) return accepted;
            module->ptx = read_file(build_.workspace.folder() / "optimised").value_or("");
        }
        build_.add_module(std::move(*module));
        return {};
    }

    Build& build_;
    fs::path clang_;
};

}  // namespace

Compiled compile_with_clang(Build& build) {
    const auto clang = find_program(kClang);
    if (!clang)
        return build.failure(Status::Unavailable,
                             "Compiling CUDA needs clang. Install it with: sudo apt install "
                             "clang-" WARPWALK_LLVM_VERSION);
    return ClangBuild(build, *clang).run().map([&] { return build.finish(); });
}

}  // namespace ww
