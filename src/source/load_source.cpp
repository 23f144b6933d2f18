// Expands includes here, not in the driver: the cache then sees every file's text, and paths may hold spaces.
#include <algorithm>
#include <cerrno>
#include <clprog/error.hpp>
#include <clprog/source.hpp>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>

#include "core/text.hpp"

namespace clprog {
namespace {

namespace fs = std::filesystem;
using detail::in_quotes;
using detail::trimmed;

constexpr std::size_t max_source_bytes = std::size_t{64} << 20;
constexpr std::size_t max_depth = 200;

void check_size(std::size_t bytes, const fs::path& path) {
    if (bytes > max_source_bytes) throw BuildError("the source exceeds 64 MiB at " + in_quotes(path.string()));
}

std::string read_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    std::string text;
    char block[4096];
    while (file.read(block, sizeof block).gcount() > 0) {
        text.append(block, static_cast<std::size_t>(file.gcount()));
        check_size(text.size(), path);
    }
    if (!file.eof()) throw BuildError("cannot read " + in_quotes(path.string()) + ": " + std::strerror(errno));
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return text.starts_with(byte_order_mark) ? text.substr(byte_order_mark.size()) : text;
}

/// Whether a block comment is open after this line.
bool in_comment_after(std::string_view line, bool in_comment) {
    char quote = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string_view pair = line.substr(i, 2);
        if (quote != 0) {
            if (line[i] == quote) quote = 0;
            if (line[i] == '\\') ++i;
        } else if (pair == (in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            ++i;
        } else if (!in_comment && pair == "//") {
            break;
        } else if (!in_comment && (line[i] == '"' || line[i] == '\'')) {
            quote = line[i];
        }
    }
    return in_comment;
}

struct Directive {
    std::string_view name;
    std::string_view rest;
};

Directive directive_in(std::string_view line) {
    line = trimmed(line);
    if (!line.starts_with('#')) return {};
    line = trimmed(line.substr(1));
    const std::size_t end = std::min(line.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), line.size());
    return {line.substr(0, end), trimmed(line.substr(end))};
}

class Expander {
public:
    explicit Expander(const std::vector<std::string>& include_dirs) : include_dirs_(include_dirs) {}

    std::string expand(const fs::path& path) {
        const std::string text = read_file(path);
        std::error_code ignored;  // a pipe has no canonical path, and needs none
        const fs::path identity = fs::canonical(path, ignored);
        // A file that includes itself, however indirectly, is meant to be stopped by its guard.
        if (std::find(open_.begin(), open_.end(), identity) != open_.end()) return {};
        if (open_.size() == max_depth) throw BuildError("includes nest over 200 deep at " + in_quotes(path.string()));
        open_.push_back(identity);

        std::string source = named_source(path.string(), "");
        bool in_comment = false;
        bool once = false;
        std::string_view rest = text;
        for (std::size_t number = 1; !rest.empty(); ++number) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            rest.remove_prefix(std::min(line.size() + 1, rest.size()));
            const Directive directive = in_comment ? Directive{} : directive_in(line);
            in_comment = in_comment_after(line, in_comment);

            const auto included = directive.name == "include" ? find(directive.rest, path) : std::nullopt;
            const bool says_once = directive.name == "pragma" && directive.rest.starts_with("once");
            once = once || says_once;
            if (included) source += expand(*included) + named_source(path.string(), "", number);
            if (included || says_once) {
                source += in_comment ? "/*\n" : "\n";
            } else {
                source.append(line).append("\n");
            }
            // The compiler skips the #line after an include that is switched off, but counts its lines.
            const bool ends_branch = directive.name == "else" || directive.name == "elif" || directive.name == "endif";
            if (ends_branch && !in_comment && !trimmed(line).ends_with('\\')) {
                source += named_source(path.string(), "", number + 1);
            }
            check_size(source.size(), path);
        }
        open_.pop_back();
        return once ? guarded(source, identity) : source;
    }

private:
    // One that is not found is left to the compiler, which alone knows whether it is switched off.
    [[nodiscard]] std::optional<fs::path> find(std::string_view operand, const fs::path& includer) const {
        const bool local = operand.starts_with('"');
        const std::size_t end = operand.find(local ? '"' : '>', 1);
        if ((!local && !operand.starts_with('<')) || end == std::string_view::npos) return std::nullopt;

        std::vector<fs::path> folders(include_dirs_.begin(), include_dirs_.end());
        if (local) folders.insert(folders.begin(), includer.parent_path());
        for (const fs::path& folder : folders) {
            fs::path candidate = folder / operand.substr(1, end - 1);
            std::error_code missing;
            if (fs::is_regular_file(candidate, missing)) return candidate;
        }
        return std::nullopt;
    }

    static std::string guarded(const std::string& source, const fs::path& identity) {
        const std::string guard = "CLPROG_ONCE_" + std::to_string(fs::hash_value(identity));
        return "\n#ifndef " + guard + "\n#define " + guard + source + "#endif\n";
    }

    const std::vector<std::string>& include_dirs_;
    std::vector<fs::path> open_;
};

}  // namespace

std::string load_source(const std::string& path, const std::vector<std::string>& include_dirs) {
    return Expander(include_dirs).expand(path) + named_source("source", "");
}

}  // namespace clprog
