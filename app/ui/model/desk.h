// What is open, a lesson's step or a file, and the runs that keep its picture up to date.
#pragma once

#include "course/profile.h"
#include "run/background_runner.h"
#include "ui/model/device_census.h"
#include "ui/model/lesson_visit.h"
#include "ui/model/open_source.h"

namespace ww {

/// For a whole program, as they are typed. Lists have spaces between their items.
struct ProgramOptions {
    std::string arguments, defines, includes, sources;
    std::string input;
    std::string seconds;  ///< the time limit, also of a kernel on its own
    bool operator==(const ProgramOptions&) const = default;
};

class Comparison;
class SpeedMeter;

class Desk {
public:
    /// `wake` is called from another thread when `update` has something to take in.
    Desk(Profile& profile, std::function<void()> wake);
    ~Desk();

    /// After a failure, what was open still is.
    Result<> open_step(const Lesson& lesson, size_t step);
    Result<> open_file(const fs::path& path);
    Result<> open_scratch(const std::string& text = {});
    /// Opens the present step in a newer version of its lesson, with the sliders where they stand.
    Result<> follow_lesson(const Lesson& lesson);
    /// Opens the step again with other variants.
    Result<> choose_variants(LessonVisit::Variants variants);
    /// Shows a task that cannot be edited: the run beside another desk's. `code` is text on the
    /// line to mark.
    void open_fixed(Task task, const Framing& framing, const std::string& code);
    /// Likewise, with the run that another desk shows now.
    void open_copy_of(const Desk& other);
    /// Shows a run whose code is not to be seen, and so cannot be run again.
    void open_report(Report report, const Framing& framing);
    bool is_fixed() const { return fixed_.has_value() || is_recording(); }
    /// A recording is open as a file. Its source cannot be edited.
    bool is_recording() const { return !recording_.empty(); }
    const fs::path& recording() const { return recording_; }
    /// Null on a desk that itself stands beside another.
    Comparison* comparison() { return comparison_.get(); }
    bool is_open() const { return source_ != nullptr; }
    /// Differs for each thing opened.
    u64 opening() const { return opening_; }

    /// Sets aside what is open, and leaves nothing open. From then on every source is a copy in
    /// memory, and a question's answer is held back.
    void begin_copies();
    /// Drops the copies, and brings back what was set aside.
    void end_copies();
    bool on_copies() const { return aside_ != nullptr; }
    /// On copies: opens a file, or else this text under its name.
    Result<> open_file_or(const fs::path& path, const std::string& text);

    /// Saves all that was opened, and returns what could not be.
    std::vector<const OpenSource*> save_all();

    OpenSource& source() { return *source_; }
    /// Null when a file is open.
    LessonVisit* visit() { return visit_ ? &*visit_ : nullptr; }
    Exhibit& exhibit() { return exhibit_; }
    SpeedMeter& speed() { return *speed_; }
    Result<Task> task() const;

    /// What the user has said of a file's launch. It is remembered.
    const LaunchSpec& given_launch() const { return given_; }
    void set_launch(LaunchSpec launch);
    const ProgramOptions& program_options() const { return program_; }
    void set_program_options(ProgramOptions options);
    void set_parameter(const std::string& name, i64 value);
    /// Puts the step's question again, with the code and the sliders that it is about.
    void ask_again();

    void run();
    /// Runs with blocks and warps in another legal order; seed 0 is the order of their numbers.
    void run_with_seed(u64 seed);
    u64 seed() const { return seed_; }
    /// Runs again, keeping the detail of the block that the views follow.
    void record_block();
    void stop() { runner_.stop(); }

    /// Saves, reloads, starts runs and takes their results. True if anything shown has changed.
    bool update();
    double seconds_to_update() const;

