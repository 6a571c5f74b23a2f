// The part of Desk that starts runs and takes their results.
#include <iomanip>
#include <sstream>

#include "base/text.h"
#include "compile/language.h"
#include "course/lesson_task.h"
#include "ui/model/comparison.h"
#include "ui/model/kept_answers.h"
#include "ui/model/speed_meter.h"

namespace ww {
namespace {

// A kernel runs almost with every key, and a clean result shows at once. Errors, and whole
// programs, which may write files, wait until the typing has stopped.
constexpr double kBreath = 0.03, kPause = 0.7;
constexpr double kPollSeconds = 0.5;
constexpr double kLessonTimeout = 10;
/// A run that is quicker than this is repeated without asking, for the detail of another block.
constexpr double kQuickRun = 2;
constexpr const char* kSimulator = "sim";

/// Double quotes keep a word with spaces together.
std::vector<std::string> words_of(const std::string& text) {
    std::istringstream stream(text);
    std::vector<std::string> words;
    for (std::string word; stream >> std::quoted(word);) words.push_back(word);
    return words;
}

}  // namespace

void Desk::set_launch(LaunchSpec launch) {
    given_ = profile_.launches[source_->document().path()] = std::move(launch);
    edited_ = true;
    edited_at_ = Clock::now();
}

void Desk::set_program_options(ProgramOptions options) {
    program_ = std::move(options);
    edited_ = true;
    edited_at_ = Clock::now();
}

void Desk::set_parameter(const std::string& name, i64 value) {
    visit_->settings[name] = value;
    run();
}

void Desk::ask_again() {
    source_->reset();
    answers_.erase(&visit_->step());
    switch_to(*source_, LessonVisit(visit_->lesson(), visit_->index()));
}

void Desk::pick_device(const DeviceInfo& device) {
    profile_.devices[std::string(id_of(device.api))] = device.id;
    run();
}

void Desk::set_via(const std::string& command) {
    profile_.uses_via = !command.empty();
    if (profile_.uses_via) profile_.via = command;
    profile_.devices.clear();  // they were another machine's
    census_.set_via(via());
    census_.ask();
    run();
}

bool Desk::could_simulate() const {
    return failure_ && language_ == Language::Cuda && !failure_->device.simulated && !is_fixed() &&
           (failure_->status == Status::Unavailable || failure_->status == Status::Crashed) &&
           (failure_->device.is_gpu || !via().empty());
}

void Desk::use_simulator() { pick_device({.id = kSimulator}); }

std::map<std::string, std::string> Desk::picked_devices() const {
    std::map<std::string, std::string> picked = profile_.devices;
    for (const Inventory& inventory : census_.inventories()) {
        const auto own = picked.find(std::string(id_of(inventory.api)));
        if (own != picked.end() &&
            std::ranges::count(inventory.devices, own->second, &DeviceInfo::id) == 0)
            picked.erase(own);
    }
    return picked;
}

Result<Task> Desk::task() const {
    if (fixed_) return *fixed_;
    const Document& document = source_->document();
    if (is_recording())
        return Task{.source = {document.path(), document.text()}, .recording = recording_};
    if (visit_) return lesson_task(visit_->setup(), visit_->settings, document.text());
    const fs::path folder = document.path().parent_path();
    Task task{.source = {document.path().filename(), document.text(), folder},
              .compile = {.defines = words_of(program_.defines)},
              .launch = given_,
              .launch_follows_edits = true,
              .program_arguments = words_of(program_.arguments)};
    if (!program_.seconds.empty()) {
        task.options.timeout_seconds = parse_number<double>(program_.seconds).value_or(0);
        if (!(task.options.timeout_seconds > 0))
            return fail("The time limit is a number of seconds, and '{}' is not.",
                        program_.seconds);
    }
    if (!program_.input.empty()) task.input = program_.input + "\n";
    for (const std::string& name : words_of(program_.includes))
        task.compile.include_folders.push_back(folder / name);
    for (const std::string& name : words_of(program_.sources)) {
        const fs::path path = folder / name;
        auto file = read_text(path);
        if (!file) return error_of(file);
        task.more_sources.push_back({path.filename(), std::move(file->text), path.parent_path()});
    }
    return task;
}

void Desk::submit() {
    edited_ = false;
    held_.reset();
    const bool has_code = !is_blank() && !without_code_;
    auto next = has_code ? task() : Task{};
    if (!next) failure_.emplace().end_with(Status::CompileError, {}, next.error());
    if (!has_code || !next) {
        shown_ticket_ = ticket_;  // no run follows, so none is awaited
        return;
    }
    next->options.seed = seed_;
    next->options.focus = focus_;
    if (!fixed_) next->devices = picked_devices();
    // This computer has a simulator of its own.
    const auto picked = next->devices.find(std::string(id_of(api_of(language_))));
    const std::string& device = next->options.device.empty() && picked != next->devices.end()
                                    ? picked->second
                                    : next->options.device;
    if (device != kSimulator && language_ != Language::Cpp) next->via = via();
    remote_ = !next->via.empty();
    if (visit_) next->options.timeout_seconds = kLessonTimeout;
    if (!busy()) submitted_at_ = Clock::now();
    ticket_ = runner_.submit(std::move(*next));
    if (visit_) ticket_settings_[ticket_] = visit_->settings;
}

void Desk::run() {
    source_->take_edits();
    edited_at_ = {};
    submit();
    changed_ticket_ = ticket_;
}

void Desk::run_with_seed(u64 seed) {
    seed_ = seed;
    run();
}

void Desk::record_block() {
    focus_ = {static_cast<u32>(exhibit_.launch_index()), exhibit_.block()};
    submit();
}

void Desk::take(BackgroundRunner::Finished finished) {
    run_seconds_ = seconds_since(submitted_at_);
    submitted_at_ = Clock::now();
    shown_ticket_ = finished.ticket;
    if (!finished.run.report.device.id.empty()) device_ = finished.run.report.device;
    Report report = std::move(finished.run.report);
    // A report that reached no compiler says CUDA for want of anything better.
    language_ = report.device.id.empty() && report.language == Language::Cuda
                    ? language_of(source_->document().path(), source_->document().text())
                    : report.language;
    if (!finished.run.kernels.empty() || report.whole_program) plan_ = std::move(finished.run);
    if (report.launches.empty() && report.host_calls.empty() &&
        (!report.cpu || report.cpu->spans.empty())) {
        failure_ = std::move(report);
        if (fixed_ || (visit_ && !visit_->has_run())) exhibit_.clear();
        return;
    }
    failure_.reset();
    const size_t launches_before = exhibit_.report().launches.size();
    exhibit_.show(std::move(report));
    if (fixed_ && (launches_before == 0 || (exhibit_.on_cpu() && !fixed_framing_.shown_launch)))
        exhibit_.choose_launch(shown_launch_of(fixed_framing_, exhibit_.report()));
    else if (!visit_ && exhibit_.on_cpu() && exhibit_.report().launches.size() != launches_before)
        exhibit_.choose_launch(main_launch(exhibit_.report()));
    if (!visit_) return;
    visit_->take_run(exhibit_, ticket_settings_[shown_ticket_]);
    ticket_settings_.erase(ticket_settings_.begin(), ticket_settings_.upper_bound(shown_ticket_));
}

bool Desk::is_blank() const { return !without_code_ && trim(source_->document().text()).empty(); }

bool Desk::is_program() const {
    const std::string& text = source_->document().text();
    if (has_result() && !stale()) return latest().whole_program;
    // A shader's own entry point is called main too.
    if (language_ >= Language::OpenCl)
        return contains(text, "int main") || contains(text, "navigator.gpu");
    return contains(text, "main(") || contains(text, "main (");
}

bool Desk::at_rest() const {
    return !busy() && !census_.asking() && (!comparison_ || comparison_->at_rest());
}

bool Desk::ran_quickly() const { return run_seconds_ < kQuickRun; }

double Desk::quiet_needed() const { return held_ || is_program() ? kPause : kBreath; }

bool Desk::update() {
    if (visit_) keep_answer(profile_, *visit_);
    census_.set_via(via());
    const auto picked = picked_devices();
    const bool counted = census_.update();
    if (source_ == nullptr) return counted;
    // A driver may have been installed, or the device that was picked removed.
    if (counted && (picked != picked_devices() || found_no_device())) run();
    const auto state = [&] {
        return std::tuple(ticket_, shown_ticket_, edited_, source_->problem(),
                          source_->buffer().version());
    };
    const auto before = state();
    if (source_->take_edits()) {
        edited_ = true;
        edited_at_ = Clock::now();
        held_.reset();
    }
    if (seconds_since(polled_at_) >= kPollSeconds) {
        polled_at_ = Clock::now();
        for (auto& [path, source] : sources_) {
            if (seconds_since(edited_at_) >= kPause) source.settle();
        }
        if (source_->reload()) run();
    }
    if (edited_ && seconds_since(edited_at_) >= quiet_needed()) {
        submit();
        changed_ticket_ = ticket_;
    }
    if (auto finished = runner_.take();
        finished && finished->ticket >= first_ticket_ && finished->ticket > shown_ticket_)
        held_ = std::move(finished);
    if (held_) {
        const Report& report = held_->run.report;
        if ((report.status == Status::Ok && !report.wrong_result()) ||
            seconds_since(edited_at_) >= kPause)
            take(*std::exchange(held_, std::nullopt));
    }
    if (visit_ && before != state())
        exhibit_.options.line = line_with(source_->document().text(), visit_->code());

    const Launch* launch = exhibit_.launch();
    if (launch != nullptr && !busy() && !stale() && ran_quickly() && launch->complete() &&
        exhibit_.report().recorded.empty() && !exhibit_.on_cpu() &&
        !launch->has_detail(exhibit_.block()) &&
        focus_ != Focus{static_cast<u32>(exhibit_.launch_index()), exhibit_.block()})
        record_block();
    const bool beside = comparison_ && comparison_->update(*this);
    if (comparison_ && (found_no_device() || comparison_->found_no_device())) census_.ask_once();
    const bool measured = !fixed_ && speed_->update(*this);
    return before != state() || counted || beside || measured;
}

double Desk::seconds_to_update() const {
    if (source_ == nullptr) return kPollSeconds;
    const double poll = kPollSeconds - seconds_since(polled_at_);
    return std::max(
        edited_ || held_ ? std::min(poll, quiet_needed() - seconds_since(edited_at_)) : poll,
        0.001);
}

}  // namespace ww
