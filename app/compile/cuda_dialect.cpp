#include "compile/cuda_dialect.h"

#include "base/source_text.h"
#include "base/text.h"

namespace ww {
namespace {

constexpr size_t npos = std::string_view::npos;

constexpr std::string_view kVariableArray = "variable-sized object may not be initialized";
constexpr std::string_view kSharedConstructor =
    "initialization is not supported for __shared__ variables";

std::string_view last_word(std::string_view text) {
    return text.substr(std::find_if_not(text.rbegin(), text.rend(), is_word_character).base() -
                       text.begin());
}

/// Collects changes at offsets of the original, and makes them all at once.
class Rewriter {
public:
    explicit Rewriter(std::string text)
        : text_(std::move(text)), blanked_(code_only(text_)), code_(blanked_) {}

    std::string rewrite(std::span<const Diagnostic> errors) {
        each("<<", &Rewriter::join_chevrons);
        for (const Diagnostic& error : errors) {
            if (has_workaround(error))
                (this->*(error.message == kVariableArray
                             ? &Rewriter::initialise_array
                             : &Rewriter::skip_constructor))(offset(error.place));
        }
        each_word("main", &Rewriter::type_main);
        each_word("__device__", &Rewriter::drop_before_shared);
        each_word("unroll", &Rewriter::drop_stray_pragma);
        for (const char* keyword : {"asm", "__asm__"})
            each_word(keyword, &Rewriter::escape_registers);
        for (const auto& [at, change] : changes_) text_.replace(at, change.first, change.second);
        return std::move(text_);
    }

private:
    using Rule = void (Rewriter::*)(size_t);

    void each(std::string_view part, Rule rule) {
        for (size_t at = code_.find(part); at != npos; at = code_.find(part, at + part.size()))
            (this->*rule)(at);
    }
    void each_word(std::string_view word, Rule rule) {
        for (size_t at = find_word(code_, word); at != npos; at = find_word(code_, word, at + 1))
            (this->*rule)(at);
    }
    std::string_view before(size_t at) const {
        return code_.substr(0, code_.substr(0, at).find_last_not_of(" \t\n") + 1);
    }
    std::string_view after(size_t at) const {
        return code_.substr(std::min(code_.size(), code_.find_first_not_of(" \t\n", at)));
    }
    size_t offset(std::string_view rest) const { return code_.size() - rest.size(); }
    size_t offset(Place place) const {
        size_t at = 0;
        for (u32 line = 1; line < place.line; ++line) at = code_.find('\n', at) + 1;
        return std::min(code_.size(), at + place.column - 1);
    }
    void change(size_t at, size_t length, std::string to) {
        changes_[at] = {length, std::move(to)};
    }

    /// Visual Studio reformats a launch as `f << <1, n >> >()`.
    void join_chevrons(size_t at) {
        if (!code_.substr(at).starts_with("<< <") || before(at).ends_with("operator")) return;
        change(at, 4, "<<< ");
        const std::string_view launch = code_.substr(at, code_.find(';', at) - at);
        if (contains(launch, ">> >") && !contains(launch, ">>>"))
            change(at + launch.find(">> >"), 4, " >>>");
    }

    /// `int a[n] = {1, 2}` with a variable n: a second declarator does the initialising.
    void initialise_array(size_t at) {
        const size_t open = code_.find('{', at);
        const size_t equals = code_.rfind('=', open);
        size_t close = open;
        for (int depth = 0; close < code_.size() && (depth += code_[close] == '{'   ? 1
                                                              : code_[close] == '}' ? -1
                                                                                    : 0) > 0;)
            ++close;
        size_t bracket = code_.rfind('[', at);
        while (bracket != npos && before(bracket).ends_with(']'))
            bracket = code_.rfind('[', bracket - 1);
        if (close >= code_.size() || equals == npos || equals < at || bracket == npos) return;
        const std::string_view name = last_word(before(bracket));
        const bool zeros =
            code_.substr(open, close - open).find_first_not_of("{}0.f, \t\n") == npos;
        change(
            equals, 1,
            fmt::format(", *__{0}_set = (__builtin_memset({0}, 0, sizeof {0}), ({{ {1} __first[] =",
                        name, zeros ? "char" : fmt::format("__typeof__({}[0])", name)));
        if (zeros)
            change(open, close - open + 1,
                   "{0}" + std::string(std::ranges::count(code_.substr(open, close - open), '\n'),
                                       '\n'));
        change(close + 1, 0,
               fmt::format("; __builtin_memcpy({}, __first, sizeof __first); }}), nullptr)", name));
    }

