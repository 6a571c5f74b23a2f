#include "ui/panels/inspector.h"

#include "base/text.h"
#include "ui/model/shown_buffers.h"
#include "ui/panels/outcome.h"
#include "ui/text/wrapped_text.h"
#include "ui/views/captions.h"
#include "ui/views/mapping_view.h"

namespace ww {
namespace {

size_t problems_of(const Report& report) {
    return report.findings.size() +
           static_cast<size_t>(
               std::ranges::count(report.diagnostics, false, &Diagnostic::warning)) +
           (report.wrong_result() ? 1 : 0);
}

/// Brings a thread and an element into the picture.
void show_in_views(Exhibit& exhibit, u32 launch, Pick pick) {
    exhibit.choose_launch(launch);
    if (exhibit.launch() == nullptr || (pick.thread == kNone && pick.buffer == kNone)) return;
    exhibit.seek({});
    exhibit.pick(pick);
    if (pick.buffer == kNone) {
        exhibit.options.view = View::Warps;
        return;
    }
    exhibit.options.view = View::Mapping;
    const std::vector<BufferId> shown = shown_buffers(exhibit);
    if (std::ranges::count(shown, pick.buffer) > 0) return;
    exhibit.options.buffers = {exhibit.report().buffers[pick.buffer].name};
    for (const BufferId buffer : shown)
        exhibit.options.buffers.push_back(exhibit.report().buffers[buffer].name);
}

}  // namespace

void Inspector::turn_to_news(Desk& desk, size_t problems) {
    const Exhibit& exhibit = desk.exhibit();
    const bool picked = std::exchange(picks_, exhibit.picks()) != exhibit.picks();
    if (const std::pair now(desk.results(), exhibit.options.concealed);
        std::exchange(seen_, now) != now) {
        chosen_ = kNone;
        if (problems > 0)
            page_ = Page::Findings;
        else if (page_ == Page::Findings)
            page_ = Page::Details;
    } else if (picked && !exhibit.picked().empty()) {
        page_ = Page::Details;
        chosen_ = kNone;
    }
}

u32 Inspector::draw_findings(Ui& ui, Rect area, Desk& desk) {
    const Report& report = desk.latest();
    u32 line = 0;
    size_t number = 0;
    findings_.draw(ui, "findings", area, 8, [&](Column& column) {
        column.y += 6;
        const auto entry = [&](const std::string& title, Colour colour,
                               std::span<const Place> places, u64 count,
                               const std::string& message) {
            const Spans spans{{ui.translation.message(valid_utf8(message.substr(0, 2000)))}};
            const WrappedText text(ui, spans, Face::Small, column.w - 24);
            const Rect card = column.next(text.height() + 38, 2);
            const Press press = ui.press(fmt::format("finding/{}", number), card);
            if (press.hovered || chosen_ == number)
                ui.fill(card, chosen_ == number ? faded(ui.theme.chosen, 0.7F) : ui.theme.card, 7);
            Rect head{card.x + 12, card.y + 6, card.w - 24, 24};
            label_left(ui, head, Face::Strong, colour, title);
            ui.label(Face::Small, head, ui.theme.muted,
                     dotted({places_text(ui, report, places),
                             count > 1 ? ui.tr("{} times", grouped(count)) : ""}));
            text.draw(ui, {card.x + 12, card.y + 31}, ui.theme.text);
            if (press.hovered) ui.pointer = Pointer::Hand;
            if (press.clicked) chosen_ = number;
            if (press.clicked && !places.empty() && places[0].file == 0) line = places[0].line;
            ++number;
            return press.clicked && !desk.failed();
        };
        for (const Finding& finding : report.findings) {
            if (entry(finding_title(ui, finding.kind), ui.theme.error, finding.places,
                      finding.count, finding.message) &&
                finding.launch != kNone)
                show_in_views(desk.exhibit(), finding.launch,
                              {finding.threads.empty() ? kNone : finding.threads[0], finding.buffer,
                               finding.element});
        }
        for (const Diagnostic& each :
             std::span(report.diagnostics)
                 .first(std::min<size_t>(report.diagnostics.size(), 100))) {
            const std::string title = status_title(
                ui, report.status == Status::Findings ? Status::Timeout : report.status);
            entry(each.warning ? ui.tr("Warning") : title,
                  each.warning ? ui.theme.warning : ui.theme.error, {&each.place, 1}, 1,
                  each.message);
        }
        if (report.wrong_result() &&
            entry(ui.tr("Wrong result"), ui.theme.error, {}, 1, report.verdict->message))
            show_in_views(desk.exhibit(), 0,
                          {.buffer = report.verdict->buffer,
                           .element = static_cast<i64>(report.verdict->element)});
        for (const std::string& notice : report.notices)
            entry(ui.tr("Note"), ui.theme.muted, {}, 1, notice);
        column.y += 4;
    });
    picks_ = desk.exhibit().picks();
    return line;
}

u32 Inspector::draw(Ui& ui, Rect area, Desk& desk, Panel& maximised) {
    draw_card(ui, area, ui.theme.panel);
    area.cut_bottom(6);
    Rect head = area.cut_top(42);
    draw_rule(ui, head);
    head = {head.x + 20, head.y, head.w - 26, head.h};
    maximise_button(ui, head, Panel::Inspector, maximised);

    Exhibit& exhibit = desk.exhibit();
    const Report& report = desk.latest();
    const bool told = desk.has_result() && !exhibit.options.concealed && !desk.is_blank();
    const size_t problems = told ? problems_of(report) : 0;
    turn_to_news(desk, problems);
    std::vector<Option> pages{{"page/details", ui.tr("Inspector")}};
    std::vector<Page> which{Page::Details};
    if (told && (problems > 0 || !report.notices.empty() || !report.diagnostics.empty())) {
        pages.push_back({"page/findings", problems > 0 ? ui.tr("Findings") : ui.tr("Notes")});
        which.push_back(Page::Findings);
    }
    if (told && !(report.output + report.error_output).empty()) {
        pages.push_back({"page/output", ui.tr("Output")});
        which.push_back(Page::Output);
    }
    // Pointing at a cell shows it for as long as the mouse is there.
    const bool pointing = exhibit.pointed() != exhibit.picked() && exhibit.pointed().line == 0;
    const size_t shown =
        pointing
            ? 0
            : static_cast<size_t>(std::ranges::find(which, page_) - which.begin()) % which.size();
    if (pages.size() > 1) {
        if (const auto clicked = tabs(ui, head, Face::Label, pages, shown)) page_ = which[*clicked];
    }
    if (which[shown] == Page::Findings) return draw_findings(ui, area, desk);
    if (which[shown] == Page::Output) {
        output_.draw(ui, "output", area.inset(12, 4), report, desk.results());
        return 0;
    }
    if (pages.size() > 1) head = area.cut_top(36).inset(20, 0);
    details_.draw(ui, head, area, desk);
    return 0;
}

}  // namespace ww
