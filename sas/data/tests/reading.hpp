// Shorthands for the tests of the readers.
#pragma once

#include <clprog/sas/data.hpp>

#include "support/catch.hpp"

#include <fstream>
#include <sstream>

namespace reading {

using namespace clprog::sas;
using Values = std::vector<double>;

inline std::string contents(const std::filesystem::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
}

inline std::string sample(std::string_view name) { return contents(std::filesystem::path(CLPROG_SAMPLES) / name); }

inline std::string edited(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

inline DataSet only_set(std::string_view bytes, const ReadOptions& options = {}) {
    std::vector<DataSet> sets = parse_data(bytes, options);
    REQUIRE(sets.size() == 1);
    return sets[0];
}

inline std::string refusal(std::string_view bytes, const ReadOptions& options = {}) {
    try {
        return "accepted, with " + std::to_string(parse_data(bytes, options)[0].size()) + " points";
    } catch (const DataError& error) {
        return error.what();
    }
}

inline std::string notices(const DataSet& set) {
    std::string text;
    for (const std::string& notice : set.notices) text += notice + "\n";
    return text;
}

inline const Curve& curve(const DataSet& set) { return std::get<Curve>(set.points); }
inline const Pattern& pattern(const DataSet& set) { return std::get<Pattern>(set.points); }

/// Equal but for the rounding of a unit's conversion.
inline auto near(const Values& expected) { return Catch::Matchers::Approx(expected).epsilon(1e-12); }

}  // namespace reading
