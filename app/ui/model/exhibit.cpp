#include "ui/model/exhibit.h"

#include <atomic>

#include "analysis/view_names.h"

namespace ww {
namespace {

/// Unique among all exhibits, since a view may be given another in place of its last.
u64 next_version() {
    static std::atomic<u64> last;
    return ++last;
}

void set_rows(Buffer& buffer, u32 row_length) {
    const u64 elements = buffer.elements();
    buffer.shape = row_length == 0 || row_length >= elements
                       ? Dim3{static_cast<u32>(elements)}
                       : Dim3{row_length, static_cast<u32>(divide_up<u64>(elements, row_length))};
}

}  // namespace

bool choose_by_name(ViewOptions& options, std::string_view name) {
    return choose_among(kViewNames, name == kLanesView ? "warps" : name, options.view) ||
           choose_among(kLayoutNames, name, options.layout);
}

void Exhibit::show(Report report) {
    Pick kept = picked_;
    if (kept.buffer != kNone) {
        const std::string name = report_->buffers[kept.buffer].name;
        if (kept.buffer >= report.buffers.size() || report.buffers[kept.buffer].name != name)
            kept.buffer = report.buffer_named(name);
    }
    const Geometry before = launch() == nullptr ? Geometry{} : geometry();
    report_ = std::make_unique<Report>(std::move(report));
    differences_.clear();
    for (Buffer& buffer : report_->buffers) {
        if (row_lengths_.contains(buffer.name)) set_rows(buffer, row_lengths_.at(buffer.name));
    }
    const View view = options.view;
    const bool has_view =
        on_cpu() ? view != View::Schedule && view != View::Host : view < View::Timeline;
    if (!has_view && view != View::Speed && !report_->launches.empty())
        options.view = View::Mapping;
    launch_ = std::min(launch_, std::max<size_t>(report_->launches.size(), 1) - 1);
    if (launch() != nullptr && kept.thread != kNone && geometry() != before) {
        // The same thread by its indices, if there still is one.
        const Geometry& now = geometry();
        const auto moved = [](Dim3 from, Dim3 to, u32 index) {
            const Dim3 at = from.position(index);
            return static_cast<u32>(to.index(
                {std::min(at.x, to.x - 1), std::min(at.y, to.y - 1), std::min(at.z, to.z - 1)}));
        };
        kept.thread =
            moved(before.grid, now.grid, before.block_of(kept.thread)) * now.block_threads() +
            moved(before.block, now.block, before.index_in_block(kept.thread));
    }
    const u64 picks = picks_;
    start_edition();
    pick(kept);
    picks_ = picks;
}

void Exhibit::clear() {
    row_lengths_.clear();
    picked_ = {};
    show({});
}

void Exhibit::choose_launch(size_t index) {
    if (index == launch_ || index >= report_->launches.size()) return;
    launch_ = index;
    start_edition();
    pick({});
}

void Exhibit::reshape(BufferId buffer, u32 row_length) {
    set_rows(report_->buffers[buffer], row_lengths_[report_->buffers[buffer].name] = row_length);
    scene_.reset();
    story_thread_ = kNone;
}

void Exhibit::mark_differences(std::map<BufferId, std::vector<bool>> differences) {
    differences_ = std::move(differences);
    scene_.reset();
}

void Exhibit::start_edition() {
    edition_ = next_version();
    timeline_.reset();
    scene_.reset();
    story_thread_ = kNone;
    moment_ = {};
    hovered_ = next_hovered_ = {};
}

const Timeline& Exhibit::timeline() {
    return timeline_ ? *timeline_ : timeline_.emplace(*launch());
}

const Scene& Exhibit::scene() {
    const std::pair key(moment_, launch()->header.shared_buffers.empty() ? 0 : block());
    if (!scene_ || key != scene_key_) {
        scene_ = std::make_unique<Scene>(*report_, *launch(), key.first, key.second);
        scene_key_ = key;
        scene_version_ = next_version();
    }
    return *scene_;
}

u64 Exhibit::scene_version() {
    scene();
    return scene_version_;
}

void Exhibit::seek(Moment moment) {
    moment_ = moment;
    const Step* now = step();
    if (moment.is_end()) followed_ = kNone;
    if (now == nullptr) return;
    const u32 lane = geometry().lane_of(subject_);
    const bool own_warp =
        now->block == geometry().block_of(subject_) && now->warp == geometry().warp_of(subject_);
    followed_ = own_warp
                    ? kNone
                    : geometry().thread(now->block, now->warp,
                                        has_bit(geometry().lanes_of(now->warp), lane) ? lane : 0);
}

void Exhibit::seek_after(const Step& step) {
    options.grain = Grain::Line;
    seek(timeline().moment_after(step));
}

const Step* Exhibit::step() { return moment_.is_end() ? nullptr : timeline().step_at(moment_); }

void Exhibit::pick(Pick pick) {
    ++picks_;
    if (launch() == nullptr)
        pick = {};
    else if (pick.thread >= geometry().threads())
        pick.thread = kNone;
    picked_ = pick;
    ThreadId thread = pick.thread;
    if (thread == kNone && pick.buffer != kNone) {
        if (subject() >= geometry().threads()) followed_ = subject_ = 0;
        thread = owner_of(scene(), pick.buffer, pick.element);
        if (thread == kNone) thread = subject();
    }
    followed_ = kNone;
    if (thread != kNone)
        subject_ = thread;
    else if (launch() == nullptr || launch()->detail.events.empty())
        subject_ = 0;
    else
        subject_ = geometry().thread(launch()->detail.events[0].block, 0, 0);
}

bool Exhibit::end_frame() {
    return std::exchange(hovered_, std::exchange(next_hovered_, {})) != hovered_;
}

bool Exhibit::spotlit() const {
    return options.spotlight != Spotlight::Off && !options.concealed && launch() != nullptr &&
           (picked_.thread != kNone || picked_.buffer != kNone);
}

bool Exhibit::in_shadow(ThreadId thread) const {
    if (!spotlit()) return false;
    if (options.spotlight == Spotlight::Thread) return thread != subject();
    return geometry().block_of(thread) != block() ||
           geometry().warp_of(thread) != geometry().warp_of(subject());
}

const Highlight& Exhibit::highlight() {
    const std::tuple key(scene_version(), pointed(), options.grain, options.concealed,
                         spotlit() ? options.spotlight : Spotlight::Off);
    if (key == highlight_key_) return highlight_;
    highlight_key_ = key;
    highlight_version_ = next_version();
    highlight_ = {};
    if (options.concealed) {
        if (picked_.thread != kNone) highlight_.threads.add(picked_.thread, Marks::kPicked);
        if (picked_.buffer != kNone)
            highlight_.buffers[picked_.buffer].add(picked_.element, Marks::kPicked);
        return highlight_;
    }
    const bool playing = !moment_.is_end() && hovered_.empty();
    if (!playing || followed_ == kNone)
        highlight_ = highlight_of(*report_, *launch(), scene(), moment_, pointed(), block());
    if (!playing && spotlit() && pointed().line == 0)
        put_in_spotlight(highlight_, *report_, *launch(), moment_,
                         options.spotlight == Spotlight::Warp);
    if (!playing) return highlight_;
    // In playback the outlines are those of the step, not of the picked thread's warp.
    Highlight outlined{
        .touches = std::move(highlight_.touches), .thread = highlight_.thread, .dims = spotlit()};
    if (outlined.thread != kNone) outlined.threads.add(outlined.thread, Marks::kPicked);
    for (const Touch& touch : outlined.touches)
        outlined.buffers[touch.buffer].add(touch.element,
                                           touch.writes() ? Marks::kWrite : Marks::kRead);
    const size_t position = timeline().position(options.grain, moment_);
    if (position > 0)
        mark_stretch(outlined, *report_, *launch(), timeline().stops(options.grain)[position - 1],
                     moment_);
    return highlight_ = std::move(outlined);
}

u64 Exhibit::highlight_version() {
    highlight();
    return highlight_version_;
}

const std::vector<StoryLine>& Exhibit::story(ThreadId thread) {
    if (std::exchange(story_thread_, thread) != thread)
        story_ = story_of(*report_, *launch(), timeline(), thread);
    return story_;
}

}  // namespace ww
