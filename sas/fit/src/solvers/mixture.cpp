#include "solvers/mixture.hpp"

#include <Eigen/Cholesky>
#include <numbers>
#include <optional>

#include "diagnostics/statistics.hpp"

namespace clprog::sas::fitting {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using MatrixView = Eigen::Map<const MatrixXd>;
using VectorView = Eigen::Map<const VectorXd>;

constexpr int fitting_rounds = 10;
constexpr double least_log_weight = -12;

MatrixView columns_of(std::span<const double> values, std::size_t rows) {
    return {values.data(), static_cast<Index>(rows), static_cast<Index>(values.size() / rows)};
}

Vector flat(const MatrixXd& matrix) { return {matrix.data(), matrix.data() + matrix.size()}; }

}  // namespace

// The parts of Mixture that speak in Eigen's types.
class MixtureFitter {
public:
    using Component = Mixture::Component;

    static std::optional<Component> component(double log_weight, const VectorXd& centre, const MatrixXd& scale) {
        const Eigen::LLT<MatrixXd> factors(scale);
        const MatrixXd root = factors.matrixL();
        if (factors.info() != Eigen::Success || !root.allFinite()) return std::nullopt;
        const MatrixXd whitening = factors.matrixL().solve(MatrixXd::Identity(scale.rows(), scale.cols()));
        return Component{log_weight, flat(centre), flat(root), flat(whitening), root.diagonal().array().log().sum()};
    }

    static VectorXd squared_distances(const Component& from, const MatrixView& points) {
        const MatrixXd offsets = points.colwise() - VectorView(from.centre.data(), points.rows());
        return (columns_of(from.whitening, from.centre.size()) * offsets).colwise().squaredNorm();
    }

    // The Gaussian of the points, weighted by `shares`. A few imagined points with the scale `fallback` keep it from
    // collapsing onto the real ones.
    static std::optional<Component> weighted_fit(const MatrixView& points, const VectorXd& shares,
                                                 const MatrixXd& fallback) {
        const double mass = shares.sum();
        if (!(mass > static_cast<double>(points.rows()))) return std::nullopt;
        const VectorXd centre = points * shares / mass;
        const MatrixXd offsets = (points.colwise() - centre) * shares.cwiseSqrt().asDiagonal();
        MatrixXd scale = (offsets * offsets.transpose() + fallback) / mass;
        scale.diagonal() = scale.diagonal().array() * (1 + 1e-9) + 1e-24;
        return component(std::log(mass), centre, scale);
    }

    // Splits the points among seeds that lie far apart, as k-means++ picks them.
    static MatrixXd first_shares(const MatrixView& points, Index count, Random& random) {
        const VectorXd spread = (points.colwise() - points.rowwise().mean()).rowwise().norm();
        const MatrixXd scaled = (spread.array() + 1e-300).inverse().matrix().asDiagonal() * points;
        MatrixXd shares = MatrixXd::Zero(points.cols(), count);
        VectorXd nearest = VectorXd::Constant(points.cols(), 1e6);
        for (Index k = 0; k < count && nearest.sum() > 0; ++k) {
            const Index seed = std::discrete_distribution<Index>(nearest.begin(), nearest.end())(random);
            const VectorXd distances = (scaled.colwise() - scaled.col(seed)).colwise().squaredNorm();
            for (Index i = 0; i < points.cols(); ++i) {
                if (distances(i) >= nearest(i)) continue;
                nearest(i) = distances(i);
                shares.row(i).setZero();
                shares(i, k) = 1;
            }
        }
        return shares;
    }

    static MatrixXd next_shares(const MatrixView& points, const std::vector<Component>& components) {
        MatrixXd logs(points.cols(), std::ssize(components));
        Index k = 0;
        for (const Component& one : components) {
            logs.col(k++) = one.log_weight - one.log_volume - squared_distances(one, points).array() / 2;
        }
        const MatrixXd shares = (logs.colwise() - logs.rowwise().maxCoeff()).array().max(-50.0).exp();
        return shares.array().colwise() / shares.rowwise().sum().array();
    }
};

