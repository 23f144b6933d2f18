#include "diagnostics/covariance.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

namespace clprog::sas::fitting {

Covariance covariance(const std::vector<Vector>& columns, double noise) {
    const std::size_t count = columns.size();
    const auto index = [](std::size_t i) { return static_cast<Eigen::Index>(i); };
    // Columns of unit length make the test of rank independent of the parameters' units.
    Vector inverse_length;
    for (const Vector& column : columns) {
        const double length = std::sqrt(dot(column, column));
        inverse_length.push_back(std::isnormal(length) ? 1 / length : 0);
    }
    Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(index(count), index(count));
    for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = 0; b <= a; ++b) {
            normal(index(a), index(b)) = dot(columns[a], columns[b]) * inverse_length[a] * inverse_length[b];
        }
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> modes(normal);  // reads the lower triangle

    const double least_eigenvalue = std::max(noise * noise, 1e-12);
    const double least_share = std::max(10 * noise, 1e-3);
    Covariance result{std::vector(count, Vector(count)), std::vector(count, true)};
    for (Eigen::Index mode = 0; mode < index(count); ++mode) {
        const double eigenvalue = modes.eigenvalues()(mode);
        const auto scaled = [&](std::size_t a) { return modes.eigenvectors()(index(a), mode) * inverse_length[a]; };
        for (std::size_t a = 0; a < count; ++a) {
            if (eigenvalue > least_eigenvalue) {
                for (std::size_t b = 0; b < count; ++b) result.matrix[a][b] += scaled(a) * scaled(b) / eigenvalue;
            } else if (std::abs(modes.eigenvectors()(index(a), mode)) > least_share) {
                result.determined[a] = false;
            }
        }
    }
    return result;
}

double predicted_gain(const std::vector<Vector>& columns, const Vector& residuals, double noise) {
    const auto inverse = covariance(columns, noise).matrix;
    Vector gradient;
    for (const Vector& column : columns) gradient.push_back(dot(column, residuals));
    double gain = 0;
    for (std::size_t a = 0; a < gradient.size(); ++a) gain += gradient[a] * dot(inverse[a], gradient);
    return gain;
}

}  // namespace clprog::sas::fitting
