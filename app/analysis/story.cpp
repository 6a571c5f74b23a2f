#include "analysis/story.h"

#include <fmt/ranges.h>

#include <map>
#include <set>

#include "analysis/builtins.h"
#include "analysis/touches.h"
#include "base/text.h"

namespace ww {
namespace {

constexpr size_t kMaxLines = 20'000;

using Values = std::map<std::string, std::string, std::less<>>;

/// Where the word, the literal in quotes or the single character that begins at `at` ends.
size_t token_end(std::string_view code, size_t at) {
    size_t end = at;
    if (code[at] == '"' || code[at] == '\'') {
        for (++end; end < code.size() && code[end] != code[at];) end += code[end] == '\\' ? 2 : 1;
        return std::min(end + 1, code.size());
    }
    while (end < code.size() && (is_word_character(static_cast<u8>(code[end])) || code[end] == '.'))
        ++end;
    return std::max(end, at + 1);
}

/// Whether the code on either side of a name calls it, selects it, or changes it.
bool keeps_name(std::string_view left, std::string_view right) {
    const bool assigned = right.starts_with('=') ? !right.starts_with("==")
                                                 : right.size() > 1 && right[1] == '=' &&
                                                       contains("+-*/%&|^", right.substr(0, 1));
    const auto either = [&](std::string_view text) {
        return left.ends_with(text) || right.starts_with(text);
    };
    return assigned || right.starts_with("<<=") || right.starts_with(">>=") || either("++") ||
           either("--") || left.ends_with("->") || right.starts_with('(');
}

std::string filled_in(std::string_view code, const Values& values, const Builtins& builtins,
                      Place place) {
    std::string text;
    for (size_t at = 0, end = 0; at < code.size(); at = end) {
        end = token_end(code, at);
        const std::string_view word = code.substr(at, end - at), rest = trim(code.substr(end));
        std::optional<std::string> value;
        if (const size_t close = code.find(')', end); rest.starts_with('(') && close != code.npos) {
            value = builtins.value(
                replace_all(std::string(code.substr(at, close + 1 - at)), " ", ""), place);
            if (value) end = close + 1;
        } else if (!keeps_name(trim(code.substr(0, at)), rest)) {
            const auto own = values.find(word);
            value = own != values.end() ? own->second : builtins.value(word, place);
        }
        text += value ? *value : word;
    }
    return text;
}

std::string_view absence(Fault fault) {
    switch (fault) {
    case Fault::BarrierSkipped: return "ends without reaching the barrier";
    case Fault::BarrierMismatch: return "waits at another barrier than the rest of its block";
    case Fault::LaneNotInMask: return "is not in the mask";
    case Fault::LaneMissing: return "is in the mask, and does not come";
    default: return "waits for ever";
    }
}

std::string_view without_comment(std::string_view code) {
    size_t at = 0;
    while (at < code.size() && !code.substr(at).starts_with("//")) at = token_end(code, at);
    return trim(code.substr(0, at));
}

/// The right side of `name = …` in a line, up to the end of that declarator.
std::string_view assigned_expression(std::string_view code, const std::string& name) {
    if (name.empty()) return {};
    for (size_t at = 0; (at = code.find(name, at)) != std::string_view::npos; at += name.size()) {
        if (at > 0 && is_word_character(static_cast<u8>(code[at - 1]))) continue;
        std::string_view rest = trim(code.substr(at + name.size()));
        // WGSL puts the type after the name.
        if (const std::string_view before = trim(code.substr(0, at));
            rest.starts_with(':') && (before.ends_with("let") || before.ends_with("var")))
            rest.remove_prefix(std::min(rest.find('='), rest.size()));
        if (!rest.starts_with('=') || rest.starts_with("==")) continue;
        rest.remove_prefix(1);
        int depth = 0;
        for (size_t i = 0; i < rest.size(); ++i) {
            depth += static_cast<int>(contains("([{", rest.substr(i, 1))) -
                     static_cast<int>(contains(")]}", rest.substr(i, 1)));
            if (depth == 0 && (rest[i] == ';' || rest[i] == ',')) return trim(rest.substr(0, i));
        }
    }
    return {};
}

class Teller {
public:
    Teller(const Report& report, const Launch& launch, ThreadId thread)
        : report_(report),
          launch_(launch),
          thread_(thread),
          lane_(launch.header.geometry.lane_of(thread)),
          builtins_(launch.header, report.files, thread) {
        for (const SourceFile& file : report.files) sources_.push_back(split(file.text, '\n'));
    }

