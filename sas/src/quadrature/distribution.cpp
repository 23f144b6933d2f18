#include "quadrature/distribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <limits>
#include <numbers>

#include "limits.hpp"

namespace clprog::sas::detail {
namespace {

using Recipe = Distributions::Recipe;
using std::numbers::pi;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double least_positive_size = 1e-8;
constexpr std::size_t most_recent_nodes = 200'000;

constexpr std::array<std::size_t, 18> rung_orders{4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56, 64};
// F² grows as up to the sixth power of a size. However wide the distribution, that uses three of a rule's nodes.
constexpr std::size_t polynomial_nodes = 3;

constexpr std::size_t segment_order = 16;
constexpr double segment_phase = 22;

bool is_positive_only(Shape shape) { return shape == Shape::Lognormal || shape == Shape::Schulz; }

double log_density(const Recipe& recipe, double x) {
    const double s = recipe.relative_width;
    switch (recipe.shape) {
        case Shape::Gaussian:
            return -x * x / 2;
        case Shape::Boltzmann:
            return -std::abs(x);
        case Shape::Lognormal:
            return -std::pow(std::log1p(s * x) / s, 2) / 2 - std::log1p(s * x);
        case Shape::Schulz:
            return (std::log1p(s * x) - s * x) / (s * s) - std::log1p(s * x);
        default:
            return 0;
    }
}

Rule even_points(const Recipe& recipe) {
    constexpr double rounding = 1e-13;
    const auto last = static_cast<double>(recipe.count - 1);
    Rule points;
    for (std::size_t i = 0; i < recipe.count; ++i) {
        const double x = recipe.reach * ((2 * static_cast<double>(i) - last) / last);
        if (x < recipe.low - rounding || x > recipe.high + rounding) continue;
        points.push_back({std::clamp(x, recipe.low, recipe.high), 1});
    }
    return points;
}

// Adds edges from the centre to one end of the range, or to where the tail no longer counts.
void add_edges(const Recipe& recipe, double end, double tolerance, std::vector<double>& edges) {
    // Without a width of its own, a recipe must serve the widest size distribution in real use.
    const double growth = recipe.relative_width > 0 ? recipe.relative_width : 0.5;
    double peak = 0;
    for (double x = 0; x != end;) {
        const double size_ratio = 1 + recipe.relative_width * x;
        const double step = size_ratio * std::min(1.5, (end > 0 ? 1 : 0.5) / recipe.relative_width);
        x = end > 0 ? std::min(x + step, end) : std::max(x - step, end);
        edges.push_back(x);
        const double share =
            std::log1p(recipe.relative_width * x) + log_density(recipe, x) + (x > 0 ? 6 * std::log1p(growth * x) : 0);
        peak = std::max(peak, share);
        if (!(share > peak + std::log(tolerance / 10))) return;
    }
}

Rule segment_points(const Recipe& recipe, double tolerance, const std::string& name) {
    std::vector<double> edges{0};
    add_edges(recipe, std::min(recipe.low, 0.0), tolerance, edges);
    add_edges(recipe, std::max(recipe.high, 0.0), tolerance, edges);
    const auto [low, high] = std::ranges::minmax(edges);
    if (recipe.radians_per_width > 0) {
        for (const double kink : {-1.5 * pi, -0.5 * pi, 0.5 * pi, 1.5 * pi}) {
            edges.push_back(std::clamp(kink / recipe.radians_per_width, low, high));
        }
    }
    std::ranges::sort(edges);
    const double needed = (high - low) * recipe.frequency / segment_phase * segment_order;
    if (!(needed <= limits::dispersity_points)) {
        throw InputError(
            fmt::format("the continuous distribution of {0} needs {1:.3g} points at this q, and the limit is {2}; set "
                        "{0}_pd_nsigma "
                        "or {0}_pd_n",
                        name, needed, limits::dispersity_points));
    }
    static const Rule segment = legendre_rule(segment_order);
    Rule points;
    for (std::size_t edge = 1; edge < edges.size(); ++edge) {
        const double span = edges[edge] - edges[edge - 1];
        if (span == 0) continue;
        const int pieces = 1 + static_cast<int>(span * recipe.frequency / segment_phase);
        for (int piece = 0; piece < pieces; ++piece) {
            for (const auto& [x, weight] : segment) {
                points.push_back({edges[edge - 1] + span * (piece + (1 + x) / 2) / pieces, weight * span / pieces});
            }
        }
    }
    return points;
}

void normalise(Rule& points) {
    double largest = 0;
    for (const Node& point : points) largest = std::max(largest, point.weight);
    double total = 0;
    for (Node& point : points) total += point.weight /= largest;
    for (Node& point : points) point.weight /= total;
}

void weigh(const Recipe& recipe, Rule& points) {
    double peak = -infinity;
    for (const Node& point : points) peak = std::max(peak, log_density(recipe, point.x));
    for (Node& point : points) {
        point.weight *= std::exp(log_density(recipe, point.x) - peak);
        point.weight *= std::abs(std::cos(point.x * recipe.radians_per_width));
    }
}

Recipe recipe_for(const Spread& spread, const ParameterInfo& info, const Distribution& placed, double frequency) {
    Recipe recipe{.shape = spread.shape, .count = spread.count.value_or(0)};
    recipe.reach = spread.shape == Shape::Uniform ? 1 : spread.sigmas.value_or(spread.count ? 3 : infinity);
    double least = info.low;
    if (is_positive_only(spread.shape)) {
        if (placed.centre <= 0) {
            throw InputError(fmt::format("{} is not a positive size, so it cannot be lognormal or schulz", info.name));
        }
        // The second bound keeps the least size apart from zero after rounding.
        least = std::max({least, least_positive_size, 1e-13 * placed.centre});
        recipe.relative_width = spread.width;
    }
    const double edge = std::min(recipe.reach, spread.shape == Shape::Rectangle ? std::numbers::sqrt3 : infinity);
    recipe.low = std::max(-edge, (least - placed.centre) / placed.width);
    recipe.high = std::min(edge, (info.high - placed.centre) / placed.width);
    if (!spread.count) {
        // Rounded, so that nearby parameters share a ladder. No tail that counts reaches 50 widths below the centre.
        recipe.frequency = std::exp2(std::ceil(std::log2(std::max(frequency * placed.width, 8.0))));
        recipe.low = std::max(recipe.low, -50.0);
    }
    return recipe;
}

}  // namespace

const Rule& Ladder::rule_for(double frequency, double growth) const {
    const auto serves = [&](const Rung& rung) {
        return frequency <= rung.frequency || frequency + growth <= rung.with_growth;
    };
    return std::find_if(rungs.begin(), rungs.end() - 1, serves)->rule;
}

Distribution Distributions::get(const Spread& spread, const ParameterInfo& info, double value, double frequency,
                                bool projected) {
    Distribution placed;
    Recipe recipe{.shape = Shape::Uniform};
    if (spread.table != nullptr) {
        for (std::size_t i = 0; i < spread.table->values.size(); ++i) {
            recipe.table.push_back({spread.table->values[i], spread.table->weights[i]});
        }
    } else {
        const bool relative = info.kind == ParameterKind::Size;
        placed.centre = relative ? value : 0;
        placed.width = relative ? spread.width * std::abs(value) : spread.width;
        if (!std::isnormal(placed.width)) {
            throw InputError(
                fmt::format("the width of {} is {}, which cannot be computed with", info.name, placed.width));
        }
        recipe = recipe_for(spread, info, placed, frequency);
    }
    if (projected) recipe.radians_per_width = placed.width * pi / 180;

    auto found = recent_.find(recipe);
    if (found == recent_.end()) {
        auto ladder = std::make_shared<const Ladder>(build(recipe, info.name));
        if (recent_nodes_ > most_recent_nodes) {
            recent_.clear();
            recent_nodes_ = 0;
        }
        for (const auto& rung : ladder->rungs) recent_nodes_ += rung.rule.size();
        found = recent_.emplace(std::move(recipe), std::move(ladder)).first;
    }
    placed.ladder = found->second;
    return placed;
}

Ladder Distributions::build(const Recipe& recipe, const std::string& name) const {
    Rule points = recipe.table;
    if (points.empty() && recipe.low <= recipe.high) {
        points = recipe.count > 0 ? even_points(recipe) : segment_points(recipe, tolerance_, name);
    }
    weigh(recipe, points);
    normalise(points);
    const double cutoff = recipe.frequency > 0 ? 0 : cutoff_;
    std::erase_if(points, [&](const Node& point) { return !(point.weight > cutoff); });
    if (points.empty()) {
        throw InputError(
            fmt::format("the distribution of {} has no point within its limits and above the cutoff", name));
    }
    normalise(points);

    Ladder ladder{.range = {std::ranges::min(points).x, std::ranges::max(points).x}};
    const OrthogonalPolynomials polynomials(points, std::min(rung_orders.back(), points.size() * 4 / 5));
    for (const std::size_t order : rung_orders) {
        if (order > polynomials.order()) break;
        ladder.rungs.push_back({polynomials.resolved_frequency(order - polynomial_nodes, tolerance_ / 20),
                                polynomials.resolved_frequency(order, tolerance_ / 20), polynomials.gauss_rule(order)});
    }
    ladder.rungs.push_back({infinity, infinity, std::move(points)});
    const auto lightness = [](const Node& node) { return std::pair(-node.weight, node.x); };
    for (auto& rung : ladder.rungs) std::ranges::sort(rung.rule, {}, lightness);
    return ladder;
}

}  // namespace clprog::sas::detail
