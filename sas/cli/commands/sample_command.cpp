#include <fmt/format.h>

#include <clprog/sas/sample.hpp>
#include <filesystem>

#include "commands/cluster.hpp"
#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "io/columns.hpp"
#include "io/fit_report.hpp"
#include "io/json_output.hpp"
#include "io/output_file.hpp"
#include "io/table.hpp"
#include "plot/plot.hpp"

namespace clsas {
namespace {

std::vector<sas::Marginal> marginals(const sas::Posterior& posterior) {
    auto all = posterior.parameters;
    all.insert(all.end(), posterior.derived.begin(), posterior.derived.end());
    return all;
}

std::string table_report(const std::string& label, const sas::Posterior& posterior) {
    std::vector<Row> rows{
        {"Parameter", "Mean", "Sd", "2.5%", "16%", "50%", "84%", "97.5%", "R-hat", "Effective samples"}};
    for (const sas::Marginal& marginal : marginals(posterior)) {
        // The last digit shown is about as uncertain as the sampling.
        const auto text = [&](double value) { return rounded(value, 10 * marginal.sd); };
        Row& row = rows.emplace_back(Row{marginal.name, text(marginal.mean), fmt::format("{:.2g}", marginal.sd)});
        for (const double quantile : marginal.quantiles) row.push_back(text(quantile));
        row.insert(row.end(),
                   {fmt::format("{:.3f}", marginal.r_hat), fmt::format("{:.0f}", marginal.effective_samples)});
    }
    return fmt::format("{}: log evidence {:.2f} +- {:.2f}{}\n\n{}", printable(label), posterior.log_evidence,
                       posterior.log_evidence_error, posterior.converged ? "" : ", not converged", aligned(rows));
}

std::string json_report(const std::string& file, const sas::Posterior& posterior, std::uint64_t seed) {
    Json object{{"file", file}};
    for (const sas::Marginal& marginal : marginals(posterior)) {
        object["mean"][marginal.name] = marginal.mean;
        object["sd"][marginal.name] = marginal.sd;
        object["quantiles"][marginal.name] = marginal.quantiles;
        object["r_hat"][marginal.name] = marginal.r_hat;
        object["effective_samples"][marginal.name] = marginal.effective_samples;
    }
    for (std::size_t j = 0; j < posterior.ranges.size(); ++j) {
        object["ranges"][posterior.parameters[j].name] = {posterior.ranges[j].low, posterior.ranges[j].high};
    }
    object.update({{"log_evidence", posterior.log_evidence},
                   {"log_evidence_error", posterior.log_evidence_error},
                   {"converged", posterior.converged},
                   {"evaluations", posterior.evaluations},
                   {"seed", seed},
                   {"warnings", posterior.warnings}});
    return json_line(object);
}

void write_files(const SampleCommand& command, const std::string& title, const sas::Posterior& posterior) {
    Columns samples;
    for (sas::Marginal& marginal : marginals(posterior))
        samples.push_back({marginal.name, std::move(marginal.samples)});
    std::vector<Trace> traces;
    std::vector<Columns> curves;
    std::vector<std::string> labels;
    for (const sas::Band& band : posterior.bands) {
        curves.push_back(
            columns_of(traces.emplace_back(Trace{band.name, band.data, band.median, band.low, band.high})));
        if (posterior.bands.size() > 1) labels.push_back(band.name);
    }
    if (!command.samples.empty()) replace_file(command.samples, csv_of({samples}));
    if (!command.curves.empty()) replace_file(command.curves, csv_of(curves, labels));
    if (!command.plot.empty()) write_plot(command.plot, title + ": median and 95% band", traces, command.axes);
    if (!command.corner.empty()) write_figure(command.corner, corner_figure(title, samples));
}

}  // namespace

ExitStatus run(const SampleCommand& command) {
    check_plot_name(command.plot, "--plot");
    check_plot_name(command.corner, "--corner");
    const Cluster cluster;
    if (cluster.rank() > 0) return Success;
    ProblemSource source(command.problem);
    if (source.frames().size() > 1) {
        throw UsageError("sample takes one data set or one problem file; a problem file can join several data sets");
    }
    for (const std::string& output : {command.samples, command.curves}) check_spares_data(output, source.frames());
    const Frame& frame = source.frames().front();
    const sas::Problem problem = source.load(frame);

    const Session session(command.compute);
    Progress progress;
    const auto show = [&](const std::string& status) {
        progress.show(status);
        return true;
    };
    sas::Posterior posterior = sas::sample(problem, {session.options(), command.seed, command.max_steps, show});
    const auto notices = data_notices(problem);
    posterior.warnings.insert(posterior.warnings.begin(), notices.begin(), notices.end());

    print(command.json ? json_report(frame.file, posterior, command.seed)
                       : table_report(source.label(frame), posterior));
    for (const std::string& warning : posterior.warnings) report_warning(frame.file + ": " + warning);
    std::ranges::for_each(posterior.notices, report_once);
    write_files(command, std::filesystem::path(frame.file).filename().string(), posterior);
    return Success;
}

}  // namespace clsas