    void tell(const Step& step, u32 number) {
        if (step.fault != Fault::None) {
            lines_.push_back({StoryLine::Fault, step.place, worded(absence(step.fault)), number});
            return;
        }
        if (lines_.empty()) tell_parameters(step, number);
        const size_t before = lines_.size();
        for (u32 i = step.first_event; i < step.end_event; ++i) {
            const Event& event = launch_.detail.events[i];
            if (!has_bit(event.mask, lane_)) continue;
            const Site& site = launch_.header.sites[event.site];
            const auto add = [&](StoryLine::Kind kind, std::string text) {
                lines_.push_back({kind, site.place, std::move(text), number});
            };
            if (event.kind == EventKind::Line) enter(site.function);
            if (event.kind == EventKind::Value)
                assignment(site, launch_.detail.column(event)[lane_], add);
            if (event.is_access()) access(event, i, add);
        }
        const std::string_view code = code_at(step.place);
        const bool told =
            lines_.size() > before ||
            (!lines_.empty() && lines_.back().place.same_line(step.place) &&
             lines_.back().kind == StoryLine::Code && lines_.back().step + 1 == number);
        if (told || code.size() < 2 || is_implicit(step.place)) return;
        lines_.push_back(
            {StoryLine::Code, step.place,
             filled_in(code.ends_with('{') ? trim(code.substr(0, code.size() - 1)) : code, known(),
                       builtins_, step.place),
             number});
    }

    std::vector<StoryLine>& lines() { return lines_; }

private:
    std::string worded(std::string_view text) const {
        return in_words_of(launch_.header.language, text);
    }

    /// Code that the compiler added has no column, but in SPIR-V no code has one.
    bool is_implicit(Place place) const {
        return place.column == 0 && api_of(launch_.header.language) != Api::Vulkan;
    }

    /// Those of the entry point that the thread's first step is in.
    void tell_parameters(const Step& step, u32 number) {
        for (const Builtins::Parameter& parameter : builtins_.parameters()) {
            if (parameter.place.file == step.place.file &&
                parameter.place.line <= step.place.line && step.place.line <= parameter.last_line)
                lines_.push_back(
                    {StoryLine::Assign, parameter.place,
                     fmt::format("{} = {}", parameter.name, vector_text(parameter.value)), number});
        }
    }

    std::string_view code_at(Place place) const {
        if (place.file >= sources_.size() || place.line - 1 >= sources_[place.file].size())
            return {};
        return without_comment(sources_[place.file][place.line - 1]);
    }

    void enter(u32 function) {
        calls_.erase(std::ranges::find(calls_, function), calls_.end());
        calls_.push_back(function);
    }

    /// The calls of a recursive function cannot be told apart, so its variables keep their names.
    const Values& known() {
        static const Values none;
        return calls_.empty() || recursive_.contains(calls_.back()) ? none : values_[calls_.back()];
    }

    void assignment(const Site& site, u64 bits, const auto& add) {
        const std::string value = value_text(site.type, bits);
        // A second assignment on a line, as in a for, is not the one that the text spells out.
        const u32 first_column =
            assigned_
                .try_emplace({site.place.file, site.place.line, site.variable}, site.place.column)
                .first->second;
        const std::string_view written =
            first_column != site.place.column
                ? ""
                : assigned_expression(code_at(site.place), site.variable);
        std::string expression = filled_in(written, known(), builtins_, site.place);
        // `i = get_global_id(0) = 21` says more than `i = 21`.
        if (launch_.header.language >= Language::OpenCl && parse_number<u32>(expression))
            expression = written;
        if (site.function != 0) values_[site.function][site.variable] = value;
        if (is_implicit(site.place)) {  // a parameter on entry
            if (std::ranges::count(calls_, site.function) > 0) recursive_.insert(site.function);
        } else if (expression.empty() || expression == value || contains(expression, "[")) {
            add(StoryLine::Assign, fmt::format("{} = {}", site.variable, value));
        } else {
            add(StoryLine::Assign, fmt::format("{} = {} = {}", site.variable, expression, value));
        }
    }

    void access(const Event& event, u32 index, const auto& add) {
        const std::string_view verb =
            event.kind == EventKind::Atomic ? "atomic" : (event.writes() ? "write " : "read  ");
        const std::vector<Touch> touches = find_touches(
            report_, launch_, {.thread = thread_, .first_event = index, .end_event = index + 1});
        if (touches.empty())
            add(StoryLine::Fault, fmt::format("{} {}", verb,
                                              event.fault == Fault::InvalidPointer
                                                  ? "through a bad pointer"
                                                  : worded("outside a local array")));
        for (const Touch& touch : touches) {
            const Buffer& buffer = report_.buffers[touch.buffer];
            std::string text = fmt::format("{} {}", verb, element_text(buffer, touch.element));
            if (touch.fault != Fault::None) {
                add(StoryLine::Fault,
                    text + (touch.fault == Fault::Misaligned ? "  misaligned" : "  out of bounds"));
                continue;
            }
            if (touch.value)
                text += fmt::format("  {}  {}", touch.writes() ? "←" : "→",
                                    value_text(buffer.type, *touch.value));
            if (event.kind == EventKind::Atomic && touch.value &&
                event.size == size_of(buffer.type))
                text += fmt::format(
                    "  (was {})", value_text(buffer.type, launch_.detail.column(event, 2)[lane_]));
            add(touch.writes() ? StoryLine::Write : StoryLine::Read, std::move(text));
        }
    }

