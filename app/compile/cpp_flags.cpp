#include "compile/cpp_flags.h"

#include "base/processor.h"
#include "base/source_text.h"
#include "base/text.h"

namespace ww {
namespace {

struct Library {
    std::string_view headers;
    std::string_view name;  ///< for pkg-config
    std::string_view flag;  ///< where that does not know it
    std::string_view package;
};

constexpr std::array<Library, 7> kLibraries{{
    {"cblas.h openblas_config.h", "openblas", "-lblas", "libopenblas-dev"},
    {"lapacke.h", "lapacke", "-llapacke", "liblapacke-dev"},
    {"CL/cl.h CL/opencl.h CL/opencl.hpp CL/cl2.hpp", "OpenCL", "-lOpenCL", "ocl-icd-opencl-dev"},
    {"vulkan/vulkan.h vulkan/vulkan.hpp", "vulkan", "-lvulkan", "libvulkan-dev"},
    {"mpi.h", "ompi-cxx", "-lmpi", "libopenmpi-dev"},
    {"tbb/", "tbb", "-ltbb", "libtbb-dev"},
    {"omp.h", "", "", "libomp-" WARPWALK_LLVM_VERSION "-dev"},
}};

/// Each has the features of those before it too.
struct InstructionSet {
    std::string_view name;
    std::string_view features;
};
constexpr std::array<InstructionSet, 4> kSets{{
    {"SSE", "sse4.2 popcnt"},
    {"AVX", "avx"},
    {"AVX2", "avx2 fma"},
    {"AVX-512", "avx512f avx512bw avx512dq avx512vl avx512cd"},
}};

bool has_any(std::string_view text, std::string_view parts) {
    return std::ranges::any_of(split(parts, ' '),
                               [&](std::string_view part) { return contains(text, part); });
}

/// One more than the index of the set that a name belongs to; 0 for any other word.
size_t level_of(std::string_view word) {
    if (!word.starts_with("_mm") && !word.starts_with("__m")) return 0;
    if (has_any(word, "_mm512_ __m512 __mmask _maskz_") ||
        (contains(word, "_mask_") && !contains(word, "gather")))
        return 4;
    const bool wide = has_any(word, "_mm256_ __m256");
    if (has_any(word, "_fmadd _fmsub _fnm gather permutevar8x32 permute4x64") ||
        (wide && has_any(word, "_epi _epu") && !has_any(word, "_set _cvtps _cvttps")))
        return 3;
    if (wide) return 2;
    return has_any(word, "_mm_ __m128") ? 1 : 0;
}

void widen(CpuTarget& target, size_t level) {
    for (const InstructionSet& set : std::span(kSets).first(level)) {
        for (const std::string_view feature : split(set.features, ' ')) {
            if (std::ranges::count(target.features, feature) > 0) continue;
            target.features.emplace_back(feature);
            target.instruction_set = set.name;
        }
    }
}

size_t widest_level() {
    return std::ranges::find_if(kSets,
                                [](const InstructionSet& set) {
                                    return !std::ranges::all_of(split(set.features, ' '),
                                                                has_feature);
                                }) -
           kSets.begin();
}

void decide_narrowing(CpuTarget& target) {
    target.narrowed = std::ranges::any_of(target.features, [](const std::string& feature) {
        return feature.starts_with("avx512") && !has_feature(feature);
    });
}

}  // namespace

CppFlags::CppFlags(std::string_view code) {
    size_t level = 0;
    for (size_t at = 0; (at = code.find("_m", at)) != std::string_view::npos;) {
        size_t start = at;
        while (start > 0 && is_word_character(code[start - 1])) --start;
        while (at < code.size() && is_word_character(code[at])) ++at;
        level = std::max(level, level_of(code.substr(start, at - start)));
    }
    // A program that has code for both chooses by #ifdef, and this machine's is the one to run.
    const bool neon = contains(code, "arm_neon.h") && (level == 0 || kArchitecture == "aarch64");
    target.architecture = neon ? "aarch64" : level > 0 ? "x86_64" : kArchitecture;
    // Without intrinsics, code that asks which vectors there are gets this machine's widest.
    if (level == 0 && has_any(code, "__AVX__ __AVX2__ __AVX512F__")) level = widest_level();
    target.mpi = std::ranges::count(split(code, '\n'), "mpi.h") > 0 || contains(code, "/mpi.h");
    if (neon)
        target.instruction_set = "NEON";
    else
        widen(target, level);
    decide_narrowing(target);

    openmp = find_word(code, "omp") != std::string_view::npos || has_any(code, "omp_get_ _Pragma");
    for (const Library& library : kLibraries) {
        if (library.name.empty() || !has_any(code, library.headers)) continue;
        const auto found =
            run_tools({{"pkg-config", "--cflags", "--libs", std::string(library.name)}});
        for (const std::string_view flag :
             split(found && found->status == 0 ? trim(found->text) : library.flag, ' ')) {
            if (flag.starts_with("-I"))
                library_headers.push_back("-isystem" + std::string(flag.substr(2)));
            else if (flag.starts_with("-l") || flag.starts_with("-L"))
                libraries.emplace_back(flag);
        }
    }
}

bool CppFlags::is_foreign() const { return target.architecture != kArchitecture; }

Command CppFlags::compiling(const Source& source) const {
    const bool is_c = fs::path(source.name).extension() == ".c";
    Command flags = is_c ? Command{"-x",
                                   "c",
                                   "-std=gnu17",
                                   "-Wno-error=implicit-function-declaration",
                                   "-Wno-error=implicit-int",
                                   "-Wno-error=int-conversion",
                                   "-Wno-error=incompatible-function-pointer-types"}
                         : Command{"-x", "c++", "-std=gnu++20"};
    // GCC accepts what these warn of.
    flags = flags + Command{"-pthread",
                            "-ffp-contract=off",
                            "-fno-strict-return",
                            "-fno-caret-diagnostics",
                            "-fno-color-diagnostics",
                            "-fno-crash-diagnostics",
                            "-Wno-c++11-narrowing",
                            "-Wno-register",
                            "-Wno-writable-strings",
                            "-Wno-deprecated",
                            "-Wno-vla-cxx-extension",
                            "-Wno-reserved-user-defined-literal",
                            "-Wno-return-mismatch",
                            "-Wno-error=return-type",  // its name in clang 18
                            "-Wno-unknown-warning-option",
                            "-Wno-psabi",
                            "-Wno-unqualified-std-cast-call"};
    if (is_foreign()) flags.push_back("--target=" + target.architecture + "-linux-gnu");
    for (const std::string& feature : target.features) flags.push_back("-m" + feature);
    if (openmp) flags.emplace_back("-fopenmp");
    if (openmp && !needs_openmp5) flags.emplace_back("-fopenmp-version=45");
    return flags + library_headers;
}

Command CppFlags::linking() const {
    Command flags = libraries + Command{"-pthread", "-lm", "-Wl,--as-needed", "-latomic"};
    if (openmp) flags.emplace_back("-fopenmp");
    if (is_foreign()) flags.push_back("--target=" + target.architecture + "-linux-gnu");
    if (is_foreign() || find_program("ld.lld-" WARPWALK_LLVM_VERSION))
        flags.emplace_back("-fuse-ld=lld-" WARPWALK_LLVM_VERSION);
    return flags;
}

bool CppFlags::learn_from(std::string_view errors) {
    const size_t before = target.features.size();
    for (const std::string_view sign : {"requires target feature '", "needs target feature "}) {
        const size_t at = errors.find(sign);
        if (at == std::string_view::npos || target.architecture != "x86_64") continue;
        const std::string_view rest = errors.substr(at + sign.size());
        for (const std::string_view feature :
             split(rest.substr(0, rest.find_first_of("'|\n")), ',')) {
            for (size_t i = 0; i < kSets.size(); ++i) {
                if (std::ranges::count(split(kSets[i].features, ' '), feature) > 0 ||
                    (i == 3 && feature.starts_with("avx512")))
                    widen(target, i + 1);
            }
            if (std::ranges::count(target.features, feature) == 0 && feature != "evex512")
                target.features.emplace_back(feature);
        }
    }
    decide_narrowing(target);
    if (target.features.size() > before) return true;
    return openmp && has_any(errors, "OpenMP omp clause") && !std::exchange(needs_openmp5, true);
}

std::optional<std::string> missing_package(std::string_view diagnostic) {
    for (const Library& library : kLibraries) {
        if (contains(diagnostic, "file not found") && has_any(diagnostic, library.headers))
            return fmt::format("{}. Install it with: sudo apt install {}", diagnostic,
                               library.package);
    }
    return std::nullopt;
}

}  // namespace ww
