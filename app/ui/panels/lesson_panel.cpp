#include "ui/panels/lesson_panel.h"

#include "ui/model/comparison.h"
#include "ui/panels/exercise_card.h"
#include "ui/panels/outcome.h"
#include "ui/text/wrapped_text.h"
#include "ui/views/captions.h"

namespace ww {
namespace {

constexpr float kMargin = 32;

void draw_sliders(Ui& ui, Column& column, Desk& desk) {
    LessonVisit& visit = *desk.visit();
    float label_width = 0;
    const auto label_of = [&](const std::string& name) {
        return visit.lesson().label(visit.lesson().parameter(name)->label,
                                    ui.translation.language());
    };
    for (const std::string& name : visit.step().sliders)
        label_width = std::max(label_width, ui.width(Face::Mono, label_of(name)));
    for (const std::string& name : visit.step().sliders) {
        const LessonParameter& parameter = *visit.lesson().parameter(name);
        Rect row = column.next(38);
        ui.label(Face::Mono, row.cut_left(std::min(label_width, column.w * 0.45F), 10),
                 ui.theme.muted, label_of(name));
        const Rect value = row.cut_right(
            ui.width(Face::Mono,
                     std::to_string(std::max<i64>(parameter.at(parameter.positions() - 1), 1000))) +
                4,
            4);
        i64 position = parameter.position_of(visit.settings[name]);
        if (slider(ui, "slider/" + name, row.with_height(30), position, parameter.positions() - 1,
                   !visit.asking()))
            desk.set_parameter(name, parameter.at(position));
        ui.label(Face::Mono, value, ui.theme.text, std::to_string(visit.settings[name]),
                 Align::Right);
    }
    if (!visit.step().sliders.empty()) column.y += 12;
}

void draw_marking(Ui& ui, Column& column, Desk& desk) {
    const LessonVisit::Answer& answer = *desk.visit()->answer;
    const bool by_click = !desk.visit()->step().prediction->click.empty();
    std::string text;
    if (answer.correct())
        text = ui.tr("Right: that is what the run did.");
    else if (answer.given)
        text = by_click ? ui.tr("Not quite. You picked {}.", cell_name(ui, desk, *answer.given))
                        : ui.tr("Not quite.");
    if (!answer.correct() && by_click && !answer.right.empty())
        text += (text.empty() ? "" : "\n") +
                (answer.right.size() == 1
                     ? ui.tr("In the run it is {}.", cell_name(ui, desk, answer.right[0]))
                     : ui.tr("One right answer is {}.", cell_name(ui, desk, answer.right[0])));
    if (!text.empty())
        paragraph(ui, column, Face::Strong, answer.correct() ? ui.theme.good : ui.theme.warning,
                  text);
}

}  // namespace

void LessonPanel::draw_choices(Ui& ui, Column& column, Desk& desk, const StepText& text,
                               const Navigation& go) {
    LessonVisit& visit = *desk.visit();
    for (u64 i = 0; i < text.choices.size(); ++i) {
        const std::vector<TextBlock> blocks = parse_markdown(text.choices[i]);
        const Spans spans = blocks.empty() ? Spans{} : blocks[0].spans;
        const WrappedText wrapped(ui, spans, Face::Label, column.w - 50);
        const Rect row = column.next(wrapped.height() + 12, 6);
        const Press press = visit.asking() && visit.can_mark()
                                ? ui.press(fmt::format("choice/{}", i), row)
                                : Press{};
        const bool right = visit.answer && std::ranges::count(visit.answer->right, i) > 0,
                   given = visit.answer && visit.answer->given == i;
        const Colour marked = right ? ui.theme.good : ui.theme.warning,
                     resting = press.hovered ? ui.theme.accent : ui.theme.border;
        ui.fill(row, ui.theme.panel, 8);
        ui.outline(row, right || given ? marked : resting, 8);
        const Point dot{row.x + 20, row.y + 19};
        if (right || given)
            draw_icon(ui, right ? Icon::Tick : Icon::Close, dot, marked);
        else
            ui.ring(dot, 6.5F, press.hovered ? ui.theme.accent : ui.theme.faint, 1.5F);
        if (visit.asking() && visit.guess == i) ui.disc(dot, 6.5F, ui.theme.accent);
        wrapped.draw(ui, {row.x + 40, row.y + 6}, ui.theme.text);
        if (press.hovered) ui.pointer = Pointer::Hand;
        if (press.clicked) visit.mark(i, desk.exhibit()).map_error(go.tell);
    }
    column.y += text.choices.empty() ? 0 : 6;
}

Rect LessonPanel::draw_hint(Ui& ui, Column& column, LessonVisit& visit, const StepText& text) {
    if (visit.hint_shown) {
        ui.label(Face::Caps, column.next(20, 2), ui.theme.muted, ui.tr("HINT"));
        prose_.draw(ui, column, text.hint, visit.lesson().folder, Face::Label);
    }
    const bool has_button = !visit.hint_shown && !text.hint.empty();
    Rect row = has_button || visit.asking() ? column.next(36, 10) : Rect{};
    if (has_button) visit.hint_shown = button_left(ui, "hint", row, 36, ui.tr("Show a hint"));
    return row;
}

void LessonPanel::draw_question(Ui& ui, Column& column, Desk& desk, const StepText& text,
                                const Navigation& go) {
    LessonVisit& visit = *desk.visit();
    draw_in_card(ui, column, ui.tr("PREDICT"), ui.theme.accent, [&](Column& inner) {
        prose_.draw(ui, inner, text.question, visit.lesson().folder, Face::Label);
        draw_choices(ui, inner, desk, text, go);
        if (visit.asking()) {
            Rect row = draw_hint(ui, inner, visit, text);
            if (button_left(ui, "reveal", row, 36, ui.tr("Just show me"), Tone::Quiet) &&
                desk.has_result() && desk.comparison()->at_rest())
                visit.mark(std::nullopt, desk.exhibit()).map_error(go.tell);
            return;
        }
        draw_marking(ui, inner, desk);
        prose_.draw(ui, inner, text.explanation, visit.lesson().folder, Face::Label);
        Rect row = inner.next(32, 8);
        if (button_left(ui, "again", row, 32,
                        desk.source().edited() ? ui.tr("Reset the code and ask again")
                                               : ui.tr("Ask again")))
            desk.ask_again();
    });
}

void LessonPanel::draw_repair(Ui& ui, Column& column, Desk& desk, const StepText& text) {
    LessonVisit& visit = *desk.visit();
    const bool done = visit.goal_met() && !desk.failed();
    draw_in_card(
        ui, column, done ? ui.tr("SOLVED") : ui.tr("YOUR TURN"),
        done ? ui.theme.good : ui.theme.accent, [&](Column& inner) {
            if (done) {
                paragraph(ui, inner, Face::Label, ui.theme.text,
                          ui.tr("The result is correct, and the run has no findings."));
                return prose_.draw(ui, inner, text.explanation, visit.lesson().folder, Face::Label);
            }
            const bool clean = desk.has_result() && desk.latest().status == Status::Ok &&
                               !desk.latest().wrong_result() && desk.latest().exit_code == 0;
            paragraph(ui, inner, Face::Label, ui.theme.text,
                      clean ? ui.tr("The result is correct, but the goal is not met yet. "
                                    "Edit the code: it runs as you type.")
                            : ui.tr("Edit the code: it runs as you type."),
                      10);
            draw_hint(ui, inner, visit, text);
        });
}

void LessonPanel::draw(Ui& ui, Rect area, Desk& desk, const Navigation& go, Panel& maximised) {
    LessonVisit& visit = *desk.visit();
    const StepText text = visit.text(ui.translation.language(), desk.exhibit());
    const size_t steps = visit.lesson().steps.size();
    const float margin = std::max(area.w < 420 ? 22 : kMargin, (area.w - 900) / 2);
    ui.fill(area, ui.theme.panel);

    Rect foot = area.cut_bottom(78).inset(margin, 0).with_height(40);
    if (button(ui, "back", foot.cut_left(120), ui.tr("Back"))) go.turn_page(-1);
    const std::string next = visit.index() + 1 < steps    ? ui.tr("Next")
                             : go.is_last(visit.lesson()) ? ui.tr("All lessons")
                                                          : ui.tr("Next lesson");
    if (button(ui, "next", foot.cut_right(std::max(button_width(ui, next), 120.0F)), next,
               Tone::Chosen))
        go.turn_page(1);
    area.cut_top(18);
    Rect head = area.cut_top(32).inset(margin, 0);
    head.w += 10;
    maximise_button(ui, head, Panel::Text, maximised);
    ui.label(Face::Caps, head, ui.theme.muted, ui.tr("STEP {} OF {}", visit.index() + 1, steps));

    const ExerciseMarker& marker = desk.comparison()->marker();
    const auto before = std::exchange(
        shown_, {desk.opening(),
                 visit.answer || (visit.is_repair() && visit.goal_met() && desk.source().edited()),
                 marker.hints_shown + (visit.hint_shown || marker.solution_shown ? 1 : 0)});
    if (std::get<0>(before) != desk.opening()) scroller_.to_top();
    scroller_.draw(ui, "text", area, margin, [&](Column& column) {
        const float top = column.y;
        for (const TextBlock& title : parse_markdown("# " + text.title)) {
            const WrappedText wrapped(ui, title.spans, Face::Title, column.w);
            wrapped.draw(ui, column.next(wrapped.height(), 12).corner(), ui.theme.text);
        }
        prose_.mark_terms(ui, visit.lesson().id);
        prose_.draw(ui, column, text.body, visit.lesson().folder);
        column.y += 6;
        draw_sliders(ui, column, desk);
        float card_top = column.y;
        if (visit.step().prediction)
            draw_question(ui, column, desk, text, go);
        else if (visit.is_repair())
            draw_repair(ui, column, desk, text);
        else if (visit.step().exercise)
            card_top = draw_exercise(ui, column, prose_, desk, go);
        column.y += 4;
        if (before != shown_ && std::get<0>(before) == desk.opening())
            scroller_.reveal(card_top - top, column.y - top);
    });
    if (const std::string link = prose_.take_link(); !link.empty()) go.follow_link(link);
}

}  // namespace ww
