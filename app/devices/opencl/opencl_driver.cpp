#include "devices/opencl/opencl_driver.h"

#include "base/text.h"
#include "devices/opencl/capture.h"
#include "devices/opencl/interface.h"
#include "devices/opencl/requirements.h"

namespace ww::opencl {

Result<std::unique_ptr<OpenClDriver>> OpenClDriver::open(const Device& device, cl_context context) {
    std::unique_ptr<OpenClDriver> driver(new OpenClDriver(device));
    std::vector<HostCall>& calls = driver->opening_ = census().calls;
    cl_int error = CL_SUCCESS;
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, std::bit_cast<cl_context_properties>(device.platform), 0};
    time_call(calls.emplace_back(HostCall{.name = "clCreateContext", .detail = device.info.name}),
              [&] {
                  if (context != nullptr) error = CL(clRetainContext)(context);
                  driver->context_.reset(context != nullptr
                                             ? context
                                             : CL(clCreateContext)(properties.data(), 1, &device.id,
                                                                   nullptr, nullptr, &error));
              });
    // Its successor is missing from platforms of OpenCL 1.2.
    if (error == CL_SUCCESS)
        time_call(
            calls.emplace_back(HostCall{.name = "clCreateCommandQueue", .detail = "in order"}),
            [&] {
                driver->queue_.reset(CL(clCreateCommandQueue)(driver->context_.get(), device.id,
                                                              CL_QUEUE_PROFILING_ENABLE, &error));
            });
    if (error != CL_SUCCESS)
        return fail("{} cannot be opened: {} returned {}.", device.info.name, calls.back().name,
                    error_name(error));
    return driver;
}

DriverTraits OpenClDriver::traits() const {
    DriverTraits traits;
    traits.log_bytes =
        std::min<u64>(traits.log_bytes, device_.query<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
    return traits;
}

void OpenClDriver::print_output() {
    ::fwrite_unlocked(output_.data(), 1, output_.size(), stdout);
    output_.clear();
}

DriverResult<> OpenClDriver::prepare(KernelCall& call) {
    const auto checked = check_launch(device_, call);
    if (!checked) return failed(DriverError::InvalidLaunch, checked.error());
    return {};
}

DriverResult<const OpenClDriver::Program*> OpenClDriver::program_of(const Shader& shader,
                                                                    Build build) {
    const bool traced = build != Build::Untouched;
    if (const auto known = programs_.find({&shader, build}); known != programs_.end())
        return &known->second;
    std::string version = version_of(shader);
    if (device_.text(CL_DEVICE_VERSION).starts_with("OpenCL 2") && version == "CL3.0")
        version = "CL2.0";
    std::string options = fmt::format("-cl-std={} {}", version, extras.build_options);
    if (traced) {
        options += build == Build::TracedQuickly ? " -w -cl-opt-disable" : " -w";
        if (device_.has_extension("cl_nv_compiler_options"))
            options +=
                " -DWW_NVIDIA -cl-nv-maxrregcount=64";  // so that the largest work-group fits
        else if (device_.has_extension("cl_intel_subgroups") ||
                 (device_.has_extension("cl_khr_subgroups") && version != "CL1.2"))
            options += " -DWW_SUBGROUPS";
    }

    const std::vector<u8>& source = traced ? shader.traced : shader.original;
    std::string whole(source.begin(), source.end());
    // PoCL 6 cannot link its own. Its copies are done at once, so that a barrier is all it takes.
    if (contains(whole, "wait_group_events") && contains(device_.text(CL_DEVICE_VERSION), "PoCL"))
        whole.insert(0,
                     "#undef wait_group_events\n#define wait_group_events(...) "
                     "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)\n#line 1\n");
    const char* text = whole.data();
    const size_t length = whole.size();
    Program program{.calls = {{.name = "clCreateProgramWithSource", .detail = "the kernel's text"},
                              {.name = "clBuildProgram", .detail = "-cl-std=" + version}}};
    cl_int error = CL_SUCCESS;
    time_call(program.calls[0], [&] {
        program.handle.reset(
            CL(clCreateProgramWithSource)(context_.get(), 1, &text, &length, &error));
    });
    if (error == CL_SUCCESS) {
        const Capture chatter(STDERR_FILENO);
        time_call(program.calls[1], [&] {
            error = CL(clBuildProgram)(program.handle.get(), 1, &device_.id, options.c_str(),
                                       nullptr, nullptr);
        });
    }
    if (error == CL_SUCCESS) return &(programs_[{&shader, build}] = std::move(program));

    Diagnostic first = first_error(text_from(CL(clGetProgramBuildInfo), program.handle.get(),
                                             device_.id, CL_PROGRAM_BUILD_LOG));
    if (first.message.empty()) first.message = error_name(error);
    if (!traced)
        return failed(DriverError::CompileError, "This device's compiler says: " + first.message,
                      first.place);
    // If the fault is the student's, the untouched source shows it at their line.
    if (const auto original = program_of(shader, Build::Untouched); !original) return original;
    return failed(DriverError::Unavailable,
                  "This kernel cannot be traced on this device, whose compiler refuses it once it "
                  "is rewritten: " +
                      first.message);
}

}  // namespace ww::opencl
