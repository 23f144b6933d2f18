#include "quadrature/gauss.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>

namespace clprog::sas::detail {
namespace {

using std::numbers::pi;

struct Legendre {
    double value;  // of P_n(cos angle)
    double slope;  // with respect to the angle
};

// The recurrence runs on differences, which stay accurate near the pole.
Legendre by_recurrence(std::size_t degree, double angle) {
    const double drop = -2 * std::pow(std::sin(angle / 2), 2);
    double value = 1;
    double step = 0;
    for (std::size_t index = 0; index < degree; ++index) {
        const auto k = static_cast<double>(index);
        step = ((2 * k + 1) * drop * value + k * step) / (k + 1);
        value += step;
    }
    return {value, static_cast<double>(degree) * (drop * value + step) / std::sin(angle)};
}

// Stieltjes' series, which is good to rounding where n sin(angle) exceeds 40.
Legendre by_series(double n, double angle) {
    const double sine = std::sin(angle);
    const double cosine = std::cos(angle);
    const double z = n + 0.75;
    const double gamma_ratio = (1 - 1 / (64 * z * z) + 21 / (8192 * std::pow(z, 4))) / std::sqrt(z);
    double size = gamma_ratio * std::sqrt(2 / (pi * sine));
    double wave_cos = std::cos((n + 0.5) * angle - pi / 4);
    double wave_sin = std::sin((n + 0.5) * angle - pi / 4);
    Legendre sum{0, 0};
    for (int index = 0; index < 30 && std::abs(size) > 1e-17 * gamma_ratio; ++index) {
        const double m = index + 0.5;
        sum.value += size * wave_cos;
        sum.slope -= size * ((n + m) * wave_sin + m * cosine / sine * wave_cos);
        size *= m * m / ((m + 0.5) * (n + m + 1) * 2 * sine);
        wave_sin = wave_sin * sine - cosine * std::exchange(wave_cos, wave_cos * sine + wave_sin * cosine);
    }
    return sum;
}

double dot(std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void subtract(std::span<double> from, double times, std::span<const double> vector) {
    for (std::size_t i = 0; i < from.size(); ++i) from[i] -= times * vector[i];
}

// One QR step with Wilkinson's shift on rows 0 to `last` of a symmetric tridiagonal matrix.
// `nodes` holds the diagonal as x, and the first row of the accumulated rotations as weight.
void qr_step(Rule& nodes, std::vector<double>& beside, std::size_t last) {
    const double half_gap = (nodes[last - 1].x - nodes[last].x) / 2;
    const double link = beside[last - 1] * beside[last - 1];
    const double shift =
        nodes[last].x - link / (half_gap + std::copysign(std::sqrt(half_gap * half_gap + link), half_gap));
    std::size_t first = last - 1;
    while (first > 0 && std::abs(beside[first - 1]) > 1e-30) --first;
    double lead = nodes[first].x - shift;
    double bulge = beside[first];
    for (std::size_t k = first; k < last; ++k) {
        const double radius = std::sqrt(lead * lead + bulge * bulge);
        const double c = lead / radius;
        const double s = bulge / radius;
        if (k > first) beside[k - 1] = radius;
        const Node upper = nodes[k];
        const Node lower = nodes[k + 1];
        const double moved = s * (s * (lower.x - upper.x) + 2 * c * beside[k]);
        nodes[k] = {upper.x + moved, c * upper.weight + s * lower.weight};
        nodes[k + 1] = {lower.x - moved, c * lower.weight - s * upper.weight};
        lead = beside[k] = c * s * (lower.x - upper.x) + (c * c - s * s) * beside[k];
        if (k + 1 == last) break;
        bulge = s * beside[k + 1];
        beside[k + 1] *= c;
    }
}

}  // namespace

Rule polar_rule(std::size_t count) {
    const auto n = static_cast<double>(2 * count);
    Rule rule;
    rule.reserve(count);
    for (std::size_t k = 0; k < count; ++k) {
        const double guess = pi * (static_cast<double>(k) + 0.75) / (n + 0.5);
        double angle = guess + 1 / (8 * (n + 0.5) * (n + 0.5) * std::tan(guess));
        const bool interior = n > 100 && n * std::sin(angle) > 40;
        Legendre at{};
        for (int iteration = 0; iteration < (interior ? 2 : 4); ++iteration) {
            at = interior ? by_series(n, angle) : by_recurrence(2 * count, angle);
            angle -= at.value / at.slope;
        }
        rule.push_back({angle, 2 / (at.slope * at.slope)});
    }
    return rule;
}

Rule legendre_rule(std::size_t order) {
    Rule rule;
    for (const auto& [angle, weight] : polar_rule(order / 2)) {
        rule.push_back({-std::cos(angle), weight / 2});
        rule.push_back({std::cos(angle), weight / 2});
    }
    std::ranges::sort(rule);
    return rule;
}

// Lanczos' process. It loses orthogonality once a node settles on one of the points, so short lists are swept again.
OrthogonalPolynomials::OrthogonalPolynomials(const Rule& points, std::size_t order) {
    const std::size_t memory = points.size() <= 20000 ? order : 2;
    const double span = std::ranges::max(points).x - std::ranges::min(points).x;
    std::vector<std::vector<double>> basis(1);
    for (const Node& point : points) basis[0].push_back(std::sqrt(point.weight));
    while (diagonal_.size() < order) {
        std::vector<double> next = basis.back();
        for (std::size_t i = 0; i < next.size(); ++i) next[i] *= points[i].x;
        const double centre = dot(next, basis.back());
        subtract(next, centre, basis.back());
        if (!beside_.empty()) subtract(next, beside_.back(), basis[basis.size() - 2]);
        for (const auto& earlier : basis) subtract(next, dot(next, earlier), earlier);
        const double norm = std::sqrt(dot(next, next));
        if (span == 0 || norm <= 1e-7 * span) return;
        diagonal_.push_back(centre);
        beside_.push_back(norm);
        for (double& entry : next) entry /= norm;
        basis.push_back(std::move(next));
        if (basis.size() > std::max<std::size_t>(memory, 2)) basis.erase(basis.begin());
    }
}

// Golub and Welsch: the nodes are the Jacobi matrix's eigenvalues, and the weights the squared first components.
Rule OrthogonalPolynomials::gauss_rule(std::size_t order) const {
    Rule nodes(order);
    for (std::size_t k = 0; k < order; ++k) nodes[k] = {diagonal_[k], k == 0 ? 1.0 : 0.0};
    std::vector<double> beside = beside_;
    for (std::size_t last = order - 1; last > 0; --last) {
        for (int step = 0; step < 60 && std::abs(beside[last - 1]) > 1e-16 * beside_[0]; ++step) {
            qr_step(nodes, beside, last);
        }
    }
    for (Node& node : nodes) node.weight *= node.weight;
    return nodes;
}

// The error is at most w^2n / (2n)! times the squared norm of the monic polynomial of degree n.
double OrthogonalPolynomials::resolved_frequency(std::size_t order, double error) const {
    double log_bound = std::log(error);
    for (std::size_t k = 1; k <= order; ++k) {
        log_bound += std::log(static_cast<double>(2 * k * (2 * k - 1)) / (beside_[k - 1] * beside_[k - 1]));
    }
    return std::exp(log_bound / static_cast<double>(2 * order));
}

}  // namespace clprog::sas::detail
