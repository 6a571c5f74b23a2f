// The options of each command, with their help. They are inline because CLI11 is slow to compile.
#pragma once

#include <CLI/CLI.hpp>

#include "analysis/view_names.h"
#include "base/mpirun.h"
#include "cli/authoring_commands.h"
#include "cli/bench_command.h"
#include "cli/compile_command.h"
#include "cli/course_options.h"
#include "cli/export_commands.h"

namespace ww {

template <class Names>
CLI::Validator one_of(const Names& names) {
    return CLI::IsMember(std::vector<std::string>(names.begin(), names.end()));
}

/// The mapping goes by its layouts too. Speed is drawn by `bench`.
inline std::vector<std::string> drawn_views() {
    std::vector<std::string> names(kViewNames.begin(), kViewNames.end());
    std::erase(names, "speed");
    names.insert(names.begin() + 1, kLayoutNames.begin() + 1, kLayoutNames.end());
    names.emplace_back(kLanesView);
    return names;
}

inline void add_via(CLI::App& command, std::string& via) {
    command.add_option("--via", via, "Start the worker through this command, such as \"ssh HOST\"")
        ->type_name("COMMAND");
}

inline void add_compiler_options(CLI::App& command, CompileOptions& to) {
    command.add_option("-I", to.include_folders, "Look for headers here too")
        ->type_name("FOLDER")
        ->allow_extra_args(false);
    command.add_option("-D", to.defines, "Define a macro")
        ->type_name("NAME[=VALUE]")
        ->allow_extra_args(false);
}

inline void add_compile_options(CLI::App& compile, CompileArguments& to) {
    compile.add_option("targets", to.targets, "Source files, and lessons' ids")
        ->required()
        ->type_name("FILE|LESSON");
    add_compiler_options(compile, to.options);
    compile.add_flag("--together", to.together, "The files are one program, the first with main");
}

inline void add_language(CLI::App& command, std::string& language) {
    command.add_option("--language", language, "Of the words in the file; default: the locale's")
        ->check(CLI::IsMember({"en", "zh"}));
}

inline void add_look_options(CLI::App& command, PictureLook& to) {
    command.add_option("--size", to.size, "In pixels; default 1600x900, or 1280x720 for a GIF")
        ->type_name("WIDTHxHEIGHT");
    command
        .add_option("--theme", to.theme,
                    "The picture's colours: dark (default), light, or another of the window's")
        ->type_name("NAME");
    add_language(command, to.language);
}

inline void add_handout_options(CLI::App& handout, HandoutArguments& to) {
    handout.add_option("lesson", to.lesson, "A lesson's id")->required()->type_name("LESSON");
    handout.add_option("-o,--output", to.output, "Default: named after the lesson, here")
        ->type_name("FILE");
    add_language(handout, to.language);
    handout.add_flag("--answers", to.answers, "Add the answers, on pages of their own");
    handout.add_flag("--json", to.json, "Print JSON");
}

inline void add_run_options(CLI::App& run, RunArguments& to) {
    const auto repeatable = [&](const char* name, auto& values, const char* shape,
                                const char* help) {
        run.add_option(name, values, help)->type_name(shape)->allow_extra_args(false);
    };
    run.add_option("target", to.target, "A lesson's id, a source file or a recording")
        ->required()
        ->type_name("LESSON|FILE");
    run.add_option("sources", to.more_sources, "The other source files of a whole program")
        ->type_name("FILE");
    run.add_option("--device", to.options.device, "One of `warpwalk devices`")->type_name("ID");
    repeatable("--set", to.settings, "NAME=VALUE", "A lesson's parameter");
    run.add_option("--step", to.step, "Run a lesson as one of its steps does")->type_name("ID");
    run.add_option("--grid", to.launch.grid, "Blocks, for a kernel without a main")
        ->type_name("X[,Y[,Z]]");
    run.add_option("--block", to.launch.block, "Threads a block")->type_name("X[,Y[,Z]]");
    repeatable("--arg", to.arguments, "NAME=SPEC",
               "A number, local[BYTES], TYPE[N]:FILL or TYPE[ROWSxCOLS]:FILL");
    run.add_option("--kernel", to.launch.kernel, "Which kernel of the file")->type_name("NAME");
    add_compiler_options(run, to.compile);
    add_via(run, to.via);
    run.add_option("--save", to.save, "Keep the recording")->type_name("FILE");
    run.add_option("--folder", to.folder, "Where a whole program runs; default: here")
        ->type_name("FOLDER");
    run.add_option("--input", to.input, "A whole program's standard input")->type_name("FILE");
    run.footer("What follows -- goes to a whole program as its arguments.");
    run.add_option("--png", to.png, "Draw a view to a file; needs no display")->type_name("FILE");
    run.add_option("--gif", to.gif, "Draw a view's playback to a file")->type_name("FILE");
    run.add_option("--step-by", to.look.step_by, "What a frame of the playback is")
        ->check(one_of(kGrainNames));
    add_look_options(run, to.look);
    run.add_option("--view", to.look.view, "The view to draw")->check(one_of(drawn_views()));
    run.add_option("--colour,--color", to.look.colour, "What colours mean in the picture")
        ->check(one_of(kColourNames));
    run.add_option("--timeout", to.options.timeout_seconds, "For the run itself; default 30")
        ->type_name("SECONDS")
        ->check(CLI::PositiveNumber);
    run.add_option("--seed", to.options.seed, "Run blocks and warps in another legal order")
        ->type_name("N");
    run.add_option("--subgroup-size", to.options.warp_size,
                   "The width of subgroup to ask a Vulkan driver for")
        ->type_name("N")
        ->check(CLI::IsMember({1, 2, 4, 8, 16, 32, 64}));
    run.add_option("--ranks", to.options.ranks, "Of an MPI program; default 4")
        ->type_name("N")
        ->check(CLI::Range(1U, kMaxRanks));
    run.add_option("--hostfile", to.host_file, "Spread an MPI program's ranks over these hosts")
        ->type_name("FILE");
    run.add_flag("--timed", to.options.timed,
                 "Run a C or C++ program again, optimised and untraced");
    run.add_flag("--writers", to.writers, "Add each buffer's writers to the JSON");
    run.add_flag("--json", to.json, "Print the report as JSON");
}

inline void add_bench_options(CLI::App& bench, BenchArguments& to) {
    const auto repeatable = [&](const char* name, auto& values, const char* shape,
                                const char* help) {
        bench.add_option(name, values, help)->type_name(shape)->allow_extra_args(false);
    };
    RunArguments& run = to.run;
    bench.add_option("target", run.target, "A lesson's id or a source file")
        ->required()
        ->type_name("LESSON|FILE");
    bench.add_option("sources", run.more_sources, "The other source files of a C or C++ program")
        ->type_name("FILE");
    repeatable("--device", to.devices, "ID", "A device, or an API such as opencl; default: all");
    bench.add_option("--only", to.only, "One of a lesson's experiments")->type_name("ID");
    repeatable("--set", run.settings, "NAME=VALUE", "A lesson's parameter");
    bench.add_option("--step", run.step, "Time a lesson's step as it is drawn")->type_name("ID");
    bench
        .add_option("--over", to.over,
                    "Put each value for {{NAME}} in the launch; the first is traced")
        ->type_name("NAME=VALUE,...");
    bench.add_option("--grid", run.launch.grid, "As for run")->type_name("X[,Y[,Z]]");
    bench.add_option("--block", run.launch.block, "As for run")->type_name("X[,Y[,Z]]");
    repeatable("--arg", run.arguments, "NAME=SPEC", "As for run");
    bench.add_option("--kernel", run.launch.kernel, "Which kernel of the file")->type_name("NAME");
    add_compiler_options(bench, run.compile);
    add_via(bench, run.via);
    bench.add_option("--timeout", run.options.timeout_seconds, "For each run; default 30")
        ->type_name("SECONDS")
        ->check(CLI::PositiveNumber);
    bench.add_flag("--no-roofline", to.no_roofline, "Do not measure the devices' ceilings");
    bench.add_option("--csv", to.csv, "Write a table; - for standard output")->type_name("FILE");
    bench.add_option("--png", run.png, "Draw the Speed view to a file")->type_name("FILE");
    bench.add_option("--chart", run.look.chart, "The chart to draw")->check(one_of(kChartNames));
    add_look_options(bench, run.look);
    bench.add_flag("--json", run.json, "Print the measurements as JSON");
    bench.footer("What follows -- goes to a C or C++ program as its arguments.");
}

inline void add_new_options(CLI::App& command, NewArguments& to) {
    command.add_option("folder", to.folder, "The course's folder, new or existing")
        ->required()
        ->type_name("DIR");
    command.add_option("--id", to.id, "The lesson's id; default: a free one in the last chapter")
        ->type_name("CHAPTER/LESSON");
    RunArguments& run = to.from;
    CLI::Option* from =
        command.add_option("--from", run.target, "Make it of this kernel or program")
            ->type_name("FILE");
    static const std::map<std::string, Language> kLanguages{
        {"cuda", Language::Cuda}, {"opencl", Language::OpenCl}, {"glsl", Language::Glsl},
        {"hlsl", Language::Hlsl}, {"wgsl", Language::Wgsl},     {"cpp", Language::Cpp}};
    command
        .add_option_function<std::string>(
            "--language", [&to](const std::string& name) { to.language = kLanguages.at(name); },
            "Or of the example in this language; default cuda")
        ->check(CLI::IsMember(kLanguages))
        ->excludes(from);
    const auto as_for_run = [&](const char* name, auto& value, const char* shape) {
        command.add_option(name, value, "As for run")
            ->type_name(shape)
            ->allow_extra_args(false)
            ->needs(from);
    };
    as_for_run("--grid", run.launch.grid, "X[,Y[,Z]]");
    as_for_run("--block", run.launch.block, "X[,Y[,Z]]");
    as_for_run("--arg", run.arguments, "NAME=SPEC");
    as_for_run("--kernel", run.launch.kernel, "NAME");
    as_for_run("-D", run.compile.defines, "NAME[=VALUE]");
    command.footer("What follows -- goes to a whole program as its arguments.");
}

inline void add_lint_options(CLI::App& command, LintArguments& to) {
    command
        .add_option("folder", to.folder,
                    "A course, or one of its chapters or lessons; default: here")
        ->type_name("DIR");
    command.add_flag("--quick", to.quick, "Only read the files, and run nothing");
    command.add_flag("--strict", to.strict, "Fail for warnings too");
}

/// To the program and to each of its commands, so that they may stand on either side of one.
inline void add_course_options(CLI::App& command, CourseOptions& to) {
    command.add_option("--course", to.folder, "An own course, in place of the shipped one")
        ->type_name("DIR");
    command.add_flag("--trust", to.trust, "Let that course run native code, from now on");
    for (CLI::App* inner : command.get_subcommands({})) add_course_options(*inner, to);
}

}  // namespace ww
