#include "sasmodels/constant_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "sasmodels/c_declarations.hpp"

namespace clprog::sas::detail {
namespace {

// A pointer or array: "name" outside functions, "f name" within f, "f 0" for its first parameter, "f " for its result.
using Key = std::string;

Key key_of(std::string_view function, auto name) { return fmt::format("{} {}", function, name); }

bool means_constant(std::string_view word) { return word == "constant" || word == "pconstant" || word == "__constant"; }

bool is_library_table(std::string_view name) {
    return name == "GAUSS_Z" || name == "GAUSS_W" ||
           (name.starts_with("Gauss") && (name.ends_with("Z") || name.ends_with("Wt")));
}

// Pointers that are assigned to one another, passed or returned must all point into the same memory.
class PointerFlow {
public:
    PointerFlow(std::span<const CToken> tokens, const CCode& code, const CDeclarations& declarations)
        : code_(code), function_at_(declarations.function_at) {
        std::vector<Key> tables{key_of("gauss_weights", 2), key_of("gauss_weights", 3)};
        for (const Key& table : tables) depths_[table] = 2;
        for (const CDeclarator& declarator : declarations.declarators) declare(declarator, tables);
        for (const CToken& token : tokens) {
            if (!is_library_table(token.text)) continue;
            depths_.emplace(token.text, 1);
            tables.emplace_back(token.text);
        }
        add_aliases(tokens, tables);
        for (std::size_t place = 0; place < code.size(); ++place) follow(place);

        while (!tables.empty()) {
            const Key key = std::move(tables.back());
            tables.pop_back();
            if (constant_.insert(key).second) tables.insert(tables.end(), links_[key].begin(), links_[key].end());
        }
    }

    [[nodiscard]] Key key(const CDeclarator& declarator) const {
        if (declarator.parameter) return key_of(declarator.function, *declarator.parameter);
        if (declarator.is_function) return key_of(declarator.function, "");
        const std::string_view name = code_[declarator.name].text;
        return declarator.function.empty() ? Key(name) : key_of(declarator.function, name);
    }

    [[nodiscard]] bool is_constant(const Key& key) const { return constant_.contains(key); }

    /// The pointers and arrays that the expression at this place may evaluate to.
    [[nodiscard]] std::vector<Key> sources(std::size_t begin) const {
        std::vector<Key> keys;
        const std::size_t end = code_.end_of_expression(begin);
        for (std::size_t place = begin; place < end;) {
            const bool is_call = code_.is_name(place) && code_.is(place + 1, "(");
            if (const auto key = is_call ? result_of(code_[place].text) : pointer_at(place)) keys.push_back(*key);
            place = is_call ? code_.skip(place + 1) : code_.is(place, "[") ? code_.skip(place) : place + 1;
        }
        return keys;
    }

private:
    void declare(const CDeclarator& declarator, std::vector<Key>& tables) {
        const Key own = key(declarator);
        const std::size_t depth = declarator.stars + declarator.dimensions;
        if (declarator.function.empty() && declarator.has_value) tables.push_back(own);
        depths_[own] = std::max(depths_[own], depth);
        declared_at_.insert(declarator.name);
        if (declarator.parameter && code_.is_name(declarator.name)) {
            const Key named = key_of(declarator.function, code_[declarator.name].text);
            depths_[named] = depth;
            link(own, named);
        }
        for (std::size_t place = declarator.type_begin; place < declarator.type_end; ++place) {
            if (means_constant(code_[place].text) && (declarator.stars > 0 || declarator.parameter))
                tables.push_back(own);
        }
    }

    // `#define WEIGHTS my_table`
    void add_aliases(std::span<const CToken> tokens, std::vector<Key>& tables) {
        std::string_view macro;
        for (const CToken& token : tokens) {
            if (const auto table = depths_.find(token.text); !macro.empty() && table != depths_.end()) {
                depths_.emplace(macro, table->second);
                tables.emplace_back(macro);
            }
            macro = token.names_macro ? token.text : std::string_view();
        }
    }

    [[nodiscard]] std::optional<Key> result_of(std::string_view function) const {
        const auto found = depths_.find(key_of(function, ""));
        return found != depths_.end() && found->second > 0 ? std::optional(found->first) : std::nullopt;
    }

    [[nodiscard]] std::size_t after_subscripts(std::size_t name) const {
        std::size_t place = name + 1;
        while (code_.is(place, "[")) place = code_.skip(place);
        return place;
    }

    [[nodiscard]] bool is_unary(std::size_t place, std::string_view symbol) const {
        const CToken& before = code_[place - 1];
        const bool follows_operand =
            before.kind == CToken::Kind::Symbol ? before.text == ")" || before.text == "]" : before.text != "return";
        return code_.is(place, symbol) && !follows_operand;
    }

    // The pointer or array named at this place, unless it is dereferenced down to a number.
    [[nodiscard]] std::optional<Key> pointer_at(std::size_t place) const {
        if (!code_.is_name(place)) return std::nullopt;
        auto found = depths_.find(key_of(function_at_[place], code_[place].text));
        if (found == depths_.end() || code_[place].at_file_scope) found = depths_.find(code_[place].text);
        if (found == depths_.end()) return std::nullopt;

        std::size_t used = 0;
        if (!declared_at_.contains(place)) {
            for (std::size_t next = place + 1; code_.is(next, "["); next = code_.skip(next)) ++used;
            for (std::size_t star = place - 1; is_unary(star, "*"); --star) ++used;
        }
        const std::size_t depth = found->second + (is_unary(place - 1, "&") ? 1 : 0);
        return used < depth ? std::optional(found->first) : std::nullopt;
    }

