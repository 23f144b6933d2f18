#include "solvers/student_mixture.hpp"

#include <Eigen/Cholesky>
#include <numbers>
#include <optional>

#include "solvers/statistics.hpp"

namespace clprog::sas::fitting {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using MatrixView = Eigen::Map<const MatrixXd>;
using VectorView = Eigen::Map<const VectorXd>;

constexpr int em_iterations = 10;
constexpr double min_log_weight = -12;

MatrixView columns_of(std::span<const double> values, std::size_t rows) {
    return {values.data(), static_cast<Index>(rows), static_cast<Index>(values.size() / rows)};
}

Vector flat(const MatrixXd& matrix) { return {matrix.data(), matrix.data() + matrix.size()}; }

}  // namespace

// The parts of StudentMixture that use Eigen's types, which are kept out of its header.
class StudentMixtureMath {
public:
    using StudentDensity = StudentMixture::StudentDensity;

    static std::optional<StudentDensity> component(double log_weight, const VectorXd& centre, const MatrixXd& scale) {
        const Eigen::LLT<MatrixXd> factors(scale);
        const MatrixXd root = factors.matrixL();
        if (factors.info() != Eigen::Success || !root.allFinite()) return std::nullopt;
        const MatrixXd whitening = factors.matrixL().solve(MatrixXd::Identity(scale.rows(), scale.cols()));
        return StudentDensity{log_weight, flat(centre), flat(root), flat(whitening),
                              root.diagonal().array().log().sum()};
    }

    static VectorXd squared_distances(const StudentDensity& from, const MatrixView& positions) {
        const MatrixXd offsets = positions.colwise() - VectorView(from.centre.data(), positions.rows());
        return (columns_of(from.whitening, from.centre.size()) * offsets).colwise().squaredNorm();
    }

    // The M step for one component. `regularisation` is added to its scatter matrix, so that it cannot collapse onto a
    // few positions.
    static std::optional<StudentDensity> weighted_fit(const MatrixView& positions, const VectorXd& responsibilities,
                                                      const MatrixXd& regularisation) {
        const double mass = responsibilities.sum();
        if (!(mass > static_cast<double>(positions.rows()))) return std::nullopt;
        const VectorXd centre = positions * responsibilities / mass;
        const MatrixXd offsets = (positions.colwise() - centre) * responsibilities.cwiseSqrt().asDiagonal();
        MatrixXd scale = (offsets * offsets.transpose() + regularisation) / mass;
        scale.diagonal() = scale.diagonal().array() * (1 + 1e-9) + 1e-24;
        return component(std::log(mass), centre, scale);
    }

    // Assigns each position to the nearest of `count` seeds, picked by k-means++ (Arthur and Vassilvitskii, SODA 2007).
    static MatrixXd initial_responsibilities(const MatrixView& positions, Index count, Random& random) {
        const VectorXd spread = (positions.colwise() - positions.rowwise().mean()).rowwise().norm();
        const MatrixXd scaled = (spread.array() + 1e-300).inverse().matrix().asDiagonal() * positions;
        MatrixXd responsibilities = MatrixXd::Zero(positions.cols(), count);
        VectorXd nearest = VectorXd::Constant(positions.cols(), 1e6);
        for (Index k = 0; k < count && nearest.sum() > 0; ++k) {
            const Index seed = std::discrete_distribution<Index>(nearest.begin(), nearest.end())(random);
            const VectorXd distances = (scaled.colwise() - scaled.col(seed)).colwise().squaredNorm();
            for (Index i = 0; i < positions.cols(); ++i) {
                if (distances(i) >= nearest(i)) continue;
                nearest(i) = distances(i);
                responsibilities.row(i).setZero();
                responsibilities(i, k) = 1;
            }
        }
        return responsibilities;
    }

    // The E step.
    static MatrixXd expected_responsibilities(const MatrixView& positions,
                                              const std::vector<StudentDensity>& components) {
        MatrixXd logs(positions.cols(), std::ssize(components));
        Index k = 0;
        for (const StudentDensity& one : components) {
            logs.col(k++) = one.log_weight - one.log_volume - squared_distances(one, positions).array() / 2;
        }
        const MatrixXd responsibilities = (logs.colwise() - logs.rowwise().maxCoeff()).array().max(-50.0).exp();
        return responsibilities.array().colwise() / responsibilities.rowwise().sum().array();
    }
};

