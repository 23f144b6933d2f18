#include "sasmodels/condition.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "sasmodels/c_tokens.hpp"

namespace clprog::sas::detail {
namespace {

using Kind = CToken::Kind;

// What takes the place of a call's name and opening parenthesis, and of its closing one.
const std::map<std::string_view, std::pair<std::string_view, std::string_view>> calls{
    {"fabs", {"abs(", ")"}},          {"fmin", {"min(", ")"}},
    {"fmax", {"max(", ")"}},          {"pown", {"pow(", ")"}},
    {"powr", {"pow(", ")"}},          {"square", {"pow(", ", 2)"}},
    {"cube", {"pow(", ", 3)"}},       {"cbrt", {"pow(", ", 1/3)"}},
    {"ceil", {"(-floor(-(", ")))"}},  {"log10", {"(log(", ")/log(10))"}},
    {"log2", {"(log(", ")/log(2))"}}, {"expm1", {"(exp(", ")-1)"}},
    {"log1p", {"log(1+(", "))"}},     {"isnan", {"(0*(", "))"}},
    {"isinf", {"(0*(", "))"}},        {"isfinite", {"(1+0*(", "))"}},  // a parameter is always finite
};

const std::map<std::string_view, std::string_view> constants{
    {"M_PI", "pi"},          {"M_PI_2", "(pi/2)"},  {"M_PI_4", "(pi/4)"},   {"M_PI_180", "(pi/180)"},
    {"M_4PI_3", "(4*pi/3)"}, {"M_E", "exp(1)"},     {"M_SQRT2", "sqrt(2)"}, {"M_SQRT1_2", "sqrt(0.5)"},
    {"M_LN2", "log(2)"},     {"M_LN10", "log(10)"}, {"true", "1"},          {"false", "0"},
};

std::string as_formula(std::string_view condition, std::span<const std::string> parameters) {
    const std::vector<CToken> tokens = tokenize_c(condition);
    const auto is_at = [&](std::size_t index, std::string_view text) {
        return index < tokens.size() && tokens[index].text == text;
    };

    std::string formula;
    std::vector<std::string_view> closings;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        std::string_view text = tokens[index].text;
        const std::size_t next = index + 1;
        if (index > 0 && !tokens[index].space_before.empty()) formula += ' ';
        const bool is_parameter = std::ranges::count(parameters, text) > 0;
        if (const auto call = calls.find(text); call != calls.end() && is_at(next, "(")) {
            text = call->second.first;
            closings.push_back(call->second.second);
            index = next;
        } else if (text == "(" && (is_at(next, "double") || is_at(next, "float")) && is_at(next + 1, ")")) {
            text = "";
            index = next + 1;
        } else if (text == "(") {
            closings.emplace_back(")");
        } else if (text == ")" && !closings.empty()) {
            text = closings.back();
            closings.pop_back();
        } else if (tokens[index].kind == Kind::Number) {
            text = text.substr(0, text.find_last_not_of("fFlLuU") + 1);
        } else if (!is_parameter && constants.contains(text)) {
            text = constants.at(text);
        }
        formula += text;
    }
    return formula;
}

// `#define INVALID(v) (v.radius < 0)`
std::optional<std::string> opposite_of_invalid(std::string_view source) {
    std::vector<CToken> tokens = tokenize_c(source);
    const auto is_macro = [](const CToken& token) { return token.names_macro && token.text == "INVALID"; };
    tokens.erase(tokens.begin(), std::ranges::find_if(tokens, is_macro));
    const auto ends_macro = [](const CToken& token) { return !token.in_directive || token.kind == Kind::Directive; };
    tokens.erase(std::ranges::find_if(tokens, ends_macro), tokens.end());
    if (tokens.size() < 5) return std::nullopt;

    std::string body;
    for (std::size_t index = 4; index < tokens.size(); ++index) {
        const bool is_member =
            tokens[index].text == tokens[2].text && index + 2 < tokens.size() && tokens[index + 1].text == ".";
        if (is_member) index += 2;
        body += tokens[index].text;
    }
    return "!(" + body + ")";
}

}  // namespace

std::optional<std::string> sasmodels_condition(const std::optional<std::string>& valid,
                                               std::span<const SourceFile> files,
                                               std::span<const std::string> parameters) {
    if (valid) return as_formula(*valid, parameters);
    for (const SourceFile& file : files) {
        if (const auto condition = opposite_of_invalid(file.text)) return as_formula(*condition, parameters);
    }
    return std::nullopt;
}

}  // namespace clprog::sas::detail
