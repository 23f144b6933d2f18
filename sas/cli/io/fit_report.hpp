// The three ways in which a fit is printed.
#pragma once

#include <clprog/sas/problem.hpp>
#include <optional>
#include <string>

#include "io/problem_source.hpp"

namespace clsas {

enum class ReportFormat { Table, Csv, Json };

/// What became of one frame.
struct FrameFit {
    Frame frame{};
    std::string label{};  ///< names the frame for people
    std::string title{};  ///< of its data set
    std::optional<sas::ProblemFit> result{};
    std::vector<std::string> warnings{};  ///< of the reading and of the fit
    std::string error{};                  ///< beside a result, it is an output file that failed
};

/// The free parameters, and then the derived quantities.
[[nodiscard]] std::vector<sas::FittedParameter> estimates(const sas::ProblemFit& result);

/// A value down to the third digit of its error.
[[nodiscard]] std::string rounded(double value, double error);

struct ReportStyle {
    ReportFormat format = ReportFormat::Table;
    std::vector<std::string> names{};  ///< of the estimates, for a row that has none
    bool names_data_sets = false;      ///< whether CSV has the columns dataset and title

    /// What must stand above this fit's report.
    [[nodiscard]] std::string heading(const FrameFit& fit) const;

    [[nodiscard]] std::string report(const FrameFit& fit) const;
};

}  // namespace clsas