StudentMixture StudentMixture::fitted(std::size_t dimensions, std::span<const double> positions, std::size_t components,
                                      Random& random) {
    const MatrixView view = columns_of(positions, dimensions);
    const MatrixXd offsets = view.colwise() - view.rowwise().mean();
    // Only 1% of the overall covariance, since the distance between two modes may dominate that.
    const MatrixXd regularisation = offsets * offsets.transpose() * (0.01 / static_cast<double>(view.cols()));
    StudentMixture mixture(dimensions);
    MatrixXd responsibilities =
        StudentMixtureMath::initial_responsibilities(view, static_cast<Index>(components), random);
    for (int iteration = 1;; ++iteration) {
        mixture.components_.clear();
        for (Index k = 0; k < responsibilities.cols(); ++k) {
            auto component = StudentMixtureMath::weighted_fit(view, responsibilities.col(k), regularisation);
            if (component) mixture.components_.push_back(*std::move(component));
        }
        if (iteration == em_iterations || mixture.components_.size() < 2) break;
        responsibilities = StudentMixtureMath::expected_responsibilities(view, mixture.components_);
    }
    mixture.normalise();
    return mixture;
}

void StudentMixture::add_peak(std::span<const double> centre, std::span<const double> precision, double log_height) {
    const MatrixView matrix = columns_of(precision, dimensions_);
    const MatrixXd scale = Eigen::LLT<MatrixXd>(matrix).solve(MatrixXd::Identity(matrix.rows(), matrix.cols()));
    auto component = StudentMixtureMath::component(log_height, VectorView(centre.data(), matrix.rows()), scale);
    if (!component) return;
    component->log_weight += component->log_volume;
    components_.push_back(*std::move(component));
}

void StudentMixture::normalise() {
    if (empty()) return;
    Vector logs;
    for (const StudentDensity& component : components_) logs.push_back(component.log_weight);
    const double total = log_sum_exp(logs);
    for (StudentDensity& component : components_) component.log_weight -= total;
    if (std::erase_if(components_, [](const StudentDensity& one) { return one.log_weight < min_log_weight; }) > 0) {
        normalise();
    }
}

StudentMixture StudentMixture::blended(const StudentMixture& other, double share) const {
    StudentMixture blend = other;
    blend.normalise();
    for (StudentDensity& component : blend.components_) component.log_weight += std::log(share / (1 - share));
    blend.components_.insert(blend.components_.end(), components_.begin(), components_.end());
    blend.normalise();
    return blend;
}

// It grows with the dimension. Otherwise most draws would miss the thin shell that holds the mass of a Gaussian.
double StudentMixture::degrees_of_freedom() const { return 4 + 2 * static_cast<double>(dimensions_); }

void StudentMixture::draw(Random& random, std::span<double> position) const {
    double left = std::uniform_real_distribution()(random);
    const auto chosen = std::find_if(components_.begin(), components_.end() - 1,
                                     [&](const StudentDensity& one) { return (left -= std::exp(one.log_weight)) < 0; });
    std::normal_distribution normal(
        0.0, std::sqrt(degrees_of_freedom() / std::chi_squared_distribution(degrees_of_freedom())(random)));
    std::ranges::copy(chosen->centre, position.begin());
    for (std::size_t column = 0; column < dimensions_; ++column) {
        const double draw = normal(random);
        for (std::size_t row = column; row < dimensions_; ++row) {
            position[row] += chosen->root[column * dimensions_ + row] * draw;
        }
    }
}

Vector StudentMixture::log_densities(std::span<const double> positions) const {
    const MatrixView view = columns_of(positions, dimensions_);
    const double half_dimensions = static_cast<double>(dimensions_) / 2;
    const double power = degrees_of_freedom() / 2 + half_dimensions;
    const double constant = std::lgamma(power) - std::lgamma(degrees_of_freedom() / 2) -
                            half_dimensions * std::log(degrees_of_freedom() * std::numbers::pi);
    MatrixXd logs(view.cols(), std::ssize(components_));
    Index k = 0;
    for (const StudentDensity& one : components_) {
        const VectorXd distances = StudentMixtureMath::squared_distances(one, view);
        logs.col(k++) = one.log_weight - one.log_volume - power * (1 + distances.array() / degrees_of_freedom()).log();
    }
    const VectorXd largest = logs.rowwise().maxCoeff();
    const VectorXd sums = (logs.colwise() - largest).array().max(-50.0).exp().rowwise().sum();
    return flat(constant + largest.array() + sums.array().log());
}

}  // namespace clprog::sas::fitting
