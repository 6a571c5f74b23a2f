#include "ui/panels/workbench.h"

#include "ui/panels/consent_card.h"
#include "ui/panels/outcome.h"
#include "ui/views/captions.h"
#include "ui/views/lesson_labels.h"

namespace ww {
namespace {

constexpr float kGap = 16;

/// A divider's place, as a share of the room. It is stored only once it has been moved.
class Share {
public:
    Share(Profile& profile, const char* name, double usual)
        : profile_(profile), name_(name), usual_(usual) {}

    float of(float room, float least, float least_left) const {
        const double share = profile_.panels.contains(name_) ? profile_.panels.at(name_) : usual_;
        return std::max(std::min(static_cast<float>(share) * room, room - least_left), least);
    }
    void set(float length, float room) {
        profile_.panels[name_] = std::clamp(length / room, 0.0F, 1.0F);
    }

private:
    Profile& profile_;
    const char* name_;
    double usual_;
};

/// While a question is open, a click on the right kind of cell answers it.
void take_click(Desk& desk, const Pick& pick, const Navigation& go) {
    LessonVisit* visit = desk.visit();
    Exhibit& exhibit = desk.exhibit();
    if (visit != nullptr && visit->asking() && visit->can_mark() &&
        !visit->step().prediction->click.empty()) {
        const u64 cell = pick.buffer == kNone ? pick.thread : static_cast<u64>(pick.element);
        if (!pick.empty() && visit->cell_pick(exhibit, cell) == pick)
            visit->mark(cell, exhibit).map_error(go.tell);
        return;
    }
    exhibit.pick(pick);
}

}  // namespace

void Workbench::draw_text(Ui& ui, Rect area, Desk& desk, const Navigation& go) {
    ui.region("text", area);
    if (desk.visit() != nullptr)
        lesson_.draw(ui, area, desk, go, maximised_);
    else
        file_.draw(ui, area, desk, go, maximised_);
}

void Workbench::each_side(Ui& ui, Rect area, Desk& desk, const DrawSide& draw) {
    if (Desk* other = desk.comparison()->other()) {
        const Meanwhile scope(ui.scope, "other/");
        const Meanwhile words(ui.words, other->language());
        const bool hidden = !desk.comparison()->pinned() && desk.visit()->step().compare &&
                            desk.visit()->step().compare->hidden;
        other->exhibit().options.concealed = hidden && desk.exhibit().options.concealed;
        ExhibitLink::share_options(desk.exhibit(), other->exhibit());
        draw(area.cut_left((area.w - kGap) / 2, kGap), *other, other_);
        ExhibitLink::share_options(other->exhibit(), desk.exhibit());
    }
    draw(area, desk, own_);
}

void Workbench::each_with_code(Ui& ui, Rect area, Desk& desk, const DrawSide& draw) {
    if (desk.comparison()->has_other_code())
        each_side(ui, area, desk, draw);
    else
        draw(area, desk, own_);
}

void Workbench::draw_stage(Ui& ui, Rect area, Desk& desk, const Navigation& go,
                           bool with_playback_bar) {
    ui.region("stage", area);
    Rect head = area.cut_top(arranger ? 44 : 62, 4).inset(2, 0);
    maximise_button(ui, head, Panel::Stage, maximised_);
    Stage::draw_head(ui, head, desk.exhibit());
    if (desk.exhibit().options.view == View::Speed && !awaits_consent(desk))
        return speed_.draw(ui, area.inset(6, 0), desk, go);
    Rect bar{area.x, -100, area.w, 44};  // out of sight
    if (with_playback_bar) bar = arranger ? area.cut_bottom(38, 4) : area.cut_bottom(44, 8);
    draw_comparing_controls(ui, bar, desk);
    transport_.draw(ui, bar, desk);
    const bool comparing = desk.comparison()->other() != nullptr;
    each_side(ui, area, desk, [&](Rect place, Desk& shown, Side& side) {
        if (std::exchange(side.opening, shown.opening()) != shown.opening())
            side.stage.mapping().reset();
        if (comparing) side.head.draw(ui, place.cut_top(36, 4), desk, shown, go);
        const Rect picture = place.inset(comparing ? 8 : 6, 0);
        Exhibit& exhibit = shown.exhibit();
        if (!shown.is_blank() && (exhibit.launch() != nullptr || exhibit.report().whole_program)) {
            if (const auto pick = side.stage.draw_view(ui, picture, exhibit, lesson_of(desk)))
                take_click(shown, *pick, go);
        }
        if (Comparison& both = *desk.comparison(); &shown != &desk && both.of_exercise() &&
                                                   both.marker().target() == nullptr &&
                                                   (desk.busy() || !both.at_rest()))
            draw_placeholder(ui, picture, ui.tr("Running the solution…"));
        draw_run_state(ui, picture, shown, desk.census(), go);
    });
}

void Workbench::draw_sources(Ui& ui, Rect area, Desk& desk) {
    ui.region("source", area);
    each_with_code(ui, area, desk, [&](Rect place, Desk& shown, Side& side) {
        side.source.tight = arranger != nullptr;
        side.source.draw(ui, place, shown, maximised_);
    });
}

void Workbench::draw_inspectors(Ui& ui, Rect area, Desk& desk) {
    ui.region("inspector", area);
    each_with_code(ui, area, desk, [&](Rect place, Desk& shown, Side& side) {
        if (const u32 line = side.inspector.draw(ui, place, shown, maximised_))
            side.source.editor().reveal_line(line);
    });
}

void Workbench::draw_all(Ui& ui, Rect area, Desk& desk, Profile& profile, const Navigation& go) {
    if (arranger)
        return arranger(area, {[&](Rect place) { draw_text(ui, place, desk, go); },

                               [&](Rect place) { draw_sources(ui, place, desk); },
                               [&](Rect place) { draw_inspectors(ui, place, desk); },
                               [&](Rect place, bool bar) { draw_stage(ui, place, desk, go, bar); },
                               own_.stage.mapping()});
    Share text(profile, "text", std::max(420 / area.w, 0.24F)),
        below(profile, "below", desk.visit() != nullptr ? 0.335 : 0.4),
        inspector(profile, "inspector", 0.375);
    const Rect whole = area, left = area.cut_left(text.of(area.w, 300, 700));
    if (const auto to = divider(ui, "divider/text", {left.right() - 3, area.y, 12, area.h}))
        text.set(to->x - whole.x, whole.w);
    draw_text(ui, left, desk, go);
    ui.fill({left.right() - 1, left.y, 1, left.h}, ui.theme.border);
    area = {area.x + 28, area.y, area.w - 52, area.h - 22};
    Rect bottom = area.cut_bottom(below.of(whole.h, 110, 320), kGap);
    if (const auto to = divider(ui, "divider/below", {area.x, area.bottom(), area.w, kGap}))
        below.set(bottom.bottom() - to->y - kGap / 2, whole.h);
    draw_stage(ui, area, desk, go);
    if (desk.comparison()->has_other_code())
        return desk.comparison()->inspectors ? draw_inspectors(ui, bottom, desk)
                                             : draw_sources(ui, bottom, desk);
    const Rect right = bottom.cut_right(inspector.of(area.w, 220, 340), kGap);
    if (const auto to =
            divider(ui, "divider/inspector", {bottom.right(), bottom.y, kGap, bottom.h}))
        inspector.set(right.right() - to->x - kGap / 2, area.w);
    draw_sources(ui, bottom, desk);
    draw_inspectors(ui, right, desk);
}

void Workbench::draw(Ui& ui, Rect area, Desk& desk, Profile& profile, const Navigation& go) {
    const Meanwhile words(ui.words, desk.language());
    Comparison& comparison = *desk.comparison();
    if (ui.take_shortcut('f')) {
        own_.source.editor().open_find(ui, desk.source().buffer());
        comparison.inspectors = false;
    }
    switch (maximised_) {
    case Panel::Text: draw_text(ui, area, desk, go); break;
    case Panel::Stage:
        draw_stage(ui, {area.x + 24, area.y, area.w - 48, area.h - kGap}, desk, go);
        break;
    case Panel::Source: draw_sources(ui, area.inset(24, kGap), desk); break;
    case Panel::Inspector: draw_inspectors(ui, area.inset(24, kGap), desk); break;
    case Panel::None: draw_all(ui, area, desk, profile, go);
    }
    if (ui.take_key(Key::Escape)) {
        if (maximised_ != Panel::None)
            maximised_ = Panel::None;
        else if (ui.focus != nullptr)
            ui.focus = nullptr;
        else if (!desk.exhibit().options.concealed)
            desk.exhibit().pick({});
    }
    if (Desk* other = comparison.other()) {
        if (comparison.link().pass_on(desk.exhibit(), other->exhibit())) ui.draw_again();
        if (other->exhibit().end_frame()) ui.draw_again();
    }
    if (desk.exhibit().end_frame()) ui.draw_again();
}

}  // namespace ww
