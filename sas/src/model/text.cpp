#include "model/text.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace clprog::sas::detail {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
    std::vector<std::size_t> spec(b.size() + 1);
    std::iota(spec.begin(), spec.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = spec[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replaced = diagonal + (same(letter, b[j]) ? 0 : 1);
            diagonal = std::exchange(spec[j + 1], std::min({spec[j] + 1, spec[j + 1] + 1, replaced}));
        }
    }
    return spec.back();
}

}  // namespace

std::string suggestion(std::string_view wrong, std::span<const std::string> names) {
    if (names.empty()) return {};
    wrong = wrong.substr(0, 100);
    // A name that holds the whole of the wrong one, as radius_polar holds radius, is nearer than its length suggests.
    const auto distance = [wrong](const std::string& name) {
        return edit_distance(wrong, name) * (name.find(wrong) == std::string::npos ? 8 : 1);
    };
    return "; did you mean '" + *std::ranges::min_element(names, {}, distance) + "'?";
}

std::string join(std::span<const std::string> words, std::string_view separator) {
    std::string text;
    for (const auto& word : words) text.append(&word == words.data() ? "" : separator).append(word);
    return text;
}

bool is_identifier(std::string_view text) {
    const auto allowed = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
    return !text.empty() && (text[0] < '0' || text[0] > '9') && std::ranges::all_of(text, allowed);
}

}  // namespace clprog::sas::detail
