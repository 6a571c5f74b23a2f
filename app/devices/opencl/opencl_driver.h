// Runs kernels on one OpenCL device.
#pragma once

#include <map>

#include "devices/opencl/loader.h"
#include "devices/traced/driver.h"

namespace ww::opencl {

class OpenClDriver : public Driver {
public:
    /// It makes a context, unless it is given one.
    static Result<std::unique_ptr<OpenClDriver>> open(const Device& device,
                                                      cl_context context = nullptr);
    ~OpenClDriver() override { print_output(); }

    DriverTraits traits() const override;
    DriverResult<> prepare(KernelCall& call) override;
    DriverResult<std::vector<HostCall>> dispatch(const KernelCall& call, Log* log) override;
    DriverResult<> time(const KernelCall& call, Laps& laps) override;

    /// A launch runs several times, so what its kernel printed is held back until this.
    void print_output();

    /// What only a host program can ask of a launch.
    struct Extras {
        u32 dimensions = 0;  ///< 0: as many as the launch's sizes need
        std::array<size_t, 3> offset{};
        std::string build_options;
    };
    Extras extras;
    u64 kernel_nanoseconds = 0;  ///< of the last dispatch, by the device's clock

private:
    class Dispatch;
    struct Program {
        Owned<cl_program> handle;
        std::vector<HostCall> calls;  ///< that made it
    };

    explicit OpenClDriver(Device device) : device_(std::move(device)) {}
    /// A small launch is over before optimising its rewritten kernel would be.
    enum class Build : u8 { Untouched, Traced, TracedQuickly };
    DriverResult<const Program*> program_of(const Shader& shader, Build build);
    static tl::unexpected<DriverError> failed(DriverError::Kind kind, std::string message,
                                              Place place = {}) {
        return tl::unexpected<DriverError>({kind, std::move(message), place});
    }

    Device device_;
    Owned<cl_context> context_;
    Owned<cl_command_queue> queue_;
    std::vector<HostCall> opening_;
    std::map<std::pair<const Shader*, Build>, Program> programs_;
    std::string output_;
};

}  // namespace ww::opencl
