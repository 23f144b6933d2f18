#include <algorithm>

#include "cuda/translate/passes.hpp"

namespace clprog::cuda {
namespace {

/// The name that a top-level declaration gives to a function, a variable or a type.
std::string name_of(TokenSpan declaration) {
    const std::size_t open = parameter_list(declaration);
    return peek(declaration, open < declaration.size() ? open - 1 : declared_name(declaration)).text;
}

}  // namespace

std::set<std::string> drop_image_code(Tokens& program) {
    std::set<std::string> dropped;
    const auto needs_images = [&](const Token& token) {
        return token.is_identifier() && (token.is_one_of(image_words) || token == "sampler_t");
    };
    if (std::ranges::none_of(program, needs_images)) return dropped;

    Tokens kept;
    for (const TokenSpan declaration : top_level_declarations(program)) {
        // A dropped name counts only where it is called, since a variable elsewhere may well be called `sampler` too.
        bool is_dropped = false;
        for (std::size_t i = 0; i < declaration.size() && !is_dropped; ++i) {
            is_dropped = needs_images(declaration[i]) ||
                         (dropped.contains(declaration[i].text) && peek(declaration, i + 1) == "(");
        }
        if (is_dropped) dropped.insert(name_of(declaration));
        if (!is_dropped) append(kept, declaration);
    }
    program = std::move(kept);
    return dropped;
}

}  // namespace clprog::cuda
