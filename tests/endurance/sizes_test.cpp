#include <regex>

#include "base/text.h"
#include "course/catalogue.h"
#include "course/lesson_task.h"
#include "support/running.h"
#include "ui/picture.h"

namespace ww::testing {
namespace {

/// Each lesson's last step with a slider, with each of its sliders in turn at ten times its value.
/// A block or a tile of that size may be refused, and a kernel may overrun its arrays.
TEST(Lessons, AtTenTimesTheirSizeAreDrawnOrSayWhyNot) {
    std::map<std::string_view, int> outcomes;
    const Catalogue catalogue = load_catalogue();
    for (const Lesson* lesson : catalogue.lessons()) {
        std::map<std::string, const LessonStep*> sliders;
        for (const LessonStep& step : lesson->steps) {
            for (const std::string& slider : step.sliders) sliders[slider] = &step;
        }
        for (const auto& [slider, step] : sliders) {
            Settings settings = lesson->settings_of(*step);
            settings[slider] *= 10;
            SCOPED_TRACE(
                fmt::format("{} {} {}={}", lesson->id, step->id, slider, settings[slider]));
            auto task = lesson_task(step->setup, settings, shipped_source(step->setup).value());
            ASSERT_TRUE(task) << task.error();
            task->options.timeout_seconds = 10;
            Report report = run(*task);
            ++outcomes[name_of(report.status)];
            if (report.status != Status::Ok) {
                EXPECT_FALSE(report.findings.empty() && report.diagnostics.empty());
                if (report.status != Status::Findings)
                    fmt::print("{} {}={}: {}\n", lesson->id, slider, settings[slider],
                               summary(report).substr(0, 300));
            }
            if (!report.launches.empty()) EXPECT_TRUE(draw_picture(std::move(report), "", ""));
        }
    }
    for (const auto& [status, count] : outcomes) fmt::print("{}: {}\n", status, count);
    EXPECT_GT(outcomes["ok"], outcomes["findings"] + outcomes["compile-error"]);
    EXPECT_EQ(outcomes["crashed"] + outcomes["unavailable"], 0);
}

/// Multiplies a parameter, a constant of the source, or the last extent of a fixed launch.
Task ten_times(const Lesson& lesson, const std::string& size) {
    const LessonStep& step = lesson.steps.at(0);
    Settings settings = lesson.settings_of(step);
    if (settings.contains(size)) settings[size] *= 10;
    Task task = lesson_task(step.setup, settings, shipped_source(step.setup).value()).value();
    if (settings.contains(size)) return task;
    if (!task.launch.arguments.contains(size)) {
        task.source.text = std::regex_replace(
            task.source.text, std::regex("\\b" + size + "( =)? [1-9][0-9]*"), "$& * 10");
        return task;
    }
    task.launch.grid += "0";
    task.launch.arguments[size] += "0";
    for (auto& [name, spec] : task.launch.arguments) {
        if (contains(spec, "[")) spec.insert(spec.find_first_of("x]"), "0");
    }
    return task;
}

u64 elements_of(const Report& report) {
    u64 elements = 0;
    for (const Buffer& buffer : report.buffers) elements += buffer.shape.count();
    return elements;
}

TEST(Lessons, WithoutSlidersEndAlikeAtTenTimesTheirSize) {
    const std::map<std::string, std::string> sizes{{"start/why-parallel", "COLS"},
                                                   {"threads/one-row-each", "COLS"},
                                                   {"threads/race-and-mutex", "COLS"},
                                                   {"threads/memory-wall", "COLS"},
                                                   {"openmp/schedules", "N"},
                                                   {"openmp/reduction", "COLS"},
                                                   {"simd/lanes", "N"},
                                                   {"simd/integers", "N"},
                                                   {"simd/avx512", "n"},
                                                   {"simd/neon", "N"},
                                                   {"simd/auto-vectorization", "N"},
                                                   {"cuda/host-and-device", "height"},
                                                   {"warps/grouping", "grid"},
                                                   {"warps/shared-memory", "n"},
                                                   {"patterns/stencil", "height"},
                                                   {"opencl/matrix-add", "height"},
                                                   {"opencl/host-steps", "ROWS"},
                                                   {"opencl/local-memory", "n"},
                                                   {"vulkan/matrix-add", "height"},
                                                   {"vulkan/host-steps", "height"},
                                                   {"speed/cpu-or-gpu", "n"},
                                                   {"speed/gpu-matmul", "k"}};
    const Catalogue catalogue = load_catalogue();
    for (const Lesson* lesson : catalogue.lessons()) {
        if (!std::ranges::all_of(lesson->steps, &std::vector<std::string>::empty,
                                 &LessonStep::sliders))
            continue;
        SCOPED_TRACE(lesson->id);
        ASSERT_TRUE(sizes.contains(lesson->id));
        const LessonStep& step = lesson->steps.at(0);
        const Report usual = run(
            lesson_task(step.setup, lesson->settings_of(step), shipped_source(step.setup).value())
                .value());
        Report large = run(ten_times(*lesson, sizes.at(lesson->id)));
        EXPECT_EQ(large.status, usual.status) << summary(large);
        EXPECT_GT(elements_of(large), 3 * elements_of(usual));
        EXPECT_TRUE(draw_picture(std::move(large), "", ""));
    }
}

}  // namespace
}  // namespace ww::testing
