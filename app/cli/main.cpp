// warpwalk: the commands. It links no graphics and no compiler; it starts the programs that do.
#include <CLI/CLI.hpp>
#include <csignal>

#include "cli/check_options.h"
#include "cli/command_options.h"
#include "cli/listings.h"
#include "cli/self_description.h"
#include "cli/window_command.h"

namespace ww {
namespace {

int run_main(int argc, char** argv) {
    CLI::App app("Warpwalk: a course in parallel programming that draws what your own code does.",
                 "warpwalk");
    app.set_version_flag("--version", "warpwalk " WARPWALK_VERSION);
    std::string target;
    bool json = false;
    app.add_option("target", target, "Open the window on this lesson or file")
        ->type_name("LESSON|FILE");
    std::string monitor;
    bool presents = false;
    CLI::Option* present = app.add_flag("--present", presents,
                                        "Open in full screen for a class, on a disposable copy");
    app.add_option("--monitor", monitor, "Present on this monitor; numbers start at 1")
        ->type_name("N|NAME")
        ->needs(present);
    RunArguments arguments;
    CLI::App& run = *app.add_subcommand(
        "run", "Run without a window; print the map, the totals and the findings");
    add_run_options(run, arguments);
    BenchArguments to_bench;
    CLI::App& bench =
        *app.add_subcommand("bench", "Check a kernel, then time it untouched on every device");
    add_bench_options(bench, to_bench);
    CheckCommands exercises(app);
    HandoutArguments to_handout;
    CLI::App& handout =
        *app.add_subcommand("handout", "Write a lesson as one HTML file, to read or print");
    add_handout_options(handout, to_handout);
    CLI::App& list = *app.add_subcommand("list", "List the lessons");
    CLI::App& devices = *app.add_subcommand("devices", "List the devices that code can run on");
    CLI::App& health = *app.add_subcommand(
        "doctor", "Say what each chapter runs on, or what it lacks and how to install that");
    CompileArguments to_compile;
    CLI::App& compile =
        *app.add_subcommand("compile", "Fill the job cache, for a machine that has no compiler");
    add_compile_options(compile, to_compile);
    NewArguments to_make;
    CLI::App& make =
        *app.add_subcommand("new", "Make a working lesson, in a new or an existing course");
    add_new_options(make, to_make);
    LintArguments to_lint;
    CLI::App& lint = *app.add_subcommand("lint", "Name each mistake in a course, by file and line");
    add_lint_options(lint, to_lint);
    for (CLI::App* command : {&make, &lint}) command->add_flag("--json", json, "Print JSON");
    std::string via;
    add_via(devices, via);
    add_via(health, via);
    for (CLI::App* command : {&app, &list, &devices, &health, &compile})
        command->add_flag("--json", json, "Print JSON");
    app.require_subcommand(0, 1);
    CourseOptions course;
    add_course_options(app, course);
    // For the package and for shells, and so not in the help.
    if (argc == 2 && argv[1] == std::string_view("--manual")) {
        fmt::print("{}", manual_page(app));
        return 0;
    }
    if (argc > 1 && argv[1] == std::string_view("--complete")) {
        std::ignore = apply(course);
        const std::vector<std::string> words(argv + 2, argv + argc);
        for (const std::string& word : completions(app, words)) fmt::print("{}\n", word);
        return 0;
    }
    char** const dashes = std::find(argv, argv + argc, std::string_view("--"));
    const auto takes_arguments = [&](const char* word) {
        return run.check_name(word) || bench.check_name(word) || make.check_name(word);
    };
    if (dashes != argv + argc && std::any_of(argv + 1, dashes, takes_arguments)) {
        arguments.program_arguments.assign(dashes + 1, argv + argc);
        to_bench.run.program_arguments = arguments.program_arguments;
        to_make.from.program_arguments = arguments.program_arguments;
        argc = static_cast<int>(dashes - argv);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0) return app.exit(error);
        const bool wants_json = std::count(argv, argv + argc, std::string_view("--json")) > 0;
        return usage_error(fmt::format("{}. See --help.", error.what()), wants_json);
    }
    // These two name their course themselves, and it may be empty or broken.
    if (make.parsed()) return new_command(to_make, json);
    if (lint.parsed()) return lint_command(to_lint, course, json);
    if (!exercises.course().empty()) course.folder = exercises.course();
    if (const auto chosen = apply(course); !chosen)
        return usage_error(chosen.error(),
                           std::count(argv, argv + argc, std::string_view("--json")) > 0);
    arguments.json = arguments.json || json;
    if (run.parsed()) return run_command(arguments);
    to_bench.run.json = to_bench.run.json || json;
    if (bench.parsed()) return bench_command(to_bench);
    if (const auto status = exercises.run(json)) return *status;
    to_handout.json = to_handout.json || json;
    if (handout.parsed()) return handout_command(to_handout);
    if (list.parsed()) return list_lessons(json);
    to_compile.json = json;
    if (compile.parsed()) return compile_command(to_compile);
    WorkerClient worker(via);
    if (devices.parsed()) return list_devices(worker, json);
    if (health.parsed()) return doctor(worker, json);
    return open_window(target, json, presents ? std::optional(monitor) : std::nullopt);
}

}  // namespace
}  // namespace ww

int main(int argc, char** argv) try {
    std::signal(SIGPIPE, SIG_IGN);
    return ww::run_main(argc, argv);
} catch (const std::exception& error) {
    if (errno != EPIPE) std::fprintf(stderr, "warpwalk: %s\n", error.what());
    return ww::kCouldNotFinish;
}
