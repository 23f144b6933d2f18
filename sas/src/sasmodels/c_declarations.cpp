#include "sasmodels/c_declarations.hpp"

namespace clprog::sas::detail {
namespace {

bool is_symbol_of(const CToken& token, std::string_view symbols) {
    return token.kind == CToken::Kind::Symbol && !token.text.empty() &&
           symbols.find(token.text[0]) != std::string_view::npos;
}

class DeclarationFinder {
public:
    explicit DeclarationFinder(const CCode& code) : code_(code) {
        for (std::size_t place = 0; place < code.size(); ++place) {
            if (place == 0 || is_symbol_of(code[place - 1], ";{}")) read_declaration(place);
            found_.function_at.push_back(function_);
        }
    }

    [[nodiscard]] CDeclarations result() && { return std::move(found_); }

private:
    // Within a function, `a * b` is a declaration only if `a` is known to be a type.
    [[nodiscard]] std::optional<CDeclarator> read_type(std::size_t begin) const {
        static const NameSet type_words{"SAS_DOUBLE", "char",      "const",  "constant", "double", "float",
                                        "int",        "int32_t",   "long",   "short",    "size_t", "static",
                                        "unsigned",   "pconstant", "struct", "void"};
        std::size_t end = begin;
        bool is_known = code_[begin].at_file_scope;
        for (; code_.is_name(end); ++end) is_known = is_known || type_words.contains(code_[end].text);
        const bool ends_with_name = end > begin && !code_.is(end, "*") && !type_words.contains(code_[end - 1].text);
        if (ends_with_name) --end;
        if (end == begin || !is_known || code_.is(begin, "typedef") || code_.is(begin, "return")) return std::nullopt;
        return CDeclarator{.type_begin = begin, .type_end = end};
    }

    // Gives the place after the name and its dimensions.
    std::size_t read_declarator(std::size_t place, CDeclarator& declarator) const {
        declarator.begin = place;
        for (; code_.is(place, "*") || code_.is(place, "const") || code_.is(place, "restrict"); ++place) {
            if (code_.is(place, "*")) ++declarator.stars;
        }
        declarator.name = place;
        if (code_.is_name(place)) ++place;
        for (; code_.is(place, "["); place = code_.skip(place)) ++declarator.dimensions;
        return place;
    }

    void read_declaration(std::size_t begin) {
        const std::optional<CDeclarator> type = read_type(begin);
        if (!type) return;
        for (std::size_t place = type->type_end;; ++place) {
            CDeclarator declarator = *type;
            place = read_declarator(place, declarator);
            if (!code_.is_name(declarator.name)) return;
            if (code_.is(place, "(")) return read_function(declarator, place);
            declarator.function = code_[begin].at_file_scope ? std::string_view() : function_;
            declarator.has_value = code_.is(place, "=");
            found_.declarators.push_back(declarator);
            place = code_.end_of_expression(place);
            if (!code_.is(place, ",")) return;
        }
    }

    void read_function(CDeclarator function, std::size_t opening) {
        function.function = code_[function.name].text;
        function.is_function = true;
        found_.declarators.push_back(function);
        const std::vector<std::size_t> starts = code_.arguments(opening);
        for (std::size_t index = 0; index < starts.size(); ++index) {
            std::optional<CDeclarator> parameter = read_type(starts[index]);
            if (!parameter) continue;
            read_declarator(parameter->type_end, *parameter);
            parameter->function = function.function;
            parameter->parameter = index;
            found_.declarators.push_back(*parameter);
        }
        if (code_.is(code_.skip(opening), "{")) function_ = function.function;
    }

    const CCode& code_;
    CDeclarations found_;
    std::string_view function_;
};

}  // namespace

CCode::CCode(std::span<const CToken> tokens) {
    std::vector<std::size_t> open;
    for (const CToken& token : tokens) {
        if (token.in_directive) continue;
        if (is_symbol_of(token, "([{")) open.push_back(size());
        tokens_.push_back(&token);
        ends_.push_back(size());
        if (is_symbol_of(token, ")]}") && !open.empty()) {
            ends_[open.back()] = size();
            open.pop_back();
        }
    }
}

const CToken& CCode::operator[](std::size_t place) const {
    static const CToken nothing;
    return place < size() ? *tokens_[place] : nothing;
}

std::size_t CCode::end_of_expression(std::size_t place) const {
    while (place < size() && !is_symbol_of((*this)[place], ",;)]}")) place = skip(place);
    return place;
}

std::vector<std::size_t> CCode::arguments(std::size_t opening) const {
    std::vector<std::size_t> starts{opening + 1};
    for (std::size_t end = 0; is(end = end_of_expression(starts.back()), ",");) starts.push_back(end + 1);
    return starts;
}

CDeclarations find_declarations(const CCode& code) { return DeclarationFinder(code).result(); }

}  // namespace clprog::sas::detail
