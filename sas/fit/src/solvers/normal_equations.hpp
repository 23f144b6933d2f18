// The linear algebra of least squares. It is sparse, so that its cost grows linearly with the number of data sets.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "problem/quadratic.hpp"

namespace clprog::sas::fitting {

struct Step {
    Vector change{};
    double gain = 0;  ///< how far the cost is predicted to fall
};

/// Variables that can make up for one another. One on its own has no effect at all.
struct Degeneracy {
    Indices variables{};
    std::size_t freedoms = 1;  ///< how many of them would have to be fixed
    Vector direction{};        ///< a change of these variables that changes no residual
};

/// The inverse of JᵀJ, over those combinations of the variables that change the residuals.
struct Covariance {
    std::vector<Vector> matrix{};
    std::vector<bool> determined{};
    std::vector<Degeneracy> degeneracies{};

    [[nodiscard]] double standard_error(std::size_t j) const {
        return determined[j] ? std::sqrt(matrix[j][j]) : infinity;
    }
};

class NormalEquations {
public:
    explicit NormalEquations(const Quadratic& quadratic);
    ~NormalEquations();

    /// Goes down the quadratic, with `damping` added to its diagonal, as far as the `room` of each variable allows.
    [[nodiscard]] Step step(std::span<const double> damping, std::span<const Range> room);

    /// `noise` is the relative error of the Jacobian's columns. Those that are dependent to within it count as such.
    [[nodiscard]] Covariance covariance(double noise);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace clprog::sas::fitting
