#include "cli/window_command.h"

#include <unistd.h>

#include <cstring>

#include "course/catalogue.h"

namespace ww {
namespace {

bool has_display() {
    const auto is_set = [](const char* value) { return value != nullptr && *value != '\0'; };
    return is_set(std::getenv("DISPLAY")) || is_set(std::getenv("WAYLAND_DISPLAY"));
}

}  // namespace

ExitStatus open_window(std::string target, bool json, const std::optional<std::string>& monitor) {
    const Catalogue catalogue = load_catalogue();
    std::error_code error;
    if (!target.empty() && catalogue.find(target) == nullptr &&
        !fs::is_regular_file(target, error)) {
        return usage_error(fmt::format("There is no command, file or lesson named {}. See "
                                       "`warpwalk --help` and `warpwalk list`.{}",
                                       target, problems_note(catalogue)),
                           json);
    }
    if (monitor && (json || !has_display()))
        return usage_error("--present opens the window, so it needs a display and prints no JSON.",
                           json);
    if (has_display() && !json) {
        const fs::path window = sibling_program("warpwalk-window");
        ::execl(window.c_str(), window.c_str(), target.c_str(), monitor ? "--present" : nullptr,
                monitor ? monitor->c_str() : nullptr, nullptr);
        throw std::runtime_error(
            fmt::format("Cannot start {}: {}.", window.string(), std::strerror(errno)));
    }
    if (target.empty() && catalogue.chapters.empty())
        throw std::runtime_error(catalogue.problems.at(0));
    if (target.empty()) target = catalogue.lessons()[0]->id;
    if (json) return run_command({.target = target, .json = true});
    fmt::print("There is no display to open the window on, so here is {} in the terminal.\n\n",
               target);
    const fs::path picture = fs::path(target).filename().replace_extension(".png");
    return run_command({.target = target, .png = cache_folder() / "pictures" / picture});
}

}  // namespace ww
