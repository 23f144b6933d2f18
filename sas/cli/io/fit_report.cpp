#include "io/fit_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/console.hpp"
#include "io/json_output.hpp"
#include "io/table.hpp"

namespace clsas {
namespace {

namespace sas = clprog::sas;

// Down to the third digit of the error.
std::string rounded(const sas::FittedParameter& parameter) {
    const double digits =
        std::floor(std::log10(std::abs(parameter.value))) - std::floor(std::log10(parameter.standard_error)) + 3;
    return fmt::format("{:.{}g}", parameter.value,
                       std::isfinite(digits) ? static_cast<int>(std::clamp(digits, 3.0, 12.0)) : 6);
}

std::string table_report(const std::string& file, const sas::FitResult& result) {
    std::vector<Row> rows{{"Parameter", "Value", "Standard error"}};
    if (result.parameters.size() > 1) rows.front().emplace_back("Correlation with those above");
    for (std::size_t a = 0; a < result.parameters.size(); ++a) {
        const auto& parameter = result.parameters[a];
        std::string correlations;
        for (std::size_t b = 0; b < a; ++b) {
            const bool known = std::isfinite(parameter.standard_error + result.parameters[b].standard_error);
            correlations += known ? fmt::format("{:5.2f}  ", result.correlation[a][b]) : "    -  ";
        }
        rows.push_back(
            {parameter.name, rounded(parameter),
             std::isinf(parameter.standard_error) ? "undetermined" : fmt::format("{:.3g}", parameter.standard_error),
             correlations});
    }
    return fmt::format("{}: {} points, reduced chi-squared {:.5g}{}\n\n{}", printable(file), result.data.size(),
                       result.chi2_reduced, result.converged ? "" : ", not converged", aligned(rows));
}

std::string csv_report(const FileFit& fit, std::size_t free_count) {
    Row row{csv_text(fit.file)};
    if (fit.result) {
        for (const auto& parameter : fit.result->parameters) {
            row.push_back(fmt::format("{}", parameter.value));
            row.push_back(fmt::format("{}", parameter.standard_error));
        }
        row.push_back(fmt::format("{}", fit.result->chi2_reduced));
        row.push_back(fmt::format("{}", fit.result->data.size()));
        row.push_back(fmt::format("{}", fit.result->converged));
    } else {
        row.resize(row.size() + 2 * free_count + 3);
    }
    row.push_back(fit.warnings.empty() ? "" : csv_text(join(fit.warnings, "; ")));
    row.push_back(fit.error.empty() ? "" : csv_text(fit.error));
    return join(row, ",") + '\n';
}

std::string json_report(const FileFit& fit) {
    Json object{{"file", fit.file}};
    if (fit.result) {
        const auto& parameters = fit.result->parameters;
        Json correlation;
        for (std::size_t a = 0; a < parameters.size(); ++a) {
            object["best"][parameters[a].name] = parameters[a].value;
            object["stderr"][parameters[a].name] = parameters[a].standard_error;
            for (std::size_t b = 0; b < parameters.size(); ++b) {
                correlation[parameters[a].name][parameters[b].name] = fit.result->correlation[a][b];
            }
        }
        object.update({{"chi2_reduced", fit.result->chi2_reduced},
                       {"points", fit.result->data.size()},
                       {"converged", fit.result->converged},
                       {"evaluations", fit.result->evaluations},
                       {"correlation", correlation},
                       {"warnings", fit.warnings}});
    }
    if (!fit.error.empty()) object["error"] = fit.error;
    return json_line(object);
}

}  // namespace

std::string report_heading(ReportFormat format, const std::vector<sas::FreeParameter>& free) {
    if (format != ReportFormat::Csv) return {};
    std::string heading = "file,";
    for (const auto& parameter : free) heading += fmt::format("{0},{0}_stderr,", parameter.name);
    return heading + "chi2_reduced,points,converged,warnings,error\n";
}

std::string report(ReportFormat format, const FileFit& fit, std::size_t free_count) {
    if (format == ReportFormat::Json) return json_report(fit);
    if (format == ReportFormat::Csv) return csv_report(fit, free_count);
    return fit.result ? table_report(fit.file, *fit.result) : "";
}

}  // namespace clsas
