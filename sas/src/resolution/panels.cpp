#include "resolution/panels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clprog/sas/error.hpp>
#include <cmath>

#include "limits.hpp"
#include "plan/layout.hpp"
#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {
namespace {

constexpr std::size_t order = SAS_PANEL_ORDER;
constexpr double panel_phase = 8;  // radians; twelve nodes interpolate that to 3e-5
constexpr double step_phase = 12;  // of a density's own oscillations, in one step of its integration

const Rule& nodes() {
    static const Rule rule = legendre_rule(order);
    return rule;
}

std::array<double, order> lagrange_basis(double x) {
    static const std::array<double, order> barycentric = [] {
        std::array<double, order> weights{};
        for (std::size_t k = 0; k < order; ++k) {
            const auto [node, weight] = nodes()[k];
            weights[k] = (k % 2 == 0 ? 1 : -1) * std::sqrt((1 - node * node) * weight);
        }
        return weights;
    }();
    const Rule& rule = nodes();
    std::array<double, order> basis{};
    double total = 0;
    for (std::size_t k = 0; k < order; ++k) total += basis[k] = barycentric[k] / (x - rule[k].x + 1e-100);
    for (double& value : basis) value /= total;
    return basis;
}

// The weights that give a panel's highest Legendre coefficients from its values.
std::vector<double> mode_weights() {
    std::vector<double> weights;
    for (unsigned degree = order - SAS_PANEL_MODES; degree < order; ++degree) {
        for (const auto& [x, weight] : nodes()) weights.push_back((2 * degree + 1) * weight * std::legendre(degree, x));
    }
    return weights;
}

}  // namespace

Panels::Panels(Interval range, double first_width, const Fineness& fineness) : edges_{range.low} {
    const double shrink = std::ldexp(1.0, -fineness.refinement);
    const auto width_for = [&](double extent) {
        return shrink * std::min(panel_phase / extent, std::max(range.high / 2, first_width));
    };
    const double needed = (range.high - range.low) / width_for(fineness.extent) * order;
    if (!(needed <= static_cast<double>(limits::points) / 8)) {
        throw InputError(
            fmt::format("resolution up to q = {:.3g} would need {:.3g} points for a size of {:.3g} Å; the "
                        "limit is {}",
                        range.high, needed, fineness.extent, limits::points / 8));
    }
    do {
        const double last = edges_.back();
        const double width = std::clamp(shrink * last / 4, width_for(fineness.extent), width_for(fineness.far_extent));
        edges_.push_back(last + std::min(width, last > 0 ? shrink * last : first_width));
    } while (edges_.back() < range.high);
    const double before_last = edges_[edges_.size() - 2];
    edges_.back() = std::max(range.high, before_last + (edges_.back() - before_last) / 100);
}

std::size_t Panels::panel_of(double q) const {
    return static_cast<std::size_t>(std::upper_bound(edges_.begin() + 1, edges_.end() - 1, q) - edges_.begin()) - 1;
}

Panels::Row Panels::row_over(Interval range) const {
    const std::size_t first = panel_of(range.low);
    return {first, std::vector<double>((panel_of(range.high) + 1 - first) * order)};
}

Panels::Row Panels::row_at(double q) const {
    Row row = row_over({q, q});
    add_point(row.first_panel, q, 1, row);
    return row;
}

void Panels::add_point(std::size_t panel, double q, double weight, Row& row) const {
    const auto basis = lagrange_basis(2 * (q - edges_[panel]) / (edges_[panel + 1] - edges_[panel]) - 1);
    for (std::size_t k = 0; k < order; ++k) row.weights[(panel - row.first_panel) * order + k] += weight * basis[k];
}

void Panels::integrate(const Piece& piece, Row& row) const {
    static const Rule rule = legendre_rule(16);
    const double start = piece.range.low;
    for (std::size_t panel = panel_of(start); panel <= panel_of(piece.range.high); ++panel) {
        // A singular piece is smooth in the root of the distance.
        const auto step = [&](double from, double to) {
            for (const auto& [x, weight] : rule) {
                const double t = from + (to - from) * (1 + x) / 2;
                const double distance = piece.singular ? t * t : t;
                const double length = weight * (to - from) * (piece.singular ? 2 * t : 1);
                add_point(panel, start + distance, length * piece.density(distance), row);
            }
        };
        const double low = std::max(edges_[panel] - start, 0.0);
        const double high = std::min(edges_[panel + 1], piece.range.high) - start;
        if (!(low < high)) continue;
        if (piece.singular) {
            // Steps shrink towards the start, since the singularity of the piece before may lie just behind it.
            double to = std::sqrt(high);
            for (int cut = 0; cut < 5 && to / 4 > std::sqrt(low); ++cut, to /= 4) step(to / 4, to);
            step(std::sqrt(low), to);
        } else {
            const int steps = 1 + static_cast<int>((high - low) * piece.frequency / step_phase);
            for (int k = 0; k < steps; ++k) step(low + (high - low) * k / steps, low + (high - low) * (k + 1) / steps);
        }
    }
}

Sampling Panels::sampling(std::span<const Row> rows) const {
    std::vector<bool> used(edges_.size() - 1);
    for (const Row& row : rows) {
        std::fill_n(used.begin() + static_cast<std::ptrdiff_t>(row.first_panel), row.weights.size() / order, true);
    }
    Sampling result{.weights = mode_weights(), .in_panels = true};
    std::vector<std::uint32_t> first_point(used.size());
    for (std::size_t panel = 0; panel < used.size(); ++panel) {
        if (!used[panel]) continue;
        first_point[panel] = static_cast<std::uint32_t>(result.q.size());
        for (const Node& node : nodes()) {
            result.q.push_back(edges_[panel] + (edges_[panel + 1] - edges_[panel]) * (1 + node.x) / 2);
        }
    }
    for (const Row& row : rows) {
        result.rows.insert(result.rows.end(),
                           {static_cast<std::uint32_t>(result.weights.size()), first_point[row.first_panel]});
        result.weights.insert(result.weights.end(), row.weights.begin(), row.weights.end());
    }
    result.rows.push_back(static_cast<std::uint32_t>(result.weights.size()));
    return result;
}

void Panels::check_weights(std::size_t count) {
    if (count <= limits::resolution_weights) return;
    throw InputError(
        fmt::format("the resolution would need {} weights; the limit is {}", count, limits::resolution_weights));
}

}  // namespace clprog::sas::detail
