#include "io/values.hpp"

#include <fmt/format.h>

#include <charconv>
#include <clprog/sas/data.hpp>
#include <cmath>
#include <limits>
#include <optional>

#include "io/console.hpp"

namespace clsas {
namespace {

namespace sas = clprog::sas;

std::optional<double> to_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const char* const end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
    if (error != std::errc{} || stop != end) return std::nullopt;
    return value;
}

sas::Value parse_value(std::string_view text) {
    if (const auto number = to_number(text)) return *number;
    if (text.starts_with('@')) return sas::read_weight_table(text == "@-" ? "/dev/stdin" : text.substr(1));
    return std::string(text);
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> fields;
    for (std::size_t start = 0; start <= text.size(); start += fields.back().size() + 1) {
        fields.push_back(text.substr(start, text.find(separator, start) - start));
    }
    return fields;
}

double parse_number(std::string_view text, std::string_view context) {
    const auto number = to_number(text);
    if (!number || !std::isfinite(*number)) {
        throw UsageError(fmt::format("{}: '{}' is not a finite number", context, text));
    }
    return *number;
}

std::size_t parse_count(std::string_view text, std::size_t least, std::size_t most, std::string_view context) {
    const double count = parse_number(text, context);
    if (count < static_cast<double>(least) || count > static_cast<double>(most) || count != std::floor(count)) {
        throw UsageError(fmt::format("{}: '{}' is not a whole number from {} to {}", context, text, least, most));
    }
    return static_cast<std::size_t>(count);
}

Interval parse_interval(std::string_view text, std::string_view context) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const auto ends = split(text, ':');
    if (ends.size() != 2) throw UsageError(fmt::format("{}: expected LOW:HIGH, not '{}'", context, text));
    const Interval interval{ends[0].empty() || ends[0] == "-inf" ? -infinity : parse_number(ends[0], context),
                            ends[1].empty() || ends[1] == "inf" ? infinity : parse_number(ends[1], context)};
    if (interval.low >= interval.high) {
        throw UsageError(fmt::format("{}: LOW must be less than HIGH in '{}'", context, text));
    }
    return interval;
}

sas::Parameters parse_assignments(const std::vector<std::string>& assignments) {
    sas::Parameters parameters;
    for (const std::string_view assignment : assignments) {
        const auto equals = assignment.find('=');
        if (equals == 0 || equals == std::string_view::npos || equals + 1 == assignment.size()) {
            throw UsageError(fmt::format("expected NAME=VALUE, not '{}'", assignment));
        }
        const auto name = assignment.substr(0, equals);
        if (!parameters.emplace(name, parse_value(assignment.substr(equals + 1))).second) {
            throw UsageError(fmt::format("'{}' is given twice", name));
        }
    }
    return parameters;
}

}  // namespace clsas
