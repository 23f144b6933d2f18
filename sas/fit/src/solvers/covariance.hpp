#pragma once

#include <memory>
#include <span>
#include <vector>

#include "problem/quadratic_model.hpp"

namespace clprog::sas::fitting {

/// A group of variables that can change together without changing any residual. A group of one has no effect at all.
struct Degeneracy {
    Indices variables{};
    std::size_t nullity = 1;  ///< how many of them would have to be fixed to determine the rest
    Vector direction{};       ///< one change of these variables that changes no residual
};

/// The inverse of JᵀJ or, if that is singular, a generalised inverse. That is still the covariance of all that the data
/// determine. The matrix of a large problem is never stored, so memory grows linearly with the number of data sets.
class Covariance {
public:
    /// `noise` is the relative error of the Jacobian's columns. Columns that are linearly dependent to within that
    /// error count as degenerate.
    Covariance(const QuadraticModel& quadratic, double noise);
    ~Covariance();

    /// False for a member of a degeneracy.
    [[nodiscard]] bool is_determined(std::size_t variable) const { return determined_[variable]; }

    /// Infinite for a variable that is not determined.
    [[nodiscard]] double standard_error(std::size_t variable) const {
        return is_determined(variable) ? std::sqrt(variances_[variable]) : infinity;
    }

    /// The covariances of one variable with all of them.
    [[nodiscard]] Vector column(std::size_t variable) const;

    /// The variance of a linear function of the variables, given its gradient.
    [[nodiscard]] double variance_of(std::span<const double> gradient) const;

    [[nodiscard]] const std::vector<Degeneracy>& degeneracies() const { return degeneracies_; }

private:
    class ScaledInverse;
    std::unique_ptr<ScaledInverse> inverse_;
    std::vector<Degeneracy> degeneracies_;
    std::vector<bool> determined_;
    Vector variances_;
};

}  // namespace clprog::sas::fitting
