#include <fmt/format.h>

#include <algorithm>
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

// The ranks of a node take turns at the devices that are like the chosen one, unless one was named by its id.
sas::EvaluatorOptions with_device_of_rank(sas::EvaluatorOptions options, const Cluster& cluster) {
    if (cluster.size() == 1) return options;
    const auto chosen = sas::evaluation_device(options.device);
    if (options.device == chosen.id()) return options;
    auto alike = clprog::devices();
    std::erase_if(alike, [&](const clprog::Device& device) {
        return device.name() != chosen.name() || device.properties().platform != chosen.properties().platform;
    });
    options.device = alike.at(cluster.rank_on_node() % alike.size()).id();
    return options;
}

// All that is to be said about one frame. It travels to the first rank, which alone prints, so lines never mix.
struct Outcome {
    std::string heading{};
    std::string output{};
    std::string error{};
    std::vector<std::string> warnings{};
    std::vector<std::string> notices{};
    std::vector<std::tuple<std::string, double, double>> estimates{};  // for the plot of a series

    // Unlike JSON text, MessagePack keeps infinities, and names that are not UTF-8.
    [[nodiscard]] std::string pack() const {
        std::string bytes;
        Json::to_msgpack(Json(std::tie(heading, output, error, warnings, notices, estimates)), bytes);
        return bytes;
    }

    [[nodiscard]] static Outcome unpack(const std::string& bytes) {
        const Json fields = Json::from_msgpack(bytes);
        return {fields.at(0), fields.at(1), fields.at(2), fields.at(3), fields.at(4), fields.at(5)};
    }
};

std::vector<Trace> traces_of(const sas::ProblemFit& result) {
    std::vector<Trace> traces;
    traces.reserve(result.curves.size());
    for (const sas::FittedCurve& curve : result.curves) traces.push_back({curve.name, curve.data, curve.intensity});
    return traces;
}

class FrameFitter {
public:
    FrameFitter(const FitCommand& command, ProblemSource& source, const Cluster& cluster)
        : command_(command),
          source_(source),
          session_(with_device_of_rank(command.compute, cluster)),
          style_{format(), source.reported_names(), source.is_series() || command.chain} {}

    [[nodiscard]] Outcome operator()(std::size_t index) {
        const Frame& frame = source_.frames()[index];
        FrameFit fit{frame, source_.label(frame)};
        try {
            fill_in(fit, index);
        } catch (const std::exception& error) {
            fit.error = error.what();
        }
        const auto placed = [&](const std::string& text) {
            return text.starts_with(frame.file + ':') ? text : fit.label + ": " + text;
        };
        Outcome outcome{style_.heading(fit), style_.report(fit), fit.error.empty() ? "" : placed(fit.error)};
        std::ranges::transform(fit.warnings, std::back_inserter(outcome.warnings), placed);
        if (!fit.result) return outcome;
        outcome.notices = fit.result->notices;
        for (const auto& [name, value, error] : estimates(*fit.result))
            outcome.estimates.emplace_back(name, value, error);
        outcome.estimates.emplace_back("reduced χ²", fit.result->chi2_reduced, 0);
        return outcome;
    }

private:
    [[nodiscard]] std::size_t count() const { return source_.frames().size(); }

    [[nodiscard]] ReportFormat format() const {
        if (command_.json) return ReportFormat::Json;
        const bool is_many = (count() > 1 || source_.is_series()) && !source_.has_problem_files();
        return command_.csv || is_many ? ReportFormat::Csv : ReportFormat::Table;
    }

    [[nodiscard]] sas::FitOptions fit_options(std::size_t index) {
        const auto place = count() > 1 ? fmt::format("fitting {} of {}", index + 1, count()) : "fitting";
        status_ = place;
        sas::FitOptions options{session_.options(), command_.starts, command_.max_iterations};
        options.local = command_.local;
        options.progress = [this, place](std::size_t /*start*/, double chi2_reduced) {
            status_ = fmt::format("{}: reduced chi-squared {:.5g}", place, chi2_reduced);
            progress_.show(status_);
            return true;
        };
        options.evaluator.progress = [this](double done) {
            progress_.show(fmt::format("{} ({:.0f}%)", status_, 100 * done));
            return true;
        };
        return options;
    }

