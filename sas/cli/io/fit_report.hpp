// The three ways in which a fit is printed.
#pragma once

#include <clprog/sas/fit.hpp>
#include <optional>
#include <string>

namespace clsas {

enum class ReportFormat { Table, Csv, Json };

/// What became of one file.
struct FileFit {
    std::string file{};
    std::optional<clprog::sas::FitResult> result{};
    std::vector<std::string> warnings{};  ///< of the reading and of the fit
    std::string error{};                  ///< beside a result, it is the plot that failed
};

/// What comes before the first report.
[[nodiscard]] std::string report_heading(ReportFormat format, const std::vector<clprog::sas::FreeParameter>& free);

[[nodiscard]] std::string report(ReportFormat format, const FileFit& fit, std::size_t free_count);

}  // namespace clsas
