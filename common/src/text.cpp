#include "common/text.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace clprog::common {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replaced = diagonal + (same(letter, b[j]) ? 0 : 1);
            diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, replaced}));
        }
    }
    return row.back();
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

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start <= text.size(); start += pieces.back().size() + 1) {
        pieces.push_back(text.substr(start, text.find(separator, start) - start));
    }
    return pieces;
}

std::string_view trim(std::string_view text, std::string_view unwanted) {
    const std::size_t first = text.find_first_not_of(unwanted);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(unwanted) + 1 - first);
}

bool is_identifier(std::string_view text) {
    const auto allowed = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
    return !text.empty() && (text[0] < '0' || text[0] > '9') && std::ranges::all_of(text, allowed);
}

}  // namespace clprog::common
