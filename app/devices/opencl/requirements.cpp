#include "devices/opencl/requirements.h"

#include "base/text.h"
#include "devices/opencl/interface.h"
#include "devices/opencl/sizes.h"

namespace ww::opencl {
namespace {

Result<> check_sizes(const Device& device, const KernelCall& call) {
    const Dim3 block = call.geometry.block;
    if (block.count() == 0 || call.geometry.grid.count() == 0)
        return fail("It has no work-items: every size must be at least 1.");
    if (const auto required = call.kernel->block;
        required && (call.block_by_driver || block != *required))
        return fail(
            "Its reqd_work_group_size is {}, and the local size is {} "
            "(CL_INVALID_WORK_GROUP_SIZE). Make them agree.",
            sizes_text(*required), call.block_by_driver ? "left open" : sizes_text(block));
    if (const auto most = device.query<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE); block.count() > most)
        return fail(
            "A work-group has {} work-items, and this device allows {} "
            "(CL_INVALID_WORK_GROUP_SIZE). Use smaller work-groups, and more of them.",
            grouped(block.count()), grouped(most));
    std::vector<size_t> most(
        std::max(3U, device.query<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)), 1);
    CL(clGetDeviceInfo)(device.id, CL_DEVICE_MAX_WORK_ITEM_SIZES, most.size() * sizeof(size_t),
                        most.data(), nullptr);
    for (size_t i = 0; i < 3; ++i) {
        if (sizes_of(block).at(i) > most[i])
            return fail(
                "The local size is {} in dimension {}, and this device allows {} "
                "(CL_INVALID_WORK_ITEM_SIZE).",
                sizes_of(block).at(i), i, most[i]);
    }
    return {};
}

Result<> check_memory(const Device& device, const KernelCall& call) {
    u64 local = 0;
    for (const VariableInfo& variable : call.variables) {
        if (variable.space == Space::Shared && variable.kernel == call.kernel->name)
            local += variable.shape.count() * size_of(variable.type);
    }
    for (const ArgumentLayout& layout : layout_of(*call.module, *call.kernel)) {
        const Parameter& parameter = call.kernel->parameters[layout.parameter];
        const KernelArgument& argument = call.arguments[layout.parameter];
        if (parameter.kind == ParameterKind::Local) local += argument.bits;
        const auto most = device.query<cl_ulong>(
            layout.constant ? CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE : CL_DEVICE_MAX_MEM_ALLOC_SIZE);
        if (argument.bytes.size() > most)
            return fail("{} has {}, and this device allows a {}buffer {}.", parameter.name,
                        byte_size(argument.bytes.size()), layout.constant ? "__constant " : "",
                        byte_size(most));
    }
    if (const auto most = device.query<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE); local > most)
        return fail(
            "A work-group needs {} of local memory, and this device has {} (CL_OUT_OF_RESOURCES).",
            byte_size(local), byte_size(most));
    return {};
}

}  // namespace

Result<> check_launch(const Device& device, const KernelCall& call) {
    return check_sizes(device, call).and_then([&] { return check_memory(device, call); });
}

}  // namespace ww::opencl