    const Report& report_;
    const Launch& launch_;
    ThreadId thread_;
    u32 lane_;
    Builtins builtins_;
    std::map<u32, Values> values_;  ///< by function
    std::vector<u32> calls_;        ///< the functions that the thread is in
    std::set<u32> recursive_;
    std::map<std::tuple<u32, u32, std::string>, u32>
        assigned_;  ///< the column of a line's first assignment
    std::vector<std::vector<std::string_view>> sources_;
    std::vector<StoryLine> lines_;
};

/// The call that starts a shader or an OpenCL kernel, and the sizes and numbers that go with it.
std::string dispatch_text(const LaunchHeader& header) {
    const Dim3 grid = header.geometry.grid, block = header.geometry.block;
    const int rank = std::max(grid.rank(), block.rank());
    const auto sides = [](Dim3 extent, int count) {
        return fmt::format("{}",
                           fmt::join(std::span<const u32>(std::array{extent.x, extent.y, extent.z})
                                         .first(static_cast<size_t>(count)),
                                     ", "));
    };
    std::string text;
    switch (header.language) {
    case Language::OpenCl:
        text = fmt::format("clEnqueueNDRangeKernel({}, global {{{}}}, local {{{}}})", header.kernel,
                           sides({grid.x * block.x, grid.y * block.y, grid.z * block.z}, rank),
                           sides(block, rank));
        break;
    case Language::Glsl:
        text =
            fmt::format("vkCmdDispatch({}) · local_size({})", sides(grid, 3), sides(block, rank));
        break;
    case Language::Hlsl:
        text = fmt::format("Dispatch({}) · numthreads({})", sides(grid, 3), sides(block, 3));
        break;
    default:
        text = fmt::format("dispatchWorkgroups({}) · @workgroup_size({})", sides(grid, grid.rank()),
                           sides(block, block.rank()));
    }
    std::string_view separator = " · ";
    for (const Argument& argument : header.arguments) {
        if (argument.buffer == kNone)
            text += fmt::format("{}{} = {}", std::exchange(separator, ", "), argument.name,
                                argument.text);
    }
    return text;
}

}  // namespace

std::vector<StoryLine> story_of(const Report& report, const Launch& launch,
                                const Timeline& timeline, ThreadId thread) {
    const Geometry& geometry = launch.header.geometry;
    Teller teller(report, launch, thread);
    for (u32 i = 0; i < timeline.steps().size() && teller.lines().size() < kMaxLines; ++i) {
        const Step& step = timeline.steps()[i];
        if (step.block == geometry.block_of(thread) && step.warp == geometry.warp_of(thread) &&
            has_bit(step.mask, geometry.lane_of(thread)))
            teller.tell(step, i);
    }
    return std::move(teller.lines());
}

std::string_view source_line(const Report& report, Place place) {
    if (place.file >= report.files.size() || place.line == 0) return {};
    std::string_view rest = report.files[place.file].text;
    for (u32 line = 1; line < place.line && !rest.empty(); ++line)
        rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    return trim(rest.substr(0, rest.find('\n')));
}

std::string launch_text(const LaunchHeader& header) {
    if (header.language >= Language::OpenCl) return dispatch_text(header);
    std::string text = fmt::format("{}<<<{}, {}", header.kernel, extent_text(header.geometry.grid),
                                   extent_text(header.geometry.block));
    if (header.dynamic_shared_bytes > 0) text += fmt::format(", {}", header.dynamic_shared_bytes);
    text += ">>>(";
    for (const Argument& argument : header.arguments)
        text += (&argument == header.arguments.data() ? "" : ", ") + argument.text;
    return text + ")";
}

std::pair<u32, u32> traced_blocks(const Launch& launch) {
    if (launch.finished.empty()) {
        const u32 begun = launch.detail.events.empty() ? 0 : launch.detail.events[0].block;
        return {begun, begun};
    }
    const u32 first = std::ranges::min(launch.finished, {}, &FinishedBlock::block).block;
    return {first, first + static_cast<u32>(launch.blocks_run) - 1};
}

bool follows_nvidia(const Report& report) {
    return report.language == Language::Cuda || contains(report.device.name, "NVIDIA") ||
           contains(report.device.driver, "NVIDIA");
}

}  // namespace ww
