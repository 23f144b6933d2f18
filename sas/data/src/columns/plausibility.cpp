#include "columns/plausibility.hpp"

#include <cmath>
#include <functional>
#include <numeric>

namespace clprog::sas::data {
namespace {

using enum Quantity;
using Values = std::vector<double>;

constexpr std::size_t rows_to_judge = 5;  // with fewer, any correlation may be chance

struct Pair {
    double x;
    double y;
};
using Pairs = std::vector<Pair>;

/// The rows in which both are finite.
Pairs pairs_of(const Values& x, const Values& y) {
    Pairs pairs;
    for (std::size_t row = 0; row < x.size(); ++row) {
        if (std::isfinite(x[row]) && std::isfinite(y[row])) pairs.push_back({x[row], y[row]});
    }
    return pairs;
}

Values finite(Values values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    return values;
}

template <typename List, typename Test>
double fraction_of(const List& list, Test test) {
    return list.empty() ? 0 : static_cast<double>(std::ranges::count_if(list, test)) / static_cast<double>(list.size());
}

/// Pearson's coefficient; 0 if either column is constant, or if there are too few rows.
double correlation(const Pairs& pairs) {
    if (pairs.size() < rows_to_judge) return 0;
    const auto count = static_cast<double>(pairs.size());
    // Measured from the first pair, a constant is exactly 0.
    Pair mean{0, 0};
    for (const auto& [x, y] : pairs) mean = {mean.x + (x - pairs[0].x) / count, mean.y + (y - pairs[0].y) / count};
    double xx = 0;
    double yy = 0;
    double xy = 0;
    for (const auto& [x, y] : pairs) {
        const Pair off{x - pairs[0].x - mean.x, y - pairs[0].y - mean.y};
        xx += off.x * off.x;
        yy += off.y * off.y;
        xy += off.x * off.y;
    }
    return xx > 0 && yy > 0 ? xy / std::sqrt(xx) / std::sqrt(yy) : 0;
}

bool is_whole(double value) { return value == std::floor(value); }
bool is_negative(double value) { return value < 0; }

/// The fraction of the steps that go against the usual direction.
double disorder(const Values& values) {
    std::size_t up = 0;
    std::size_t down = 0;
    for (std::size_t row = 1; row < values.size(); ++row) {
        up += values[row] > values[row - 1] ? 1U : 0U;
        down += values[row] < values[row - 1] ? 1U : 0U;
    }
    return up + down == 0 ? 0 : static_cast<double>(std::min(up, down)) / static_cast<double>(up + down);
}

/// `sorted` has each value twice or more, on average.
bool repeats(const Values& sorted) {
    const std::size_t changes = std::transform_reduce(sorted.begin() + 1, sorted.end(), sorted.begin(), std::size_t{0},
                                                      std::plus{}, std::not_equal_to{});
    return changes > 0 && 2 * (changes + 1) <= sorted.size();
}

/// Errors follow the intensity too, but are well below it where it is strongest.
std::string_view doubt_about_errors(const Values& intensity, const Values& column, bool is_last) {
    Pairs pairs = pairs_of(intensity, column);
    const double with_intensity = correlation(pairs);
    if (with_intensity == 0) return {};
    if (fraction_of(pairs, [](Pair pair) { return pair.y < 0 && pair.y != -1; }) > 1.0 / 3) return "is often negative";

    // Simulated data may have such errors, but then no further column.
    const bool is_minute =
        fraction_of(pairs, [](Pair pair) { return std::abs(pair.y) < 1e-5 * std::abs(pair.x); }) > 0.5;
    if (is_minute && with_intensity > 0.9999 && !is_last) return "is the intensity in another unit";

    std::ranges::sort(pairs, std::greater{}, &Pair::x);
    pairs.resize(std::max<std::size_t>(3, pairs.size() / 4));
    const bool is_as_large = fraction_of(pairs, [](Pair pair) { return pair.y > 0.6 * pair.x; }) > 0.5;
    const bool is_close = fraction_of(pairs, [](Pair pair) { return std::abs(pair.y - pair.x) < 0.2 * pair.x; }) > 0.8;
    return is_close || (is_as_large && with_intensity > 0.9) ? "follows the intensity, as a fitted curve does" : "";
}

std::string_view doubt_about_widths(const Values& q, const Values& intensity, const Values& column) {
    const Pairs with_q = pairs_of(q, column);
    const double with_intensity = correlation(pairs_of(intensity, column));
    if (with_intensity > 0.7 && with_intensity > correlation(with_q)) return "follows the intensity";
    if (fraction_of(with_q, [](Pair pair) { return pair.y > 0.5 * std::abs(pair.x); }) > 0.5) {
        return "is nearly as large as q, or larger";
    }
    Values values = finite(column);
    std::erase(values, 0.0);
    if (!values.empty() && std::ranges::all_of(values, is_whole)) return "holds only whole numbers";

    // A slit length is written as a negative width, and is much the same in every row.
    std::erase_if(values, std::not_fn(is_negative));
    if (values.empty()) return {};
    const auto [longest, shortest] = std::ranges::minmax(values);
    return longest < 4 * shortest ? "has negative values that are no slit length" : "";
}

std::string_view doubt_about_abscissa(const Table& table, const Measurement& measurement, bool has_q_unit) {
    const Values& written = measurement.columns.at(Q).values;
    const Values q = finite(written);
    if (std::ranges::all_of(q, [](double value) { return value == 0; })) return {};
    const auto skips = [](double before, double after) { return after != before + 1; };
    const bool is_index =
        q.size() > 2 && table.width > table.first_column + 2 && std::ranges::adjacent_find(q, skips) == q.end();
    if (std::ranges::all_of(q, is_whole) && (is_index || !has_q_unit)) {
        return "the first column counts the rows, pixels or the like";
    }
    if (!has_q_unit && q.size() < 3 && table.header.size() + table.footer.size() > 2 * q.size()) {
        return "the text has too few rows of numbers for a curve";
    }
    if (fraction_of(q, is_negative) > 0.6 && std::ranges::min(q) < -1 && std::ranges::max(q) < 1) {
        return "the first column is mostly negative, like a logarithm";
    }
    const bool has_negative = std::ranges::any_of(q, is_negative);
    if (has_negative && q.size() > 2 && disorder(q) > 0)
        return "the first column is negative in places and out of order";

    // Rows may come in any order, but then the intensity must fall with q.
    Pairs points = pairs_of(written, measurement.columns.at(Intensity).values);
    for (Pair& point : points) point.x = std::log(std::abs(point.x) + 1e-300);
    if (q.size() > rows_to_judge && disorder(q) > 0.2 && correlation(points) > -0.3) {
        return "the first column is in no order, like a list of pixels";
    }
    return {};
}

}  // namespace

bool looks_like_pattern(const Values& first, const Values& second) {
    Values x = finite(first);
    Values y = finite(second);
    if (x.size() < 4 || y.size() < 4 || (disorder(x) == 0 && disorder(y) == 0)) return false;
    std::ranges::sort(x);
    std::ranges::sort(y);
    const double aspect = (x.back() - x[0]) / (y.back() - y[0]);
    if (!(aspect > 0.1 && aspect < 10) || std::ranges::all_of(x, is_whole)) return false;
    const auto has_both_signs = [](const Values& sorted) { return sorted[0] < 0 && sorted.back() > 0; };
    return (repeats(x) && repeats(y)) || (has_both_signs(x) && has_both_signs(y) && disorder(finite(first)) > 0);
}

Resemblance resemblance(const Values& q, const Values& intensity, const Values& column) {
    const bool can_be_resolution = doubt_about_widths(q, intensity, column).empty();
    if (fraction_of(column, [](double value) { return value > 0; }) < 0.9)
        return {.can_be_resolution = can_be_resolution};

    Pairs logarithms = pairs_of(intensity, column);
    std::erase_if(logarithms, [](Pair pair) { return pair.x <= 0 || pair.y <= 0; });
    for (Pair& pair : logarithms) pair = {std::log(pair.x), std::log(pair.y)};

    // Errors may grow with q too, but they scatter.
    const bool grows_smoothly = correlation(pairs_of(q, column)) > 0.5 && disorder(finite(column)) < 0.1;
    return {.to_error = correlation(logarithms) > 0.5 && doubt_about_errors(intensity, column, true).empty(),
            .to_resolution = can_be_resolution && grows_smoothly,
            .can_be_resolution = can_be_resolution};
}

void check_is_curve(const Table& table, const Measurement& measurement, bool has_q_unit) {
    const Line& first = table.rows[0];
    const auto has_point = [](const Line& row) { return contains(row.text, ".") || contains(row.text, "\""); };
    if (table.separator == ',' && table.width >= 4 && std::ranges::none_of(table.rows, has_point)) {
        fail_at(
            first,
            "the commas in {} may separate columns or decimals; use decimal points, or semicolons between the columns",
            quote(first.text));
    }
    if (const std::string_view doubt = doubt_about_abscissa(table, measurement, has_q_unit); !doubt.empty()) {
        fail_at(first, "{}, so it is not read as I(q); {}", doubt, columns_advice);
    }
}

void drop_implausible_columns(const Layout& layout, Measurement& measurement) {
    const Values& intensity = measurement.columns.at(Intensity).values;
    bool is_order_broken = false;
    for (std::size_t index = 0; index < layout.columns.size(); ++index) {
        const Label& label = layout.columns[index];
        const bool is_error = label.quantity == Error;
        if (!label.is_assumed || !(is_error || (label.quantity == Dq && measurement.has(Q)))) continue;

        const Values& values = measurement.columns.at(label.quantity).values;
        const std::string_view doubt = is_order_broken ? "comes after a column that is not dI"
                                       : is_error
                                           ? doubt_about_errors(intensity, values, index + 1 == layout.columns.size())
                                           : doubt_about_widths(measurement.columns.at(Q).values, intensity, values);
        const std::string column =
            fmt::format("column {}{}", index + 1, label.text.empty() ? "" : fmt::format(" {}", quote(label.text)));
        const std::string_view role = is_error ? "dI" : "dq";
        if (!doubt.empty()) {
            measurement.notices.push_back(
                fmt::format("{} {}, so it is not taken as {}; {}", column, doubt, role, columns_advice));
            measurement.columns.erase(label.quantity);
            is_order_broken = true;
        } else if (!label.text.empty()) {
            measurement.notices.push_back(fmt::format("{} is taken as {}; {}", column, role, columns_advice));
        }
    }
}

}  // namespace clprog::sas::data
