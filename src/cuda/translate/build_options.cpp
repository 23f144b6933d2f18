#include "cuda/translate/build_options.hpp"

#include <algorithm>
#include <array>

#include <clprog/error.hpp>
#include "core/concat.hpp"

namespace clprog::cuda {

using detail::concat;

namespace {

// These ask for what we always do, or only permit something.
constexpr std::array options_without_effect = {
    "-cl-kernel-arg-info",        "-cl-mad-enable",  "-cl-no-signed-zeros", "-cl-finite-math-only",
    "-cl-strict-aliasing",        "-cl-opt-disable", "-cl-nv-verbose",      "-cl-unsafe-math-optimizations",
    "-cl-uniform-work-group-size"};

// Double quotes keep spaces within a word, and stay in it: -DNAME="text" defines a string.
std::vector<std::string> split_words(const std::string& options) {
    std::vector<std::string> words(1);
    bool is_quoted = false;
    for (const char c : options) {
        if (c == '"') is_quoted = !is_quoted;
        const bool ends_word = c == '\n' || (!is_quoted && (c == ' ' || c == '\t' || c == '\r'));
        if (!ends_word) words.back() += c;
        if (ends_word && !words.back().empty()) words.emplace_back();
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

void add_valued_option(BuildOptions& parsed, char letter, std::string value) {
    if (letter == 'I') {
        std::erase(value, '"');
        parsed.include_dirs.push_back(value);
    } else if (letter == 'U') {
        parsed.directives += concat("#undef ", value, "\n");
    } else if (const auto equals = value.find('='); equals == std::string::npos) {
        parsed.directives += concat("#define ", value, " 1\n");
    } else {
        parsed.directives += concat("#define ", value.substr(0, equals), " ", value.substr(equals + 1), "\n");
    }
}

}  // namespace

BuildOptions parse_build_options(const std::string& options) {
    BuildOptions parsed;
    bool rounds_correctly = false;
    const auto words = split_words(options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        if (word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I")) {
            if (word.size() == 2 && ++i == words.size())
                throw BuildError("the build option " + word + " needs a value");
            add_valued_option(parsed, word[1], word.size() == 2 ? words[i] : word.substr(2));
        } else if (word == "-cl-single-precision-constant") {
            parsed.single_precision_constants = true;
        } else if (word == "-cl-fp32-correctly-rounded-divide-sqrt") {
            rounds_correctly = true;
        } else if (word == "-cl-fast-relaxed-math") {
            parsed.directives += "#define __FAST_RELAXED_MATH__ 1\n";
            parsed.nvrtc.emplace_back("--use_fast_math");
        } else if (word == "-cl-denorms-are-zero") {
            parsed.nvrtc.emplace_back("--ftz=true");
        } else if (word.starts_with("-cl-nv-maxrregcount=")) {
            parsed.nvrtc.push_back("--maxrregcount" + word.substr(word.find('=')));
        } else if (word == "-g") {
            parsed.nvrtc.emplace_back("--generate-line-info");
        } else if (word == "-w") {
            parsed.nvrtc.emplace_back("--disable-warnings");
        } else if (word == "-Werror") {
            parsed.warnings_are_errors = true;
        } else if (!word.starts_with("-cl-std=CL") && std::ranges::count(options_without_effect, word) == 0) {
            throw BuildError(concat("the build option ", word, " is not supported on CUDA"));
        }
    }
    // OpenCL allows single-precision division and roots a few ulp, and NVIDIA's OpenCL driver takes them too.
    if (!rounds_correctly) parsed.nvrtc.insert(parsed.nvrtc.end(), {"--prec-div=false", "--prec-sqrt=false"});
    return parsed;
}

}  // namespace clprog::cuda
