#include "cuda/translate/preprocessor.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "core/concat.hpp"
#include "cuda/translate/constant_expression.hpp"

namespace clprog::cuda {

using detail::concat;

namespace {

constexpr int deepest_include = 200;

const std::string& macro_name(const Token& directive, TokenSpan operands) {
    if (!peek(operands, 0).is_identifier()) fail_at(directive, concat(directive.text, " needs a macro name"));
    return operands[0].text;
}

std::string unquote(const std::string& literal) {
    std::string text;
    for (std::size_t i = 1; i + 1 < literal.size(); ++i) text += literal[literal[i] == '\\' ? ++i : i];
    return text;
}

}  // namespace

Tokens Preprocessor::run(std::string_view source, const std::string& file) {
    read(source, file);
    if (!conditionals_.empty()) fail_at(conditionals_.back().start, "this conditional has no #endif");
    expand_pending();
    return std::exchange(output_, {});
}

void Preprocessor::read(std::string_view source, const std::string& file) {
    const auto outer_file = std::exchange(file_, std::make_shared<const std::string>(file));
    const long outer_shift = std::exchange(line_shift_, 0);
    for (Tokens& line : tokenize(source, file)) {
        for (Token& token : line) token.location = {file_, token.location.line + line_shift_};
        if (line[0] != "#") {
            if (is_active()) append(pending_, line);
        } else if (peek(line, 1).is_one_of("if ifdef ifndef elif else endif")) {
            branch(line[1], TokenSpan(line).subspan(2));
        } else if (line.size() > 1 && is_active()) {
            obey(line[1], TokenSpan(line).subspan(2));
        }
    }
    file_ = outer_file;
    line_shift_ = outer_shift;
}

void Preprocessor::include(const Token& name, TokenSpan operands) {
    const std::string spelled = spell(peek(operands, 0).is_identifier() ? macros_.expand(operands) : operands);
    if (spelled.size() < 3) fail_at(name, "#include needs a file name");
    if (include_depth_ == deepest_include) fail_at(name, concat("includes nest more than ", deepest_include, " deep"));

    auto directories = include_dirs_;
    directories.insert(directories.begin(), std::filesystem::path(*file_).parent_path());
    for (const std::filesystem::path directory : directories) {
        std::error_code error;
        const auto path = std::filesystem::canonical(directory / spelled.substr(1, spelled.size() - 2), error);
        if (error || !std::filesystem::is_regular_file(path, error)) continue;
        if (included_once_.contains(path)) return;
        const std::ifstream file(path, std::ios::binary);
        if (!file) fail_at(name, concat("cannot read ", path.string()));
        std::ostringstream text;
        text << file.rdbuf();
        ++include_depth_;
        read(text.view(), path);
        --include_depth_;
        return;
    }
    fail_at(name, concat(spelled, " was not found"));
}

void Preprocessor::branch(const Token& name, TokenSpan operands) {
    if (name.is_one_of("if ifdef ifndef")) conditionals_.push_back({.start = name, .is_decided = !is_active()});
    if (conditionals_.empty()) fail_at(name, concat("#", name.text, " has no #if"));
    if (name == "endif") {
        conditionals_.pop_back();
        return;
    }
    Conditional& conditional = conditionals_.back();
    if (conditional.had_else) fail_at(name, concat("#", name.text, " follows #else"));
    conditional.had_else = name == "else";
    conditional.is_active = !conditional.is_decided && (conditional.had_else || holds(name, operands));
    conditional.is_decided = conditional.is_decided || conditional.is_active;
}

bool Preprocessor::holds(const Token& name, TokenSpan operands) {
    if (name.is_one_of("ifdef ifndef")) return macros_.is_defined(macro_name(name, operands)) == (name == "ifdef");

    Tokens expression;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        if (operands[i] != "defined") {
            expression.push_back(operands[i]);
            continue;
        }
        const bool is_bracketed = peek(operands, i + 1) == "(";
        const auto& macro = macro_name(operands[i], is_bracketed ? enclosed(operands, i + 1) : operands.subspan(i + 1));
        expression.push_back(name.with(macros_.is_defined(macro) ? "1" : "0", TokenKind::Number));
        i = is_bracketed ? closing(operands, i + 1) : i + 1;
    }
    expression = macros_.expand(expression);
    for (Token& token : expression) {
        if (token.is_identifier()) token = token.with(token == "true" ? "1" : "0", TokenKind::Number);
    }
    const auto value = evaluate_constant(expression);
    if (!value) fail_at(name, concat("'", spell(operands), "' is no integer constant expression"));
    return *value != 0;
}

void Preprocessor::obey(const Token& name, TokenSpan operands) {
    expand_pending();
    if (name == "define") {
        macro_name(name, operands);
        macros_.define(operands);
    } else if (name == "undef") {
        macros_.undefine(macro_name(name, operands));
    } else if (name == "line") {
        renumber(name, macros_.expand(operands));
    } else if (name == "pragma") {
        pragma(name, operands);
    } else if (name == "warning") {
        warnings_ += concat(*file_, ":", name.location.line, ": warning: ", spell(operands), "\n");
    } else if (name == "error") {
        fail_at(name, spell(operands));
    } else if (name == "include") {
        include(name, operands);
    } else {
        fail_at(name, concat("#", name.text, " is no directive"));
    }
}

void Preprocessor::renumber(const Token& name, TokenSpan operands) {
    constexpr std::int64_t last_line = 0x7FFFFFFF;
    const auto number = operands.empty() ? std::nullopt : evaluate_constant(operands.first(1));
    if (!number || *number < 0 || *number > last_line) fail_at(name, "#line needs a line number");
    line_shift_ += *number - (name.location.line + 1);
    if (peek(operands, 1).kind == TokenKind::Quoted) {
        file_ = std::make_shared<const std::string>(unquote(operands[1].text));
    }
}

// Other pragmas are hints, or enable extensions that are always on here.
void Preprocessor::pragma(const Token& place, TokenSpan operands) {
    if (peek(operands, 0) == "unroll") {
        output_.push_back(place.with("#pragma " + spell(macros_.expand(operands)), TokenKind::Pragma));
    } else if (peek(operands, 0) == "nounroll") {
        output_.push_back(place.with("#pragma unroll 1", TokenKind::Pragma));
    } else if (peek(operands, 0) == "once") {
        included_once_.insert(*place.location.file);
    } else if (peek(operands, 1) == "FP_CONTRACT" && peek(operands, 2) == "OFF") {
        forbids_contraction_ = true;
    } else if (peek(operands, 0).is_one_of("pack push_macro pop_macro")) {
        fail_at(place, concat("#pragma ", operands[0].text, " is not supported on CUDA"));
    }
}

void Preprocessor::expand_pending() {
    Tokens tokens = macros_.expand(std::exchange(pending_, {}));
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "_Pragma" && peek(tokens, i + 2).kind == TokenKind::Quoted) {
            for (const Tokens& line : tokenize(unquote(tokens[i + 2].text), "")) pragma(tokens[i], line);
            i += 3;
        } else {
            output_.push_back(std::move(tokens[i]));
        }
    }
}

}  // namespace clprog::cuda
