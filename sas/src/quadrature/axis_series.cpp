#include "quadrature/axis_series.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <complex>

namespace clprog::sas::detail {
namespace {

using Eigen::ArrayXd;

// Schmidt's associated Legendre functions, without their factor of sqrt(2), at many points at once.
class LegendreFunctions {
public:
    // The points have x² + y² = 1.
    LegendreFunctions(ArrayXd x, ArrayXd y) : x_(std::move(x)), y_(std::move(y)), diagonal_(ArrayXd::Ones(x_.size())) {}

    // Calls `use(l / 2, values)` for each even l from m to `degree`. Each call of this takes the next m, from 0.
    template <class Use>
    void next_order(std::size_t degree, Use use) {
        const auto m = static_cast<double>(order_);
        ArrayXd before = ArrayXd::Zero(x_.size());
        ArrayXd values = diagonal_;
        for (std::size_t index = order_; index <= degree; ++index) {
            if (index % 2 == 0) use(index / 2, values);
            const auto l = static_cast<double>(index);
            const double inverse = 1 / std::sqrt((l + 1) * (l + 1) - m * m);
            before = ((2 * l + 1) * inverse) * x_ * values - (std::sqrt(l * l - m * m) * inverse) * before;
            values.swap(before);
        }
        diagonal_ *= std::sqrt((2 * m + 1) / (2 * m + 2)) * y_;
        // Subnormal numbers are slow, and these never grow to count.
        diagonal_ = (diagonal_.abs() < 1e-280).select(0, diagonal_);
        ++order_;
    }

private:
    ArrayXd x_, y_, diagonal_;
    std::size_t order_ = 0;
};

ArrayXd column_of(const Rule& rule, double QuadratureNode::* member) {
    return ArrayXd::NullaryExpr(std::ssize(rule),
                                [&](Eigen::Index k) { return rule[static_cast<std::size_t>(k)].*member; });
}

// The means of exp(i m phi), as far as they count.
std::vector<std::complex<double>> fourier_means(const Rule& phi, std::size_t degree, double error) {
    if (phi.empty()) return {1};
    std::vector<std::complex<double>> means(degree + 1);
    for (const auto& [angle, weight] : phi) {
        const std::complex<double> turn = std::polar(1.0, angle);
        std::complex<double> wave = weight;
        for (auto& mean : means) {
            mean += wave;
            wave *= turn;
        }
    }
    while (means.size() > 1 && std::abs(means.back()) < error) means.pop_back();
    return means;
}

}  // namespace

std::size_t AxisSeries::width_of(const Rule& phi, std::size_t degree, double error) {
    return fourier_means(phi, degree, error).size();
}

// The axis is (sin theta, -sin phi cos theta, cos phi cos theta). With the pole along the first of those, the two
// angles separate, and the addition theorem gives P_l.
AxisSeries::AxisSeries(const Rule& theta, const Rule& phi, std::size_t degree, double error) {
    const ArrayXd angles = column_of(theta, &QuadratureNode::x);
    const ArrayXd weights = column_of(theta, &QuadratureNode::weight);
    LegendreFunctions functions(angles.sin(), angles.cos());
    for (const std::complex<double> wave : fourier_means(phi, degree, error)) {
        const double twice = harmonics_.empty() ? 1 : 2;
        Harmonic harmonic{twice * wave.real(), twice * wave.imag(), std::vector<double>(degree / 2 + 1)};
        functions.next_order(degree, [&](std::size_t order, const ArrayXd& values) {
            harmonic.means[order] = (weights * values).sum();
            if (std::abs(harmonic.means[order] * wave) >= error) orders_ = std::max(orders_, order + 1);
        });
        harmonics_.push_back(std::move(harmonic));
    }
}

std::vector<double> AxisSeries::legendre_means(std::span<const std::array<double, 3>> directions,
                                               std::size_t stride) const {
    constexpr std::size_t at_once = 128;  // directions, so that their sums stay in the cache
    std::vector<double> result(directions.size() * stride);
    for (std::size_t first = 0; first < directions.size(); first += at_once) {
        const auto count = static_cast<Eigen::Index>(std::min(at_once, directions.size() - first));
        const Eigen::Map<const Eigen::Array3Xd> units(directions[first].data(), 3, count);
        const ArrayXd azimuths =
            (-units.row(1)).binaryExpr(units.row(2), [](double y, double x) { return std::atan2(y, x); });
        const ArrayXd turn_cosine = azimuths.cos();
        const ArrayXd turn_sine = azimuths.sin();
        ArrayXd cosine = ArrayXd::Ones(count);
        ArrayXd sine = ArrayXd::Zero(count);
        LegendreFunctions functions(units.row(0), (units.row(1).square() + units.row(2).square()).sqrt());
        Eigen::ArrayXXd sums = Eigen::ArrayXXd::Zero(count, static_cast<Eigen::Index>(stride));
        for (const Harmonic& harmonic : harmonics_) {
            const ArrayXd wave = harmonic.cosine * cosine + harmonic.sine * sine;
            functions.next_order(2 * (orders_ - 1), [&](std::size_t order, const ArrayXd& values) {
                sums.col(static_cast<Eigen::Index>(order)) += harmonic.means[order] * wave * values;
            });
            const ArrayXd turned = cosine * turn_cosine - sine * turn_sine;
            sine = sine * turn_cosine + cosine * turn_sine;
            cosine = turned;
        }
        Eigen::Map<Eigen::ArrayXXd>(&result[first * stride], sums.cols(), count) = sums.transpose();
    }
    return result;
}

std::vector<double> legendre_projection(const Rule& polar, std::size_t orders) {
    const ArrayXd angles = column_of(polar, &QuadratureNode::x);
    const ArrayXd weights = column_of(polar, &QuadratureNode::weight);
    std::vector<double> result(polar.size() * orders);
    Eigen::Map<Eigen::ArrayXXd> matrix(result.data(), static_cast<Eigen::Index>(orders), angles.size());
    LegendreFunctions(angles.cos(), angles.sin())
        .next_order(2 * (orders - 1), [&](std::size_t order, const ArrayXd& values) {
            matrix.row(static_cast<Eigen::Index>(order)) = static_cast<double>(4 * order + 1) * weights * values;
        });
    return result;
}

}  // namespace clprog::sas::detail
