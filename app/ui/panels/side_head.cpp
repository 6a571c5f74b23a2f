#include "ui/panels/side_head.h"

#include "ui/panels/device_chip.h"
#include "ui/views/captions.h"
#include "ui/views/lesson_labels.h"

namespace ww {
namespace {

/// The parameters in which a step's two runs differ, with one side's values.
std::string differing_settings(const Ui& ui, const LessonVisit& visit, bool is_own) {
    std::string text;
    for (const auto& [name, value] : visit.step().compare->settings)
        text += fmt::format("{}{} = {}", text.empty() ? "" : ", ",
                            label_in(ui, &visit.lesson(), visit.lesson().parameter(name)->label),
                            is_own ? visit.settings.at(name) : value);
    return text;
}

}  // namespace

std::string side_name(const Ui& ui, Desk& own, Desk& shown) {
    const bool is_own = &shown == &own;
    if (own.comparison()->pinned()) return is_own ? ui.tr("Now") : ui.tr("Pinned");
    if (own.comparison()->of_exercise()) {
        const std::string test = settings_text(
            own.visit()->step().exercise->tests[own.comparison()->marker().test()].settings);
        return is_own ? ui.tr("Yours") : dotted({ui.tr("Target"), test});
    }
    const LessonVisit& visit = *own.visit();
    const Setup &mine = visit.setup(), &theirs = visit.other_setup();
    if (const auto variant = is_own ? visit.variants.own : visit.variants.other;
        variant && visit.variants.own != visit.variants.other)
        return label_in(ui, &visit.lesson(), visit.lesson().variants[*variant].label);
    if (own.language() != own.comparison()->other()->language())
        return std::string(name_of(shown.language()));
    if (mine.kernel != theirs.kernel) return (is_own ? mine : theirs).kernel.filename();
    if (!visit.step().compare->settings.empty()) return differing_settings(ui, visit, is_own);
    if (mine.subgroup_size != theirs.subgroup_size && shown.exhibit().launch() != nullptr)
        return ui.tr("warp of {}", shown.exhibit().geometry().warp_size);
    if (mine.device != theirs.device) return shown.device().id;
    return is_own ? ui.tr("Now") : ui.tr("Before");
}

void SideHead::draw_choice(Ui& ui, Rect& row, Desk& own, bool is_own, const Navigation& go) {
    constexpr float kItem = 34;
    LessonVisit::Variants variants = own.visit()->variants;
    std::optional<size_t>& chosen = is_own ? variants.own : variants.other;
    const std::vector<Variant>& all = own.visit()->lesson().variants;
    float width = 0;
    for (const Variant& variant : all)
        width = std::max(width,
                         ui.width(Face::Strong, label_in(ui, lesson_of(own), variant.label)) + 56);
    const Rect box = row.cut_left(width, 12).with_height(30);
    const bool clicked = button(ui, "variant", box, "", Tone::Chosen);
    ui.label(Face::Strong, box.inset(12, 0), ui.theme.text,
             label_in(ui, lesson_of(own), all.at(chosen.value_or(0)).label));
    draw_icon(ui, Icon::Down, {box.right() - 18, box.centre().y}, ui.theme.text);
    if (!choosing_) {
        choosing_ = clicked;
        return;
    }
    const Rect card{box.x, box.bottom() + 6, width + 30,
                    kItem * static_cast<float>(all.size()) + 12};
    bool changed = false;
    const bool stays = ui.popup(card, [&] {
        Rect list = card.inset(6);
        for (size_t i = 0; i < all.size(); ++i) {
            Rect item = list.cut_top(kItem);
            const Press press = ui.press("variant/" + all[i].id, item);
            if (press.hovered) ui.fill(item, ui.theme.card, 6);
            if (const Rect tick = item.cut_left(34); i == chosen)
                draw_icon(ui, Icon::Tick, tick.centre(), ui.theme.accent);
            ui.label(Face::Label, item, ui.theme.text, label_in(ui, lesson_of(own), all[i].label));
            if (press.clicked) chosen = i;
            changed = changed || press.clicked;
        }
    });
    choosing_ = stays && !changed;
    if (changed) go.choose_variants(variants);
}

void SideHead::draw(Ui& ui, Rect row, Desk& own, Desk& shown, const Navigation& go) {
    const bool is_own = &shown == &own;
    ui.fill(row, ui.theme.panel, 8);
    row = row.inset(3, 0);
    if (!own.comparison()->pinned() && own.visit()->step().choose) {
        draw_choice(ui, row, own, is_own, go);
    } else {
        row.cut_left(9);
        label_left(ui, row, Face::Strong, is_own ? ui.theme.accent : ui.theme.text,
                   side_name(ui, own, shown));
    }
    Exhibit& exhibit = shown.exhibit();
    // The tabs' own stepper moves the right side.
    if (u64 index = exhibit.launch_index();
        !is_own && exhibit.report().launches.size() > 1 && !exhibit.on_cpu() &&
        stepper(ui, "launch", row,
                ui.tr("Launch {} of {}", index + 1, exhibit.report().launches.size()), index,
                exhibit.report().launches.size()))
        exhibit.choose_launch(index);
    if (exhibit.launch() != nullptr)
        ui.label(Face::Small, row, ui.theme.muted, device_summary(ui, shown, true));
}

void draw_comparing_controls(Ui& ui, Rect& row, Desk& own) {
    Comparison& comparison = *own.comparison();
    const bool pinned = comparison.pinned();
    const std::string text = pinned ? ui.tr("Unpin") : ui.tr("Pin");
    const Rect pin = row.cut_right(std::max(button_width(ui, text), 70.0F), 8);
    if (ui.hovering(pin))
        ui.tooltip(pinned ? ui.tr("Put the pinned run away")
                          : ui.tr("Keep this run on the left, to compare it with the next"));
    if (button(ui, "pin", pin, text,
               pinned || Comparison::can_pin(own) ? Tone::Plain : Tone::Disabled)) {
        pinned ? comparison.unpin() : comparison.pin(own);
        ui.draw_again();
    }
    if (!comparison.has_other_code()) return;
    const bool found = !own.latest().findings.empty() && !own.exhibit().options.concealed;
    const std::array<Option, 2> options{
        {{"below/code", ui.tr("Code")},
         {"below/inspector", found ? ui.tr("Findings") : ui.tr("Inspector")}}};
    if (const auto clicked = segments(ui, row.cut_right(options_width(ui, options), 8), options,
                                      comparison.inspectors ? 1 : 0))
        comparison.inspectors = *clicked == 1;
}

}  // namespace ww
