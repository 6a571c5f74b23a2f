// The part of OpenClDriver that runs a kernel, from its arguments to the release of its buffers.
#include <cstring>

#include "base/text.h"
#include "devices/opencl/capture.h"
#include "devices/opencl/interface.h"
#include "devices/opencl/opencl_driver.h"
#include "devices/opencl/sizes.h"
#include "devices/traced/laps.h"

namespace ww::opencl {
namespace {

constexpr u64 kSmallLaunch = 2048;  // work-items

/// After each traced buffer, so that a pointer whose origin is lost overruns into no other.
constexpr u64 kGapBytes = 64 << 10;

}  // namespace

/// One run of a kernel. After a call has failed, the rest are left out.
class OpenClDriver::Dispatch {
public:
    Dispatch(OpenClDriver& driver, const KernelCall& call, Log* log)
        : driver_(driver),
          queue_(driver.queue_.get()),
          call_(call),
          log_(log),
          calls_(driver.opening_) {}

    DriverResult<std::vector<HostCall>> run(const Program& program, Laps* laps = nullptr) {
        calls_.insert(calls_.end(), program.calls.begin(), program.calls.end());
        step({.name = "clCreateKernel", .detail = call_.kernel->name}, [&] {
            kernel_.reset(
                CL(clCreateKernel)(program.handle.get(), call_.kernel->symbol.c_str(), &error_));
            return error_;
        });
        for (size_t i = 0; i < call_.arguments.size(); ++i) upload(i);
        const std::vector<ArgumentLayout> layout = layout_of(*call_.module, *call_.kernel);
        for (u32 i = 0; i < layout.size(); ++i) set_argument(i, layout[i]);
        if (log_ != nullptr) set_log(static_cast<u32>(layout.size()));
        if (laps != nullptr)
            run_laps(*laps);
        else
            launch();
        download();
        if (error_ == CL_SUCCESS) return std::move(calls_);
        // The launch is within the device's limits, but one kernel's may be lower.
        if (refused_ && log_ != nullptr)
            return failed(
                DriverError::Unavailable,
                fmt::format(
                    "This device cannot launch the traced kernel ({}). Try a smaller work-group.",
                    error_name(error_)));
        return failed(refused_ ? DriverError::InvalidLaunch : DriverError::Crashed,
                      fmt::format("{} returned {}.", calls_.back().name, error_name(error_)));
    }

private:
    struct Memory {
        Owned<cl_mem> handle;
        std::span<u8> bytes;
        std::string name;
        bool written = false;
    };

    void step(HostCall call, const auto& action) {
        if (error_ == CL_SUCCESS)
            time_call(calls_.emplace_back(std::move(call)), [&] { error_ = action(); });
    }

    Owned<cl_mem> create(HostCall call) {
        Owned<cl_mem> handle;
        const u64 most = driver_.device_.query<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
        const u64 bytes = std::min(most, call.bytes + (log_ != nullptr ? kGapBytes : 0));
        step(std::move(call), [&] {
            handle.reset(CL(clCreateBuffer)(driver_.context_.get(), CL_MEM_READ_WRITE, bytes,
                                            nullptr, &error_));
            return error_;
        });
        return handle;
    }

    void upload(size_t parameter) {
        const KernelArgument& argument = call_.arguments[parameter];
        if (argument.buffer == kNone || argument.bytes.empty()) return;
        Memory& memory = memory_[argument.buffer];
        memory.written = memory.written || call_.kernel->parameters[parameter].written;
        if (memory.handle) return;  // one buffer is passed twice
        memory.bytes = argument.bytes;
        memory.name = call_.kernel->parameters[parameter].name;
        const u64 bytes = memory.bytes.size();
        const std::string detail = fmt::format("{}, {}", memory.name, counted(bytes, "byte"));
        memory.handle = create({.kind = HostCall::Allocate,
                                .name = "clCreateBuffer",
                                .to = argument.buffer,
                                .bytes = bytes,
                                .detail = detail});
        step({.kind = HostCall::Copy,
              .name = "clEnqueueWriteBuffer",
              .to = argument.buffer,
              .bytes = bytes,
              .waits = true,
              .detail = detail},
             [&] {
                 return CL(clEnqueueWriteBuffer)(queue_, memory.handle.get(), CL_TRUE, 0, bytes,
                                                 memory.bytes.data(), 0, nullptr, nullptr);
             });
    }

