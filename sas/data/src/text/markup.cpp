#include "text/markup.hpp"

#include <regex>
#include <vector>

namespace clprog::sas::data {
namespace {

constexpr std::size_t longest_marked_text = 2000;  // std::regex recurses for each character that it matches

struct Rewrite {
    std::regex pattern;
    const char* replacement;

    Rewrite(const char* from, const char* to) : pattern(from), replacement(to) {}
};

/// The order matters: a command comes before any shorter one that it starts with, as \Sigma does before Igor's \S.
std::vector<Rewrite> make_rewrites() {
    return {
        {R"(\\\\)", R"(\)"},

        // Special characters, by name or by code.
        {R"([\\#]AA\b|\\[aA]ngstrom|\\(mathring|r|overset\{\\circ\}) ?\{A\}|&(Aring|angst|#197|#8491|#x[cC]5);)", "Å"},
        {R"(\\\(197\)|\\x\((00C5|212B)\)|\\305|\\(U\+|u)(00[cC]5|212[bB])|\\cE\\C)", "Å"},
        {R"([\\#](text|up)?mu ?|&(mu|micro|#181|#956);|\\\(181\)|\\265)", "µ"},
        {R"(&(minus|#8722);)", "-"},
        {R"([\\#&](sigma|Sigma|delta|Delta|theta|Omega|pi)[ ;]?)", "$1"},

        // Greek letters from the font Symbol, all brought to Origin's form first.
        {R"(\{/Symbol[^ }]* +(\w)\}|\\F'Symbol'(\w)|\\x(\w)(?=\\))", R"(\g($1$2$3))"},
        {R"(\\g\(m\))", "µ"},
        {R"(\\g\([sS]\))", "σ"},
        {R"(\\g\([dD]\))", "Δ"},
        {R"(\\g\(q\))", "θ"},
        {R"(\\g\(W\))", "Ω"},

        // Origin.
        {R"(\\\+\(([^()]*)\))", "^$1"},
        {R"(\\-\(([^()]*)\))", "_$1"},
        {R"(\\(?:[ibu]|[pc]\d+|f:[^(]*)\(((?:[^()]|\([^()]*\))*)\))", "$1"},

        // LaTeX, with siunitx.
        {R"(\\(?:math|text)[a-z]*\{([^{}]*)\})", "$1"},
        {R"(\\frac\{([^{}]*)\}\{([^{}]*)\})", "$1/$2"},
        {R"(\\(per|nano|micro|milli|centi|meter|metre|steradian|%))", "$1"},
        {R"( ?\\(cdot|times) ?)", "*"},
        {R"(\\[,;: ]|~)", " "},
        {R"(\\(left|right|rm|it|bf|math[a-z]+|text[a-z]*|si|unit|mbox|!) ?)", ""},

        // Igor, Grace, PGPLOT and HTML.
        {R"(\\u(-?\d)\\d)", "^$1"},
        {R"(\\S|<sup>)", "^"},
        {R"(\\[Bs]|<sub>)", "_"},
        {R"(\\([MN0]|F'[^']*'|Zr\d{3}|[Zf]\d\d|K\([^)]*\)|f\{[^}]*\})|</(sup|sub|i|b)>|<[ib]>)", ""},

        // gnuplot's fonts, and then all grouping.
        {R"(\{/[^ }]* |[${}])", ""},
    };
}

}  // namespace

std::string without_markup(std::string_view text) {
    std::string plain(text);
    if (text.size() > longest_marked_text || text.find_first_of("\\$<&{#") == std::string_view::npos) return plain;
    static const std::vector<Rewrite> rewrites = make_rewrites();
    for (const auto& [pattern, replacement] : rewrites) plain = std::regex_replace(plain, pattern, replacement);
    return plain;
}

}  // namespace clprog::sas::data
