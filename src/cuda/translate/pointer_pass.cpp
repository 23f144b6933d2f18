// Without types, this pass cannot tell which expressions are pointers. It wraps those that may be, and the prelude's
// `any_pointer` leaves all others as they are.
#include <algorithm>
#include <map>
#include <set>

#include "cuda/translate/passes.hpp"

namespace clprog::cuda {
namespace {

bool is_pointer_parameter(TokenSpan parameter) {
    return declares_pointer(parameter) ||
           std::ranges::any_of(parameter, [](const Token& token) { return token == "["; });
}

/// One past the last token of the assignment's or the return statement's value, which begins at `first`.
std::size_t end_of_value(TokenSpan tokens, std::size_t first) {
    int open_questions = 0;
    std::size_t i = first;
    for (; i < tokens.size() && !tokens[i].is_one_of(", ;") && !tokens[i].closes(); ++i) {
        if (tokens[i] == "?") ++open_questions;
        if (tokens[i] == ":" && open_questions-- == 0) break;
        if (tokens[i].opens()) i = closing(tokens, i);
    }
    return i;
}

class PointerPass {
public:
    PointerPass(TokenSpan program, const Declarations& declarations)
        : program_(program), declarations_(declarations), starts_(program.size()), ends_(program.size()) {}

    Tokens run() && {
        find_pointer_names();
        for (const TokenSpan declaration : top_level_declarations(program_)) {
            const std::size_t open = parameter_list(declaration);
            if (open == declaration.size()) continue;
            note_function(declaration[open - 1].text, enclosed(declaration, open));
            if (declaration.back() != "}") continue;
            mark_body(declaration.subspan(closing(declaration, open)), declares_pointer(declaration.first(open)));
        }
        Tokens out;
        for (std::size_t i = 0; i < program_.size(); ++i) {
            out.insert(out.end(), starts_[i], program_[i].with("::opencl::any_pointer("));
            out.push_back(program_[i]);
            out.insert(out.end(), ends_[i], program_[i].with(")", TokenKind::Symbol));
        }
        return out;
    }

private:
    void find_pointer_names() {
        for (std::size_t i = 1; i < program_.size(); ++i) {
            const Token& before = program_[i - 1];
            const bool follows_type = declarations_.starts_type(before) || before.is_one_of("void ,") ||
                                      peek(program_, i - 2).is_one_of("struct union enum");
            if (program_[i] != "*" || !follows_type) continue;
            std::size_t name = i;
            while (peek(program_, name).is_one_of("* const volatile") || peek(program_, name).is_one_of(restrict_words))
                ++name;
            pointer_names_.insert(peek(program_, name).text);
        }
    }

    void note_function(const std::string& name, TokenSpan parameter_tokens) {
        std::vector<bool> pointers;
        for (const TokenSpan parameter : split(parameter_tokens, ","))
            pointers.push_back(is_pointer_parameter(parameter));
        takes_pointer_.emplace(name, pointers);
        // The types of its arguments must still choose among an `overloadable` function's definitions.
        const bool is_definition = peek(program_, index_of(parameter_tokens) + parameter_tokens.size() + 1) != ";";
        if (is_definition && !defined_.insert(name).second) takes_pointer_[name].clear();
    }

    void mark_body(TokenSpan body, bool returns_pointer) {
        for (std::size_t i = 1; i + 1 < body.size(); ++i) {
            const bool assigns_pointer = body[i] == "=" && pointer_names_.contains(body[i - 1].text);
            if (assigns_pointer || (returns_pointer && body[i] == "return")) {
                mark(body.subspan(i + 1, end_of_value(body, i + 1) - i - 1));
            }
            const auto callee = body[i].is_one_of("(") ? takes_pointer_.find(body[i - 1].text) : takes_pointer_.end();
            if (callee == takes_pointer_.end()) continue;
            const auto arguments = split(enclosed(body, i), ",");
            for (std::size_t n = 0; n < std::min(arguments.size(), callee->second.size()); ++n) {
                if (callee->second[n]) mark(arguments[n]);
            }
        }
    }

    // An expression with no identifier may be a literal 0, which would stop being a null pointer if it were wrapped.
    void mark(TokenSpan value) {
        const auto is_name = [](const Token& token) { return token.is_identifier() && token != "NULL"; };
        if (std::ranges::none_of(value, is_name) || value[0] == "{" || declarations_.starts_type(value[0])) return;
        ++starts_[index_of(value)];
        ++ends_[index_of(value) + value.size() - 1];
    }

    [[nodiscard]] std::size_t index_of(TokenSpan part) const {
        return static_cast<std::size_t>(part.data() - program_.data());
    }

    TokenSpan program_;
    const Declarations& declarations_;
    std::set<std::string> pointer_names_;
    std::map<std::string, std::vector<bool>> takes_pointer_;  // for each parameter of each function
    std::set<std::string> defined_;
    std::vector<std::size_t> starts_;  // how many wrapped values begin at each token
    std::vector<std::size_t> ends_;
};

}  // namespace

Tokens translate_pointer_conversions(TokenSpan program, const Declarations& declarations) {
    return PointerPass(program, declarations).run();
}

}  // namespace clprog::cuda
