# One target a folder, so that the linker enforces the layers. docs/architecture.md draws them.

warpwalk_library(base base)
warpwalk_library(recording recording base)
warpwalk_library(analysis analysis recording)
warpwalk_library(ptx ptx base)
warpwalk_library(wgsl wgsl recording)
warpwalk_library(simulator simulator ptx recording)
warpwalk_library(devices devices simulator analysis compile wgsl)
# What rewritten CUDA kernels call on a GPU: compiled to PTX, which the worker carries as text.
file(GLOB probes CONFIGURE_DEPENDS devices/cuda/probes/*)
add_custom_command(OUTPUT probes_ptx.cpp DEPENDS ${probes} devices/cuda/card_log.h ptx/probes.h
    COMMAND "${CLANG}" -x cuda --cuda-device-only --cuda-path=/nonexistent -nocudainc -nocudalib
        --cuda-gpu-arch=sm_75 --cuda-feature=+ptx70 -std=c++20 -O2 -Wall -Wextra -Wno-unknown-cuda-version
        "-I${CMAKE_CURRENT_SOURCE_DIR}" -S "${CMAKE_CURRENT_SOURCE_DIR}/devices/cuda/probes/probes.cu" -o probes.ptx
    COMMAND "${CMAKE_COMMAND}" -DINPUT=probes.ptx -DOUTPUT=probes_ptx.cpp -DHEADER=devices/cuda/card_code.h
        -DNAME=ww::cuda::kProbesPtx -P "${CMAKE_SOURCE_DIR}/cmake/Embed.cmake" VERBATIM)
target_sources(devices PRIVATE probes_ptx.cpp)
warpwalk_library(compile compile recording ptx wgsl)

add_library(worker_client STATIC worker/client.cpp worker/link.cpp worker/protocol.cpp)
target_link_libraries(worker_client PUBLIC recording)
warpwalk_finish_target(worker_client)

warpwalk_program(warpwalk-worker SOURCES worker/main.cpp worker/supervisor.cpp worker/census.cpp worker/own_fmt.cpp
    LIBRARIES worker_client -Wl,--whole-archive devices -Wl,--no-whole-archive ${CMAKE_DL_LIBS})
set_source_files_properties(worker/own_fmt.cpp PROPERTIES
    COMPILE_OPTIONS "-DFMT_HEADER_ONLY;-fno-inline;$<$<CXX_COMPILER_ID:Clang>:-Xclang;-mno-constructor-aliases>" SKIP_PRECOMPILE_HEADERS ON)
target_link_options(warpwalk-worker PRIVATE LINKER:--as-needed)
# The program that the worker loads finds the runtime API in it.
target_link_options(warpwalk-worker PRIVATE "LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/worker/exports.list")

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_compile_options(simulator PRIVATE -mprefer-vector-width=512)
    target_compile_options(analysis PRIVATE -mprefer-vector-width=512)
endif()
set_source_files_properties(simulator/rounding.cpp PROPERTIES
    COMPILE_OPTIONS -frounding-math SKIP_PRECOMPILE_HEADERS ON)

# A cached job is good only for the front end that made it, so its key holds a digest of that.
warpwalk_digest(stamp compile/* runtime/* wgsl/*)
set_source_files_properties(compile/job_cache.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPWALK_FRONT_END_STAMP="${stamp}")
# Likewise, a worker must have the formats of the program that starts it.
warpwalk_digest(formats recording/*.h worker/protocol.*)
string(SUBSTRING "${formats}" 0 8 formats)
set_source_files_properties(worker/protocol.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPWALK_PROTOCOL="${PROJECT_VERSION}+${formats}")
target_compile_definitions(compile PRIVATE WARPWALK_LLVM_VERSION="${WARPWALK_LLVM_VERSION}")
set_source_files_properties(compile/cross_compiling.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPWALK_GCC_VERSION="${gcc_version}")
set_source_files_properties(compile/opencl.cpp PROPERTIES COMPILE_DEFINITIONS
    WARPWALK_CLANG_HEADERS="${llvm_libdir}/clang/${WARPWALK_LLVM_VERSION}/include")
if(WARPWALK_WORKER_ONLY)
    return()
endif()

file(GLOB spirv_sources CONFIGURE_DEPENDS compile/spirv/*.cpp)
list(FILTER spirv_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(spirv STATIC ${spirv_sources})
# glslang's archives refer to each other.
target_link_libraries(spirv PUBLIC recording
    PRIVATE -Wl,--start-group ${glslang_LDFLAGS} glslang-default-resource-limits -Wl,--end-group)
warpwalk_finish_target(spirv)
if(WARPWALK_SANITIZE) # glslang is built without RTTI
    set_source_files_properties(compile/spirv/glslang.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
endif()

warpwalk_library(run run compile worker_client PkgConfig::zstd)
warpwalk_library(speed speed run analysis)
warpwalk_library(course course speed PkgConfig::muparser PkgConfig::md4c)
target_link_libraries(course PRIVATE tomlplusplus::tomlplusplus)
warpwalk_library(grading grading course)
warpwalk_library(authoring authoring grading)
warpwalk_library(cli cli authoring)
warpwalk_library(ui ui authoring PkgConfig::drawing GIF::GIF)

file(GLOB platform CONFIGURE_DEPENDS ui/platform/*.cpp)
add_library(window STATIC ${platform})
target_link_libraries(window PUBLIC ui PkgConfig::drawing PkgConfig::window ${CMAKE_DL_LIBS})
warpwalk_finish_target(window)

warpwalk_program(warpwalk SOURCES cli/main.cpp LIBRARIES cli)
warpwalk_program(warpwalk-lower SOURCES compile/lower/*.cpp LIBRARIES recording llvm)
warpwalk_program(warpwalk-spirv SOURCES compile/spirv/main.cpp LIBRARIES spirv)
add_dependencies(warpwalk warpwalk-spirv)
warpwalk_program(warpwalk-answer SOURCES grading/main.cpp LIBRARIES grading)
add_dependencies(warpwalk warpwalk-answer)
warpwalk_program(warpwalk-window SOURCES ui/programs/window/main.cpp LIBRARIES window)
warpwalk_program(warpwalk-picture SOURCES ui/programs/picture/main.cpp LIBRARIES ui)
add_dependencies(warpwalk warpwalk-worker warpwalk-lower)
warpwalk_program(warpwalk-opencl SOURCES compile/lower/opencl/*.cpp LIBRARIES recording libclang)
add_dependencies(warpwalk warpwalk-opencl)
add_custom_target(programs DEPENDS warpwalk warpwalk-window warpwalk-picture)
target_compile_definitions(warpwalk PRIVATE WARPWALK_VERSION="${PROJECT_VERSION}")

add_subdirectory(runtime/cpu)
add_dependencies(warpwalk cpu_runtime)
