#include "plot/gnuplot.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "common/encoding.hpp"
#include "io/console.hpp"
#include "platform/process.hpp"

namespace clsas {
namespace {

std::string replaced(std::string_view text, std::string_view old, std::string_view replacement) {
    std::string result;
    for (std::size_t at = text.find(old); at != std::string_view::npos; at = text.find(old)) {
        result.append(text.substr(0, at)).append(replacement);
        text.remove_prefix(at + old.size());
    }
    return result.append(text);
}

}  // namespace

std::string gnuplot_text(std::string_view text) {
    // XML allows neither invalid UTF-8 nor these two characters, and a file's name may hold any of them.
    const std::string valid = replaced(replaced(clprog::common::to_utf8(text), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
    // gnuplot expands backquotes and macros before it parses a line, so each special character is written in octal.
    // After a leading 0 it reads three more digits, so all three are given, or it would take one from the text.
    std::string quoted = "\"";
    for (const char character : printable(valid)) {
        const bool special = std::string_view("\"'`@\\#;$&<>\t").find(character) != std::string_view::npos;
        quoted += special ? fmt::format("\\0{:03o}", static_cast<int>(character)) : std::string(1, character);
    }
    return quoted + '"';
}

std::string with_text_escaped(std::string_view svg) {
    return replaced(replaced(svg, "]]>", "]]&gt;"), "&#x", "&amp;#x");
}

std::string run_gnuplot(std::string_view script) {
    ProgramResult result = run_program({gnuplot_program, "--default-settings"}, script);
    if (!result.succeeded || result.output.empty()) throw std::runtime_error("gnuplot failed:\n" + result.messages);
    return std::move(result.output);
}

}  // namespace clsas
