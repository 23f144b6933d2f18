#pragma once

#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/expression.hpp"
#include "model/parameter_set.hpp"
#include "quadrature/distribution.hpp"

namespace clprog::sas::detail {

/// The most that one model needs at one point, over the sets of a plan.
struct Demand {
    double rings = 0;        // of the polar rule
    double jobs = 1;         // pairs of outer grid point and ring, which workers can share out
    double evaluations = 1;  // weighted by the model's cost
    double mean_points = 1;  // of the grid for the means that do not depend on q
};

/// What a plan is made for.
struct PlanInputs {
    bool pattern = false;
    bool with_background = true;
    double largest_q = 0;
    double point_count = 0;
    double tolerance = 0;
    double jobs_wanted = 1;                 // for each point, to keep the device busy
    std::optional<int> form_factor_mode{};  // if present, every mean of P is wanted, with this radius mode
};

/// The part of a plan that belongs to one model.
struct StagePlan {
    std::size_t record_start = 0;
    std::vector<double> tables{0, 1, 1};
    std::unordered_map<std::shared_ptr<const Ladder>, std::size_t> ladders{};  // where each starts in the tables
    Demand demand{};
    bool keeps_amplitude = false;
};

/// Everything that the kernels are told about some parameter sets; kernels/engine/layout.h has the format.
class Plan {
public:
    /// Offsets are stored as numbers, which single precision holds exactly up to here.
    static constexpr std::size_t most_table_entries = std::size_t{1} << 24;

    Plan(const Expression& expression, Distributions& distributions, const PlanInputs& inputs);

    /// Adds a row, and returns its warnings. Throws InputError, and then adds no row.
    std::vector<std::string> add(const ParameterSet& settings);

    [[nodiscard]] std::size_t set_count() const { return rows_.size() / row_length_; }
    [[nodiscard]] std::size_t row_length() const { return row_length_; }
    [[nodiscard]] const std::vector<double>& rows() const { return rows_; }
    [[nodiscard]] const std::vector<StagePlan>& stages() const { return stages_; }
    [[nodiscard]] std::size_t size() const;

private:
    void write_row(const ParameterSet& settings, std::span<double> row, std::vector<std::string>& warnings);

    const Expression& expression_;
    Distributions& distributions_;
    PlanInputs inputs_;
    std::size_t row_length_ = 1;
    std::vector<double> rows_;
    std::vector<StagePlan> stages_;
};

}  // namespace clprog::sas::detail
