#pragma once

#include <Eigen/SparseCholesky>
#include <vector>

#include "problem/quadratic_model.hpp"

namespace clprog::sas::fitting {

using SparseMatrix = Eigen::SparseMatrix<double>;
using SparseCholesky = Eigen::SimplicialLDLT<SparseMatrix>;

[[nodiscard]] inline std::size_t to_size(Eigen::Index index) { return static_cast<std::size_t>(index); }

/// JᵀJ with its rows and columns scaled to give a diagonal of 1 (Jacobi scaling), so that no threshold depends on the
/// parameters' units.
struct ScaledCurvature {
    Eigen::VectorXd scales;  ///< 1 / sqrt(diag(JᵀJ)); 0 for a variable with no effect
    SparseMatrix lower;      ///< the lower triangle of the scaled matrix

    explicit ScaledCurvature(const QuadraticModel& quadratic)
        : scales(std::ssize(quadratic.gradient)), lower(size(), size()) {
        const Vector diagonal = quadratic.diagonal();
        std::vector<Eigen::Triplet<double>> entries;
        for (int j = 0; j < size(); ++j) {
            scales(j) = std::isnormal(diagonal[to_size(j)]) ? 1 / std::sqrt(diagonal[to_size(j)]) : 0;
            entries.emplace_back(j, j, 1.0);
        }
        for (const auto& entry : quadratic.curvature) {
            const auto row = static_cast<int>(entry.row);
            const auto column = static_cast<int>(entry.column);
            if (row != column) entries.emplace_back(row, column, entry.value * scales(row) * scales(column));
        }
        lower.setFromTriplets(entries.begin(), entries.end());
    }

    [[nodiscard]] Eigen::Index size() const { return scales.size(); }

    [[nodiscard]] Eigen::VectorXd times(const Eigen::VectorXd& v) const {
        return lower.selfadjointView<Eigen::Lower>() * v;
    }

    /// The lower triangle, with the `held` variables cut off from all the others. Its sparsity pattern is unchanged.
    [[nodiscard]] SparseMatrix holding(const std::vector<bool>& held) const {
        SparseMatrix matrix = lower;
        for (Eigen::Index column = 0; column < size(); ++column) {
            for (SparseMatrix::InnerIterator entry(matrix, column); entry; ++entry) {
                const bool is_cut = held[to_size(column)] || held[to_size(entry.row())];
                if (is_cut && entry.row() != column) entry.valueRef() = 0;
            }
        }
        return matrix;
    }
};

}  // namespace clprog::sas::fitting
