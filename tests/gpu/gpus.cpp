#include "gpu/gpus.h"

#include <regex>

#include "analysis/verdict.h"

namespace ww::testing {
namespace {

std::optional<std::string> variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

/// Read before main() turns the driver off.
const std::string kRealDriver = variable("WARPWALK_LIBCUDA").value_or("libcuda.so.1");

/// A worker takes its environment when it is started, which may be at any call.
class Setting {
public:
    explicit Setting(const Environment& environment) {
        for (const auto& [name, value] : environment) {
            before_[name] = variable(name);
            ::setenv(name.c_str(), value.c_str(), 1);
        }
    }
    ~Setting() {
        for (const auto& [name, value] : before_) {
            if (value)
                ::setenv(name.c_str(), value->c_str(), 1);
            else
                ::unsetenv(name.c_str());
        }
    }
    Setting(const Setting&) = delete;
    Setting& operator=(const Setting&) = delete;

private:
    std::map<std::string, std::optional<std::string>> before_;
};

std::string text_of(const Counters& c) {
    return fmt::format("loads {}/{} stores {}/{} shared {}/{}/{} bytes {} atomics {} floats {}",
                       c.global_load_requests, c.global_load_sectors, c.global_store_requests,
                       c.global_store_sectors, c.shared_load_wavefronts, c.shared_store_wavefronts,
                       c.shared_requests, c.global_bytes_used, c.atomic_operations,
                       c.float_operations);
}

std::string lines_of(const Launch& launch) {
    std::string text;
    for (const LineTotals& line : launch.lines) {
        // A card does not join a warp's lanes only for them to end.
        const bool ends = &line == &launch.lines.back();
        text += fmt::format("line {}: {} threads, {} warps, {} full, {} split; {}\n",
                            line.place.line, line.threads, line.warps, ends ? 0 : line.full_warps,
                            line.split_warps, text_of(line.counters));
    }
    return text;
}

std::string findings_in(const Report& report) {
    static const std::regex host_address("address 0x[57][0-9a-f]{11}");
    std::string text = std::regex_replace(summary(report), host_address, "a host address");
    for (const Finding& finding : report.findings) text += fmt::format("\n{} times", finding.count);
    return text + "\n" + ::testing::PrintToString(findings_of(report));
}

void expect_same_owners(const Buffer& buffer, const ElementMap& expected, const ElementMap& map) {
    SCOPED_TRACE(buffer.name);
    EXPECT_TRUE(map.writes == expected.writes && map.reads == expected.reads &&
                map.reader == expected.reader);
    EXPECT_EQ(map.stray_count, expected.stray_count);
    ASSERT_EQ(map.writer.size(), expected.writer.size());
    for (size_t i = 0; i < map.writer.size(); ++i) {
        if (map.writes[i] == 1) ASSERT_EQ(map.writer[i], expected.writer[i]) << "element " << i;
    }
}

void expect_same_values(const Buffer& buffer, const ElementMap& expected, const ElementMap& map) {
    SCOPED_TRACE(buffer.name);
    ASSERT_EQ(map.after.size(), expected.after.size());
    for (u64 i = 0; i < map.after.size() / size_of(buffer.type); ++i) {
        const u64 bits = element_bits(buffer.type, map.after, i);
        const u64 right = element_bits(buffer.type, expected.after, i);
        ASSERT_TRUE(bits == right || agrees(buffer.type, bits, right))
            << "element " << i << " is " << value_text(buffer.type, bits) << ", not "
            << value_text(buffer.type, right);
    }
}

}  // namespace

Gpu::Gpu(Kind kind, Environment more) : environment_(std::move(more)) {
    environment_.emplace("WARPWALK_LIBCUDA",
                         kind == Card ? kRealDriver : sibling_program("libmock-cuda.so").string());
}

Report Gpu::run(const Task& task) {
    const Setting setting(environment_);
    return runner_.run(task).report;
}

Inventory Gpu::inventory() {
    const Setting setting(environment_);
    return runner_.worker().census().value().at(0);
}

Gpu& shared_gpu(Gpu::Kind kind) {
    static std::array<Gpu, 2> gpus{Gpu(Gpu::Mock), Gpu(Gpu::Card)};
    return gpus.at(kind);
}

bool has_card() {
    static const bool found =
        shared_gpu(Gpu::Card).run(task_of("__global__ void nothing() {}")).device.is_gpu;
    return found;
}

Report simulated(Task task) {
    task.options.device = "sim";
    return run(task);
}

void OnGpu::SetUp() {
    if (GetParam() == Gpu::Card && !has_card()) GTEST_SKIP() << "There is no NVIDIA GPU.";
}

Gpu& OnGpu::gpu() { return shared_gpu(GetParam()); }

Report OnGpu::compared(const Task& task) {
    Report report = gpu().run(task);
    expect_same(simulated(task), report);
    return report;
}

Report OnGpu::compared(std::string source, LaunchSpec launch) {
    return compared(task_of(std::move(source), std::move(launch)));
}

void expect_same(const Report& simulated, const Report& real) {
    SCOPED_TRACE(::testing::PrintToString(real.notices) + real.error_output);
    ASSERT_NE(simulated.status, Status::CompileError) << summary(simulated);
    EXPECT_TRUE(real.device.is_gpu);
    EXPECT_THAT(real.notices, ::testing::Not(says("in place of")));
    EXPECT_THAT(real.notices, ::testing::Not(says("left other values")));
    EXPECT_THAT(real.notices, ::testing::Not(says("did not end well")));
    EXPECT_EQ(findings_in(real), findings_in(simulated));
    // A race, an unset read or a bad shuffle gives other values on every device.
    const bool values = simulated.status == Status::Ok;
    if (values) {
        EXPECT_EQ(real.output, simulated.output);
        EXPECT_EQ(real.exit_code, simulated.exit_code);
        EXPECT_EQ(real.wrong_result(), simulated.wrong_result());
    }
    ASSERT_EQ(real.launches.size(), simulated.launches.size());
    for (size_t i = 0; i < real.launches.size(); ++i) {
        const Launch& launch = real.launches[i];
        const Launch& expected = simulated.launches[i];
        SCOPED_TRACE(fmt::format("launch {}, of {}", i, launch.header.kernel));
        ASSERT_EQ(launch.blocks_run, expected.blocks_run);
        // How often a compare-and-swap is tried depends on the order.
        const bool tries =
            ::testing::Value(real.notices, says(launch.header.kernel + " may order its threads"));
        Counters counters = launch.counters;
        if (tries) counters.atomic_operations = expected.counters.atomic_operations;
        EXPECT_EQ(text_of(counters), text_of(expected.counters));
        if (!tries) EXPECT_EQ(lines_of(launch), lines_of(expected));
        EXPECT_TRUE(launch.activity == expected.activity);
        ASSERT_EQ(launch.maps.size(), expected.maps.size());
        for (const ElementMap& map : expected.maps) {
            ASSERT_NE(launch.map_of(map.buffer), nullptr);
            const Buffer& buffer = simulated.buffers[map.buffer];
            if (!tries) expect_same_owners(buffer, map, *launch.map_of(map.buffer));
            if (values) expect_same_values(buffer, map, *launch.map_of(map.buffer));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Mock, OnGpu, ::testing::Values(Gpu::Mock));
INSTANTIATE_TEST_SUITE_P(Card, OnGpu, ::testing::Values(Gpu::Card));

}  // namespace ww::testing