    void follow(std::size_t place) {
        if (!code_.is_name(place)) return;
        if (code_.is(place, "return")) return flow_into(key_of(function_at_[place], ""), place + 1);
        if (code_.is(place + 1, "(") && !code_[place].at_file_scope) {
            const std::vector<std::size_t> starts = code_.arguments(place + 1);
            for (std::size_t index = 0; index < starts.size(); ++index) {
                flow_into(key_of(code_[place].text, index), starts[index]);
            }
            return;
        }
        const std::size_t next = after_subscripts(place);
        if (!code_.is(next, "=")) return;
        if (const auto target = pointer_at(place)) flow_into(*target, next + 1);
    }

    void flow_into(const Key& target, std::size_t expression) {
        if (!depths_.contains(target) || depths_.at(target) == 0) return;
        for (const Key& source : sources(expression)) {
            link(target, source);
        }
    }

    void link(const Key& one, const Key& other) {
        links_[one].push_back(other);
        links_[other].push_back(one);
    }

    const CCode& code_;
    std::span<const std::string_view> function_at_;
    std::map<Key, std::size_t, std::less<>> depths_;  // how many subscripts lead to a number
    std::set<std::size_t> declared_at_;
    std::map<Key, std::vector<Key>> links_;
    std::set<Key> constant_;
};

// New spellings of tokens.
using Edits = std::map<const CToken*, std::string>;

// The type and qualifiers that this declarator needs, or nothing if those that are written will do.
std::optional<std::string> type_for(const CDeclarator& declarator, const CCode& code, const PointerFlow& flow) {
    const bool is_pointer = declarator.stars > 0 || declarator.parameter;
    const bool is_constant = flow.is_constant(flow.key(declarator)) && (is_pointer || declarator.function.empty());
    const bool is_local = !declarator.function.empty() && !declarator.is_function && !is_pointer;
    std::string type = is_constant ? "__constant" : "";
    bool is_changed = is_constant;
    bool is_fixed = declarator.dimensions > 0 && declarator.has_value;
    for (std::size_t place = declarator.type_begin; place < declarator.type_end; ++place) {
        is_fixed = is_fixed || code.is(place, "const") || means_constant(code[place].text);
    }
    for (std::size_t place = declarator.type_begin; place < declarator.type_end; ++place) {
        const std::string_view word = code[place].text;
        if (is_constant && (word == "const" || means_constant(word))) continue;
        // A function may hold neither static nor constant data, but its own copy of a fixed table does as well.
        const bool is_forbidden = is_local && is_fixed && (word == "static" || means_constant(word));
        is_changed = is_changed || is_forbidden;
        if (!is_forbidden) type += fmt::format(" {}", word);
    }
    return is_changed ? std::optional(type) : std::nullopt;
}

void respell_declarations(const CCode& code, const CDeclarations& declarations, const PointerFlow& flow, Edits& edits) {
    std::optional<std::string> type_before;
    for (const CDeclarator& declarator : declarations.declarators) {
        const std::optional<std::string> type = type_for(declarator, code, flow);
        std::string written;
        for (std::size_t place = declarator.type_begin; place < declarator.type_end; ++place) {
            written += fmt::format(" {}", code[place].text);
            if (type && declarator.begin == declarator.type_end) {
                edits[&code[place]] = place == declarator.type_begin ? *type + " " : "";
            }
        }
        // In `double x, *w`, only w may point into constant memory.
        if (declarator.begin != declarator.type_end && type != type_before) {
            edits[&code[declarator.begin - 1]] = fmt::format("; {} ", type.value_or(written));
        }
        if (type && declarator.function.empty() && declarator.stars > 0) {
            edits[&code[declarator.name]] = fmt::format(" __constant {}", code[declarator.name].text);
        }
        type_before = type;
    }
}

// The library's polynomials take their coefficients from constant memory, and have a second version for private arrays.
void choose_polynomials(const CCode& code, const PointerFlow& flow, const DefinedNames& defined, Edits& edits) {
    for (std::size_t place = 0; place < code.size(); ++place) {
        if (!code.is(place, "polevl") && !code.is(place, "p1evl")) continue;
        const std::vector<std::size_t> starts = code.arguments(place + 1);
        if (defined.contains(code[place].text) || starts.size() != 3) continue;
        const std::vector<Key> coefficients = flow.sources(starts[1]);
        if (!coefficients.empty() && !flow.is_constant(coefficients[0])) {
            edits[&code[place]] = fmt::format("private_{}", code[place].text);
        }
    }
}

}  // namespace

std::vector<SourceFile> place_in_constant_memory(std::vector<SourceFile> files) {
    std::vector<CToken> tokens;
    std::vector<std::size_t> ends;
    for (const SourceFile& file : files) {
        const std::vector<CToken> own = tokenize_c(file.text);
        tokens.insert(tokens.end(), own.begin(), own.end());
        ends.push_back(tokens.size());
    }
    const CCode code(tokens);
    const CDeclarations declarations = find_declarations(code);
    const PointerFlow flow(tokens, code, declarations);
    Edits edits;
    respell_declarations(code, declarations, flow, edits);
    DefinedNames defined;
    defined.add(tokens);
    choose_polynomials(code, flow, defined, edits);

    std::size_t next = 0;
    for (std::size_t file = 0; file < files.size(); ++file) {
        std::string text;
        for (; next < ends[file]; ++next) {
            const auto edit = edits.find(&tokens[next]);
            text += tokens[next].space_before + (edit == edits.end() ? tokens[next].text : edit->second);
        }
        files[file].text = std::move(text);
    }
    return files;
}

}  // namespace clprog::sas::detail
