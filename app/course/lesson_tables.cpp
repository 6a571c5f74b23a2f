#include "course/lesson_tables.h"

#include "analysis/view_names.h"
#include "base/text.h"
#include "course/facts.h"
#include "course/own_course.h"

namespace ww {
namespace {

/// Its expressions are tried out here, where a mistake can still be given its line.
void try_expressions(const TomlTable& table, std::string_view key, const Lesson& lesson,
                     std::string_view text) {
    if (!table.has(key) || !contains(text, "{{")) return;
    if (const auto filled = Facts(lesson.defaults()).fill(text, Facts::Style::Plain); !filled)
        table.reject(key, filled.error());
}

std::string sized_text(const TomlTable& table, std::string_view key, const Lesson& lesson,
                       std::string fallback = "") {
    std::string text = table.text(key, std::move(fallback));
    try_expressions(table, key, lesson, text);
    return text;
}

}  // namespace

fs::path find_kernel(const TomlTable& table, std::string_view key, const fs::path& folder) {
    const std::string name = table.text(key);
    if (name.empty()) return {};
    std::vector<fs::path> bases = kernel_folders();
    bases.insert(bases.begin(), folder);
    for (const fs::path& base : bases) {
        std::error_code error;
        if (!fs::is_regular_file(base / name, error)) continue;
        const bool shipped =
            base.string().starts_with(resource_folder().string()) && is_inside(base / name, base);
        if (own_course() != nullptr && !shipped && !file_of_lesson(folder, base / name))
            table.reject(key, fmt::format("{} lies outside the course's folder", name));
        return fs::weakly_canonical(base / name, error);
    }
    table.reject(key, fmt::format("there is no {} beside the lesson or under kernels/", name));
}

Setup read_setup(const TomlTable& table, const Lesson& lesson, Setup setup) {
    if (table.has("kernel")) setup.kernel = find_kernel(table, "kernel", lesson.folder);
    if (table.has("reference")) setup.reference = find_kernel(table, "reference", lesson.folder);
    const TomlTable launch = table.table("launch");
    launch.allow_only("kernel grid block arguments");
    setup.launch.kernel = launch.text("kernel", setup.launch.kernel);
    setup.launch.grid = sized_text(launch, "grid", lesson, setup.launch.grid);
    setup.launch.block = sized_text(launch, "block", lesson, setup.launch.block);
    const TomlTable arguments = launch.table("arguments");
    for (const std::string& name : arguments.keys())
        setup.launch.arguments[name] = sized_text(arguments, name, lesson);
    const TomlTable defines = table.table("defines");
    for (const std::string& name : defines.keys())
        setup.defines[name] = sized_text(defines, name, lesson);
    if (table.has("program_arguments")) setup.program_arguments = table.texts("program_arguments");
    for (const std::string& argument : setup.program_arguments)
        try_expressions(table, "program_arguments", lesson, argument);
    setup.timed = table.flag("timed", false);
    if (table.has("recording")) setup.recording = find_kernel(table, "recording", lesson.folder);
    if (table.has("device")) setup.device = table.text("device");
    if (table.has("ranks")) setup.ranks = sized_text(table, "ranks", lesson);
    if (table.has("subgroup_size"))
        setup.subgroup_size = sized_text(table, "subgroup_size", lesson);
    return setup;
}

Framing read_framing(const TomlTable& table) {
    const auto one_of = [&](std::string_view key, const auto& names, const std::string& usual) {
        std::string value = table.text(key, usual);
        if (std::ranges::count(names, value) == 0)
            table.reject(key, fmt::format("'{}' is not one of: {}", value, fmt::join(names, " ")));
        return value;
    };
    std::vector<const char*> views(kViewNames.begin(), kViewNames.end());
    views.push_back(kLanesView);
    const i64 shown_launch = table.integer("shown_launch", 0);
    if (shown_launch < 0 || shown_launch >= kNone)
        table.reject("shown_launch", "launches are counted from 0");
    if (table.has("shown_launch") && table.has("phase"))
        table.reject("phase", "give either phase or shown_launch");
    return {
        one_of("view", views, "mapping"),
        one_of("layout", kLayoutNames, "cells"),
        one_of("colour", kColourNames, "block"),
        one_of("grain", kGrainNames, "warp"),
        table.texts("buffers"),
        table.text("thread"),
        table.text("element"),
        table.text("sms", "4"),
        table.text("resident"),
        table.has("shown_launch") ? std::optional(static_cast<u32>(shown_launch)) : std::nullopt,
        table.text("phase"),
        one_of("chart", kChartNames, "bars")};
}

std::vector<Replacement> read_edits(const TomlTable& table) {
    std::vector<Replacement> edits;
    for (const TomlTable& edit : table.tables("edit")) {
        edit.allow_only("find replace");
        edits.push_back({edit.text("find"), edit.text("replace")});
        if (edits.back().find.empty()) edit.reject("find", "an edit needs text to find");
    }
    return edits;
}

}  // namespace ww