    [[nodiscard]] std::string curves_csv(const sas::Problem& problem, const sas::ProblemFit& result) {
        std::vector<Columns> blocks;
        std::vector<std::string> labels;
        for (const Trace& trace : traces_of(result)) {
            const std::size_t k = blocks.size();
            Columns& columns = blocks.emplace_back(columns_of(trace));
            columns.push_back({"residual", trace.residuals()});
            for (auto& [name, values] :
                 session_.bind(problem.data[k].model, trace.data.points).parts(result.curves[k].values)) {
                columns.push_back({name, std::move(values)});
            }
            if (result.curves.size() > 1) labels.push_back(trace.name);
        }
        return csv_of(blocks, labels);
    }

    [[nodiscard]] std::string plot_title(const FrameFit& fit) const {
        const std::string folder = std::filesystem::path(fit.frame.file).remove_filename().string();
        return fmt::format("{}: {}{}reduced χ² {:.4g}", fit.label.substr(folder.size()), command_.problem.model,
                           command_.problem.model.empty() ? "" : ", ", fit.result->chi2_reduced);
    }

    void fill_in(FrameFit& fit, std::size_t index) {
        sas::Problem problem = source_.load(fit.frame);
        if (problem.data.size() == 1) fit.title = problem.data.front().data.title;
        fit.warnings = data_notices(problem);
        if (previous_) problem = sas::starting_from(std::move(problem), *previous_);
        const auto& result = fit.result.emplace(sas::fit(problem, fit_options(index)));
        fit.warnings.insert(fit.warnings.end(), result.warnings.begin(), result.warnings.end());
        if (command_.chain) previous_ = result;

        // What is hardest to make again comes first.
        const auto named = [&](const std::string& file) { return numbered_name(file, index, count()); };
        if (!command_.save.empty()) replace_file(named(command_.save), sas::problem_text(problem, result));
        if (!command_.curves.empty()) replace_file(named(command_.curves), curves_csv(problem, result));
        if (!command_.plot.empty()) write_plot(named(command_.plot), plot_title(fit), traces_of(result), command_.axes);
    }

    const FitCommand& command_;
    ProblemSource& source_;
    Session session_;
    ReportStyle style_;
    std::optional<sas::ProblemFit> previous_;  // the last frame of a chain that had a result
    Progress progress_;
    std::string status_;
};

// Prints the outcomes in turn, and keeps what the end of the command needs.
class Printer {
public:
    explicit Printer(const FitCommand& command) : series_file_(command.plot_series) {}

    void add(const Outcome& outcome) {
        if (outcome.heading != heading_) print(heading_ = outcome.heading);
        print(outcome.output);
        std::ranges::for_each(outcome.warnings, report_warning);
        std::ranges::for_each(outcome.notices, report_once);
        if (!outcome.error.empty()) report_error(outcome.error);
        failures_ += outcome.error.empty() ? 0 : 1;
        ++frames_;
        if (series_file_.empty()) return;
        for (const auto& [name, value, error] : outcome.estimates) {
            auto history = std::ranges::find(series_, name, &History::name);
            if (history == series_.end()) history = series_.insert(history, {name});
            history->points.push_back({frames_ - 1, value, error});
        }
    }

    [[nodiscard]] ExitStatus finish(std::string_view frames) const {
        if (failures_ > 0 && frames_ > 1) report_error(fmt::format("{} of {} {} failed", failures_, frames_, frames));
        if (!series_.empty()) write_figure(series_file_, series_figure(series_));
        return failures_ > 0 ? Failure : Success;
    }

private:
    std::string series_file_;
    std::string heading_;
    std::size_t frames_ = 0;
    std::size_t failures_ = 0;
    std::vector<History> series_;
};

}  // namespace

ExitStatus run(const FitCommand& command) {
    check_plot_name(command.plot, "--plot");
    check_plot_name(command.plot_series, "--plot-series");
    const Cluster cluster;
    ProblemSource source(command.problem);
    check_spares_data(command.curves, source.frames());
    if (!source.has_problem_files()) check_spares_data(command.save, source.frames());

    // Each link of a chain waits for the one before, so there is nothing to share.
    const std::size_t workers = command.chain ? 1 : cluster.size();
    const std::size_t count = source.frames().size();
    if (cluster.rank() >= std::min(workers, count)) return Success;
    if (workers < cluster.size()) report_once("a chain runs on the first rank alone");
    FrameFitter fit_frame(command, source, cluster);
    if (cluster.rank() > 0) {
        for (std::size_t i = cluster.rank(); i < count; i += workers) cluster.send_to_first(fit_frame(i).pack());
        return Success;
    }
    Printer printer(command);
    for (std::size_t i = 0; i < count; ++i) {
        printer.add(i % workers == 0 ? fit_frame(i) : Outcome::unpack(cluster.receive_from(i % workers)));
    }
    return printer.finish(source.is_series() ? "data sets" : "files");
}

}  // namespace clsas