    /// The last run's report. It is the exhibit's too, unless it had nothing to draw.
    const Report& latest() const { return failure_ ? *failure_ : exhibit_.report(); }
    /// Its kernels, and its launch with what was inferred.
    const Run& latest_plan() const { return plan_; }
    bool has_result() const { return shown_ticket_ >= first_ticket_ || failed(); }
    /// Differs for each result.
    u64 results() const { return shown_ticket_; }
    /// The last run left nothing to draw.
    bool failed() const { return failure_.has_value(); }
    bool is_blank() const;
    /// Whether the source has a main(), as far as can be told before it compiles.
    bool is_program() const;
    /// Of the last run that reached one.
    const DeviceInfo& device() const { return device_; }
    /// Of the kernels, also where a host program holds them.
    Language language() const { return language_; }
    DeviceCensus& census() { return census_; }
    /// For all code of that API from now on, except in steps that name a device.
    void pick_device(const DeviceInfo& device);
    /// The command through which kernels run; empty on this computer.
    std::string via() const { return profile_.uses_via ? profile_.via : ""; }
    /// Whether the last run was sent there.
    bool is_remote() const { return remote_; }
    const std::string& last_via() const { return profile_.via; }
    /// The last command is remembered also after an empty one.
    void set_via(const std::string& command);
    /// Whether the last run failed on a real GPU or on the way there, where the simulator would do.
    bool could_simulate() const;
    void use_simulator();
    /// Those that were picked, less any that are known to be gone.
    std::map<std::string, std::string> picked_devices() const;
    /// The last run failed before it reached a device, perhaps for want of a driver.
    bool found_no_device() const {
        return failure_ && failure_->status == Status::Unavailable && failure_->device.id.empty();
    }
    /// No run is awaited, on this side or the other, and no list of devices.
    bool at_rest() const;
    bool busy() const { return shown_ticket_ != ticket_ || edited_; }
    /// The picture is not of the code and the parameters as they stand.
    bool stale() const { return failure_ || edited_ || shown_ticket_ < changed_ticket_; }
    /// Whether the last run is cheap enough to repeat unasked, for a block that is picked.
    bool ran_quickly() const;
    /// For how long the newest run has been awaited.
    double seconds_waited() const { return seconds_since(submitted_at_); }
    std::optional<Progress> progress() const { return runner_.progress(); }
    std::optional<std::string> awaited() const { return runner_.awaited(); }

private:
    Result<OpenSource*> source_at(const fs::path& path,
                                  const std::function<Result<Document>()>& load,
                                  bool copy_as_shipped = false);
    Result<Document> copy_of(const fs::path& path, const std::function<Result<Document>()>& load,
                             bool as_shipped) const;
    void put_away();
    Result<> open_visit(LessonVisit visit);
    void switch_to(OpenSource& source, std::optional<LessonVisit> visit, fs::path recording = {});
    Result<OpenSource*> source_of_recording(const fs::path& path);
    void submit();
    void take(BackgroundRunner::Finished finished);
    double quiet_needed() const;

    Profile& profile_;
    std::map<fs::path, OpenSource>
        sources_;  ///< all that were opened, so that undo outlasts a change of step
    OpenSource* source_ = nullptr;
    std::optional<LessonVisit> visit_;
    std::map<const LessonStep*, LessonVisit::Answer> answers_;
    u64 opening_ = 0;
    struct SetAside;
    std::shared_ptr<SetAside> aside_;
    LaunchSpec given_;
    ProgramOptions program_;
    u64 seed_ = 0;
    Focus focus_;

    Exhibit exhibit_;
    std::optional<Report> failure_;
    Run plan_;
    DeviceInfo device_;
    std::optional<BackgroundRunner::Finished> held_;  ///< bad news, until the typing stops

    bool edited_ = false;  ///< and not yet submitted
    u64 ticket_ = 0, shown_ticket_ = 0, changed_ticket_ = 0, first_ticket_ = 0;
    std::map<u64, Settings> ticket_settings_;
    Clock::time_point edited_at_, submitted_at_, polled_at_;
    double run_seconds_ = 0;
    Language language_ = Language::Cuda;
    bool remote_ = false;
    bool without_code_ = false;
    fs::path recording_;
    std::optional<Task> fixed_;
    Framing fixed_framing_;
    std::optional<OpenSource> fixed_source_;
    std::function<void()> wake_;
    std::unique_ptr<Comparison> comparison_;
    std::unique_ptr<SpeedMeter> speed_;
    DeviceCensus census_;
    BackgroundRunner runner_;
};

}  // namespace ww