    void set_argument(u32 index, const ArgumentLayout& layout) {
        const Parameter& parameter = call_.kernel->parameters[layout.parameter];
        const KernelArgument& argument = call_.arguments[layout.parameter];
        std::vector<u8> bytes(
            argument.buffer == kNone ? argument.bytes.begin() : argument.bytes.end(),
            argument.bytes.end());
        bytes.resize(layout.bytes);
        std::vector<std::string> numbers;
        for (size_t i = 0; i < layout.offsets.size(); ++i) {
            const Scalar type = call_.kernel->parameters[layout.parameter + i].type;
            const u64 bits = call_.arguments[layout.parameter + i].bits;
            std::memcpy(&bytes.at(layout.offsets[i]), &bits, size_of(type));
            numbers.push_back(value_text(type, bits));
        }
        std::string detail =
            fmt::format("{}: {}", index, parameter.name.substr(0, parameter.name.find('.')));
        if (!numbers.empty()) detail += fmt::format(" = {}", fmt::join(numbers, ", "));
        if (parameter.kind == ParameterKind::Local)
            detail += fmt::format(", {} of local memory", counted(argument.bits, "byte"));
        step({.name = "clSetKernelArg", .detail = detail}, [&] {
            if (parameter.kind == ParameterKind::Local)
                return CL(clSetKernelArg)(kernel_.get(), index, argument.bits, nullptr);
            if (parameter.kind != ParameterKind::Pointer)
                return CL(clSetKernelArg)(kernel_.get(), index, bytes.size(), bytes.data());
            return set_buffer(index, memory_.contains(argument.buffer)
                                         ? memory_[argument.buffer].handle.get()
                                         : nullptr);
        });
    }

    cl_int set_buffer(u32 index, cl_mem buffer) {
        return CL(clSetKernelArg)(kernel_.get(), index, sizeof(cl_mem),
                                  static_cast<const void*>(&buffer));
    }

    /// A plain host would have no log, so its calls are listed only if one fails.
    void set_log(u32 index) {
        const size_t listed = calls_.size();
        log_memory_ =
            create({.name = "clCreateBuffer", .bytes = log_->total_words() * sizeof(u32)});
        step({.name = "clEnqueueWriteBuffer"}, [&] {
            return CL(clEnqueueWriteBuffer)(queue_, log_memory_.get(), CL_TRUE, 0,
                                            device_log::kHeaderWords * sizeof(u32),
                                            log_->words.data(), 0, nullptr, nullptr);
        });
        step({.name = "clSetKernelArg"}, [&] { return set_buffer(index, log_memory_.get()); });
        if (error_ == CL_SUCCESS) calls_.resize(listed);
    }

    void launch() {
        if (error_ != CL_SUCCESS) return;
        const Geometry& geometry = call_.geometry;
        const Extras& extras = driver_.extras;
        const Sizes local = sizes_of(geometry.block);
        Sizes global = sizes_of(geometry.grid);
        for (size_t i = 0; i < 3; ++i) global.at(i) *= local.at(i);
        const u32 dimensions = extras.dimensions != 0
                                   ? extras.dimensions
                                   : std::max(geometry.grid.rank(), geometry.block.rank());
        const Capture printed(STDOUT_FILENO);
        cl_event event = nullptr;
        step({.kind = HostCall::Launch,
              .name = "clEnqueueNDRangeKernel",
              .launch = 0,
              .detail = fmt::format(
                  "{}, global {}, local {}", call_.kernel->name, sizes_text(global, dimensions),
                  call_.block_by_driver ? "NULL" : sizes_text(local, dimensions))},
             [&] {
                 return CL(clEnqueueNDRangeKernel)(
                     queue_, kernel_.get(), dimensions, extras.offset.data(), global.data(),
                     call_.block_by_driver ? nullptr : local.data(), 0, nullptr, &event);
             });
        refused_ = error_ != CL_SUCCESS;
        step({.kind = HostCall::Wait, .name = "clFinish", .waits = true},
             [&] { return CL(clFinish)(queue_); });
        if (log_ != nullptr) driver_.output_ = printed.text();
        if (event == nullptr) return;
        const auto time = [&](cl_profiling_info when) {
            return value_from<cl_ulong>(CL(clGetEventProfilingInfo), event, when);
        };
        driver_.kernel_nanoseconds =
            time(CL_PROFILING_COMMAND_END) - time(CL_PROFILING_COMMAND_START);
        CL(clReleaseEvent)(event);
    }