Mixture Mixture::fitted(std::size_t dimensions, std::span<const double> points, std::size_t components,
                        Random& random) {
    const MatrixView view = columns_of(points, dimensions);
    const MatrixXd offsets = view.colwise() - view.rowwise().mean();
    // Small beside the whole spread, which the distance between two modes may dominate.
    const MatrixXd fallback = offsets * offsets.transpose() * (0.01 / static_cast<double>(view.cols()));
    Mixture mixture(dimensions);
    MatrixXd shares = MixtureFitter::first_shares(view, static_cast<Index>(components), random);
    for (int round = 1;; ++round) {
        mixture.components_.clear();
        for (Index k = 0; k < shares.cols(); ++k) {
            auto component = MixtureFitter::weighted_fit(view, shares.col(k), fallback);
            if (component) mixture.components_.push_back(*std::move(component));
        }
        if (round == fitting_rounds || mixture.components_.size() < 2) break;
        shares = MixtureFitter::next_shares(view, mixture.components_);
    }
    mixture.normalise();
    return mixture;
}

void Mixture::add_peak(std::span<const double> centre, std::span<const double> precision, double log_height) {
    const MatrixView matrix = columns_of(precision, dimensions_);
    const MatrixXd scale = Eigen::LLT<MatrixXd>(matrix).solve(MatrixXd::Identity(matrix.rows(), matrix.cols()));
    auto component = MixtureFitter::component(log_height, VectorView(centre.data(), matrix.rows()), scale);
    if (!component) return;
    component->log_weight += component->log_volume;
    components_.push_back(*std::move(component));
}

void Mixture::normalise() {
    if (empty()) return;
    Vector logs;
    for (const Component& component : components_) logs.push_back(component.log_weight);
    const double total = log_sum_exp(logs);
    for (Component& component : components_) component.log_weight -= total;
    if (std::erase_if(components_, [](const Component& one) { return one.log_weight < least_log_weight; }) > 0) {
        normalise();
    }
}

Mixture Mixture::blended(const Mixture& other, double share) const {
    Mixture blend = other;
    blend.normalise();
    for (Component& component : blend.components_) component.log_weight += std::log(share / (1 - share));
    blend.components_.insert(blend.components_.end(), components_.begin(), components_.end());
    blend.normalise();
    return blend;
}

// In many dimensions, few degrees of freedom would put most draws outside the shell that a Gaussian occupies.
double Mixture::freedom() const { return 4 + 2 * static_cast<double>(dimensions_); }

void Mixture::draw(Random& random, std::span<double> point) const {
    double left = std::uniform_real_distribution()(random);
    const auto chosen = std::find_if(components_.begin(), components_.end() - 1,
                                     [&](const Component& one) { return (left -= std::exp(one.log_weight)) < 0; });
    std::normal_distribution normal(0.0, std::sqrt(freedom() / std::chi_squared_distribution(freedom())(random)));
    std::ranges::copy(chosen->centre, point.begin());
    for (std::size_t column = 0; column < dimensions_; ++column) {
        const double draw = normal(random);
        for (std::size_t row = column; row < dimensions_; ++row) {
            point[row] += chosen->root[column * dimensions_ + row] * draw;
        }
    }
}

Vector Mixture::log_densities(std::span<const double> points) const {
    const MatrixView view = columns_of(points, dimensions_);
    const double half_dimensions = static_cast<double>(dimensions_) / 2;
    const double power = freedom() / 2 + half_dimensions;
    const double constant =
        std::lgamma(power) - std::lgamma(freedom() / 2) - half_dimensions * std::log(freedom() * std::numbers::pi);
    MatrixXd logs(view.cols(), std::ssize(components_));
    Index k = 0;
    for (const Component& one : components_) {
        const VectorXd distances = MixtureFitter::squared_distances(one, view);
        logs.col(k++) = one.log_weight - one.log_volume - power * (1 + distances.array() / freedom()).log();
    }
    const VectorXd most = logs.rowwise().maxCoeff();
    const VectorXd sums = (logs.colwise() - most).array().max(-50.0).exp().rowwise().sum();
    return flat(constant + most.array() + sums.array().log());
}

}  // namespace clprog::sas::fitting
