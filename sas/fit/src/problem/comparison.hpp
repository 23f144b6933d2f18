#pragma once

#include <clprog/sas/evaluator.hpp>
#include <optional>
#include <span>

#include "problem/linear_terms.hpp"
#include "problem/quadratic.hpp"
#include "problem/resolved.hpp"

namespace clprog::sas::fitting {

/// How derivatives are taken.
struct Differences {
    double relative_step = 0;  ///< 0 for no derivatives
    bool central = false;
    bool shared_sampling = false;  ///< smoother, but every point then pays for the largest particle
};

/// Compares one data set with its model, at many points of the variables at once.
/// `submit` starts the device, `collect` waits for it, and the rest read the result for one point.
class Comparison {
public:
    Comparison(const ResolvedProblem& problem, std::size_t index, const EvaluatorOptions& options);

    /// Starts on the shape at each point, and at its neighbours if there are to be derivatives.
    void submit(std::span<Vector> points, Differences differences);

    /// Starts on chi-squared alone, which stays on the device until it is summed.
    void submit_chi2(std::span<const Vector> points);

    /// Returns the number of curves that were computed.
    std::size_t collect();

    [[nodiscard]] double submitted_chi2(std::size_t point) const { return results_[point]; }

    [[nodiscard]] bool refused(std::size_t point) const { return status_[point * rows_] == Status::Refused; }
    [[nodiscard]] bool neighbour_refused(std::size_t point) const;
    [[nodiscard]] Overlaps overlaps(std::size_t point) const;

    // These take the point with its linear variables as they now are.

    [[nodiscard]] Vector intensity(std::size_t point, const Vector& x) const;
    [[nodiscard]] Vector residuals(std::size_t point, const Vector& x) const;
    void add_derivatives(std::size_t point, Vector& x, const Vector& residuals, Quadratic& quadratic) const;

    /// The chi-squared of a model that is 0 everywhere.
    [[nodiscard]] double signal() const { return dot(weighted_data_, weighted_data_); }

    [[nodiscard]] Evaluator& evaluator() { return evaluator_; }

private:
    [[nodiscard]] Batch bind(BatchOptions options, bool with_linear_terms);
    void add_row(const Vector& x, double moved);
    [[nodiscard]] std::span<const double> shape(std::size_t row) const;
    void add_shape_slope(std::size_t point, std::size_t place, double centre, double scale, Vector& column) const;

    const ResolvedProblem& problem_;
    const ResolvedData& data_;
    Evaluator evaluator_;
    Indices stepped_;  // the variables whose derivatives need neighbours
    Vector weights_;
    Vector weighted_data_;

    // Of the last call. Each point has `rows_` rows: its own, and then `sides_` for each stepped variable.
    Batch* submitted_ = nullptr;
    std::size_t sides_ = 0;
    std::size_t rows_ = 1;
    Vector inputs_;
    Vector moved_;  // for each row, the value of the variable that was moved
    Vector results_;
    std::vector<Status> status_;

    // These come last, so that a call in flight ends before its outputs do.
    std::optional<Batch> independent_;
    std::optional<Batch> shared_;
    std::optional<Batch> chi2_;
};

}  // namespace clprog::sas::fitting