    void run_laps(Laps& laps) {
        laps.set_timer("OpenCL profiling");
        const auto copy = [&](bool in) {
            for (size_t i = 0; i < call_.arguments.size(); ++i) {
                const auto found = memory_.find(call_.arguments[i].buffer);
                if (found == memory_.end() || !(in ? laps.uploads(i) : found->second.written))
                    continue;
                const Memory& memory = found->second;
                step({.name = in ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer"}, [&] {
                    return in ? CL(clEnqueueWriteBuffer)(queue_, memory.handle.get(), CL_TRUE, 0,
                                                         memory.bytes.size(), memory.bytes.data(),
                                                         0, nullptr, nullptr)
                              : read(memory.handle.get(), std::as_writable_bytes(memory.bytes));
                });
            }
            // A blocking write may return while its bytes are still on their way.
            step({.name = "clFinish"}, [&] { return CL(clFinish)(queue_); });
        };
        while (error_ == CL_SUCCESS && laps.next()) {
            const u64 upload = nanoseconds_of([&] { copy(true); });
            launch();
            laps.add({upload, driver_.kernel_nanoseconds, nanoseconds_of([&] { copy(false); })});
        }
    }

    cl_int read(cl_mem from, std::span<std::byte> to) {
        return CL(clEnqueueReadBuffer)(queue_, from, CL_TRUE, 0, to.size(), to.data(), 0, nullptr,
                                       nullptr);
    }

    void download() {
        // The header says how much more there is.
        for (int part = 0; part < 2 && log_ != nullptr && error_ == CL_SUCCESS; ++part) {
            if (part == 1) log_->words.resize(log_->used_words());
            error_ = read(log_memory_.get(), std::as_writable_bytes(std::span(log_->words)));
        }
        for (auto& entry : memory_) {
            Memory& memory = entry.second;
            if (!memory.written) continue;
            step({.kind = HostCall::Copy,
                  .name = "clEnqueueReadBuffer",
                  .from = entry.first,
                  .bytes = memory.bytes.size(),
                  .waits = true,
                  .detail =
                      fmt::format("{}, {}", memory.name, counted(memory.bytes.size(), "byte"))},
                 [&] { return read(memory.handle.get(), std::as_writable_bytes(memory.bytes)); });
        }
        for (auto& entry : memory_) {
            step({.kind = HostCall::Free,
                  .name = "clReleaseMemObject",
                  .to = entry.first,
                  .detail = entry.second.name},
                 [&] { return CL(clReleaseMemObject)(entry.second.handle.release()); });
        }
        step({.name = "clReleaseKernel", .detail = call_.kernel->name},
             [&] { return CL(clReleaseKernel)(kernel_.release()); });
    }

    OpenClDriver& driver_;
    cl_command_queue queue_;
    const KernelCall& call_;
    Log* log_;
    std::vector<HostCall> calls_;
    cl_int error_ = CL_SUCCESS;
    bool refused_ = false;
    Owned<cl_kernel> kernel_;
    Owned<cl_mem> log_memory_;
    std::map<BufferId, Memory> memory_;
};

DriverResult<std::vector<HostCall>> OpenClDriver::dispatch(const KernelCall& call, Log* log) {
    const bool small = !device_.info.is_gpu && call.geometry.threads() <= kSmallLaunch;
    const Build build = log == nullptr ? Build::Untouched
                        : small        ? Build::TracedQuickly
                                       : Build::Traced;
    return program_of(*call.module->shader, build).and_then([&](const Program* program) {
        return Dispatch(*this, call, log).run(*program);
    });
}

DriverResult<> OpenClDriver::time(const KernelCall& call, Laps& laps) {
    return program_of(*call.module->shader, Build::Untouched)
        .and_then([&](const Program* program) {
            return Dispatch(*this, call, nullptr).run(*program, &laps);
        })
        .map([](const std::vector<HostCall>&) {});
}

}  // namespace ww::opencl