    /// `__shared__ T a[n];` in a function, where T has a constructor.
    void skip_constructor(size_t at) {
        const size_t start = code_.rfind("__shared__", at);
        const size_t end = code_.find(';', at);
        if (start == npos || end == npos ||
            code_.substr(start, end - start).find_first_of(";=\n") != npos ||
            contains(code_.substr(at, end - at), ","))
            return;
        const size_t extents = std::min(end, code_.find('[', at));
        change(
            start, end - start,
            fmt::format(
                "auto& {0} = *({{ __shared__ __warpwalk_unconstructed<{1}{2}> {0}; &{0}.value; }})",
                trim(code_.substr(at, extents - at)), code_.substr(start + 10, at - start - 10),
                code_.substr(extents, end - extents)));
    }

    /// `void main()`, and `main()` with no type.
    void type_main(size_t at) {
        if (!after(at + 4).starts_with('(')) return;
        const std::string_view ahead = before(at);
        const std::string_view last_line = trim(ahead.substr(ahead.rfind('\n') + 1));
        const bool starts_line = at == 0 || code_[at - 1] == '\n';
        if (ahead.ends_with("void"))
            change(ahead.size() - 4, 4, "int ");
        else if (starts_line &&
                 (ahead.empty() || ahead.ends_with(';') || ahead.ends_with('}') ||
                  last_line.starts_with("#include") || last_line.starts_with("#define")))
            change(at, 0, "int ");
    }

    void drop_before_shared(size_t at) {
        if (after(at + 10).starts_with("__shared__")) change(at, 10, std::string(10, ' '));
    }

    /// `#pragma unroll` before anything but a loop.
    void drop_stray_pragma(size_t at) {
        const std::string_view next = after(code_.find('\n', at));
        const auto opens = [&](std::string_view word) {
            return find_word(next.substr(0, 6), word) == 0;
        };
        const bool is_loop = opens("for") || opens("while") || opens("do") ||
                             next.starts_with('#') ||
                             (!next.empty() && next[0] >= 'A' && next[0] <= 'Z');
        if (before(at).ends_with("pragma") && !is_loop) change(at, 6, "no_use");
    }

    /// `%laneid` for `%%laneid`, in an asm statement with operands.
    void escape_registers(size_t at) {
        const size_t colon = code_.find_first_of(":;", at);
        if (colon == npos || code_[colon] != ':') return;
        const auto is_letter = [&](size_t i) { return text_[i] >= 'a' && text_[i] <= 'z'; };
        for (size_t i = at; i + 2 < colon; ++i) {
            if (text_[i] == '%' && text_[i + 1] == '%')
                ++i;
            else if (text_[i] == '%' && is_letter(i + 1) && is_letter(i + 2))
                change(i, 0, "%");
        }
    }

    std::string text_;
    std::string blanked_;
    std::string_view code_;
    std::map<size_t, std::pair<size_t, std::string>, std::greater<>> changes_;  ///< the last first
};

}  // namespace

std::string for_clang(const std::string& text, std::span<const Diagnostic> errors) {
    return Rewriter(text).rewrite(errors);
}

bool has_workaround(const Diagnostic& error) {
    return error.place.line != 0 &&
           (error.message == kVariableArray || error.message.starts_with(kSharedConstructor));
}

}  // namespace ww
