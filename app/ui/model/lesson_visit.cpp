#include "ui/model/lesson_visit.h"

#include "analysis/view_names.h"

namespace ww {

LessonVisit::LessonVisit(const Lesson& lesson, size_t step)
    : settings(lesson.settings_of(lesson.steps.at(step))), lesson_(&lesson), index_(step) {
    const LessonStep& own = lesson.steps[step];
    variants = {own.variant, own.compare ? own.compare->variant : std::nullopt};
}

const Setup& LessonVisit::setup_of(std::optional<size_t> variant, const Setup& fixed) const {
    return step().choose && variant ? lesson_->variants.at(*variant).setup : fixed;
}

const std::string& LessonVisit::code_of(std::optional<size_t> variant,
                                        const std::string& usual) const {
    return variant && !lesson_->variants.at(*variant).code.empty()
               ? lesson_->variants.at(*variant).code
               : usual;
}

void LessonVisit::judge(const Report& report) {
    text_language_.clear();
    if (!run_settings_) return;
    goal_met_ = report.status == Status::Ok && !report.wrong_result() && report.exit_code == 0 &&
                (step().goal.empty() ||
                 Facts(*run_settings_, &report, shown_launch_of(step().framing, report), other_)
                         .evaluate(step().goal)
                         .value_or(0) != 0);
}

void LessonVisit::take_other(OtherRun other, const Exhibit& own) {
    other_ = std::move(other);
    judge(own.report());
}

void LessonVisit::frame(ViewOptions& options) const {
    const Framing& framing = step().framing;
    options = {.buffers = framing.buffers,
               .lesson_sets_gpu = framing.view == "schedule",
               .concealed = asking()};
    choose_by_name(options, framing.view);
    choose_by_name(options, framing.layout);
    choose_among(kColourNames, framing.colour, options.colour);
    choose_among(kGrainNames, framing.grain, options.grain);
    // The other views have nothing to show that would not give the answer away.
    if (asking() && framing.view != "warps") options.view = View::Mapping;
}

void LessonVisit::take_run(Exhibit& exhibit, const Settings& used) {
    const Framing& framing = step().framing;
    const Report& report = exhibit.report();
    const bool untouched = !own_picks_ || *own_picks_ == exhibit.picks();
    // Which phases a CPU program has can change with every run.
    if (!run_settings_ || (exhibit.on_cpu() && untouched))
        exhibit.choose_launch(shown_launch_of(framing, report));
    Facts facts(used, &report, shown_launch_of(framing, report));
    const auto number = [&](const std::string& expression) {
        const double value = expression.empty() ? -1 : facts.evaluate(expression).value_or(-1);
        return value >= 0 && value < kNone ? static_cast<u32>(value) : kNone;
    };
    if (run_settings_ != used) {
        exhibit.options.gpu.sms = std::clamp(number(framing.sms), 1U, 144U);
        exhibit.options.gpu.block_cap = framing.resident.empty() ? 0 : number(framing.resident);
    }
    run_settings_ = used;
    judge(report);
    if (!untouched || exhibit.launch() == nullptr) return;

    Pick pick{.thread = number(framing.thread)};
    if (const u32 element = number(framing.element); element != kNone) {
        const auto& maps = exhibit.launch()->maps;
        const auto written =
            std::ranges::find_if(maps, [](const ElementMap& map) { return map.written > 0; });
        if (!framing.buffers.empty())
            pick.buffer = report.buffer_named(framing.buffers[0]);
        else if (written != maps.end())
            pick.buffer = written->buffer;
        pick.element = element;
    }
    exhibit.pick(pick);
    own_picks_ = exhibit.picks();
}

const StepText& LessonVisit::text(const std::string& language, const Exhibit& exhibit) {
    if (std::exchange(text_language_, language) == language) return text_;
    text_ = lesson_->text(language).steps.at(index_);
    Facts facts(run_settings_.value_or(settings), has_run() ? &exhibit.report() : nullptr,
                has_run() ? shown_launch_of(step().framing, exhibit.report()) : 0, other_);
    for (std::string* part :
         {&text_.title, &text_.body, &text_.question, &text_.hint, &text_.explanation})
        *part = facts.fill_what_is_known(*part);
    for (std::string& choice : text_.choices) choice = facts.fill_what_is_known(choice);
    return text_;
}

Pick LessonVisit::cell_pick(const Exhibit& exhibit, u64 cell) const {
    const std::string& where = step().prediction->click;
    if (where == "threads") return {.thread = static_cast<ThreadId>(cell)};
    return {.buffer = exhibit.report().buffer_named(where), .element = static_cast<i64>(cell)};
}

Result<> LessonVisit::mark(std::optional<u64> given, Exhibit& exhibit) {
    if (holds_back && given) {
        guess = guess == given ? std::nullopt : given;
        // A picked element would bring its writer into the Warps view.
        if (step().prediction->click == "threads")
            exhibit.pick(guess ? cell_pick(exhibit, *guess) : Pick{});
        return {};
    }
    if (!given) given = guess;
    auto right =
        right_answers(*step().prediction, run_settings_.value_or(settings), exhibit.report(),
                      shown_launch_of(step().framing, exhibit.report()), other_);
    answer = {given, right.value_or(std::vector<u64>{})};
    exhibit.options.concealed = false;
    choose_by_name(exhibit.options, step().framing.view);
    if (!right) return error_of(right);
    if (!step().prediction->click.empty() && !right->empty())
        exhibit.pick(cell_pick(exhibit, answer->correct() ? *given : right->front()));
    return {};
}

}  // namespace ww
