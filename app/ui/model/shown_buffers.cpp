#include "ui/model/shown_buffers.h"

namespace ww {
namespace {

constexpr size_t kMostShown = 6, kShownAtFirst = 3;

}  // namespace

std::vector<BufferId> shown_buffers(Exhibit& exhibit) {
    const Report& report = exhibit.report();
    std::vector<BufferId> named, written, others;
    for (const std::string& name : exhibit.options.buffers) {
        for (const ElementMap* map : exhibit.scene().maps()) {
            if (report.buffers[map->buffer].name == name && named.size() < kMostShown &&
                std::ranges::count(named, map->buffer) == 0)
                named.push_back(map->buffer);
        }
    }
    if (!named.empty()) return named;
    for (const ElementMap* map : exhibit.scene().maps()) {
        const ElementMap* at_end = exhibit.launch()->map_of(map->buffer);
        const bool is_output = at_end == nullptr || at_end->written > 0 ||
                               std::ranges::any_of(at_end->strays, [](const Stray& stray) {
                                   return stray.is_write != 0;
                               });
        (is_output ? written : others).push_back(map->buffer);
    }
    std::vector<BufferId>& chosen = written.empty() ? others : written;
    chosen.resize(std::min(chosen.size(), kShownAtFirst));
    return chosen;
}

}  // namespace ww
