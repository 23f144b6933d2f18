#include <fmt/format.h>

#include <clprog/sas/rank.hpp>
#include <filesystem>

#include "commands/cluster.hpp"
#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "io/json_output.hpp"
#include "io/output_file.hpp"
#include "io/problem_source.hpp"
#include "io/table.hpp"
#include "io/values.hpp"
#include "plot/plot.hpp"

namespace clsas {
namespace {

const std::string& name_of(const sas::RankedModel& ranked) { return ranked.problem.data.front().model.expression(); }

// Tied models share the first place.
std::size_t place_of(const sas::RankedModel& ranked, std::size_t index) { return ranked.tied ? 1 : index + 1; }

std::string table_report(const std::vector<sas::RankedModel>& ranking) {
    const bool has_tie = ranking.size() > 1 && ranking[1].tied;
    std::vector<Row> rows{{"Rank", "Model", "ΔBIC", "Reduced χ²", "Values"}};
    for (const sas::RankedModel& ranked : ranking) {
        if (!ranked.error.empty()) continue;
        Row values;
        for (const auto& [name, value, error] : ranked.fit.parameters)
            values.push_back(fmt::format("{}={:.4g}", name, value));
        rows.push_back({fmt::format("{}{}", place_of(ranked, rows.size() - 1), has_tie && ranked.tied ? " (tie)" : ""),
                        name_of(ranked), fmt::format("{:.1f}", ranked.delta_bic),
                        fmt::format("{:.4g}", ranked.fit.chi2_reduced), join(values, " ")});
    }
    return aligned(rows);
}

std::string json_report(const std::string& file, const std::vector<sas::RankedModel>& ranking) {
    Json models;
    for (const sas::RankedModel& ranked : ranking) {
        Json object{{"model", name_of(ranked)}, {"rank", place_of(ranked, models.size())}, {"tied", ranked.tied}};
        if (ranked.error.empty()) {
            object.update({{"delta_bic", ranked.delta_bic}, {"chi2_reduced", ranked.fit.chi2_reduced}});
            for (const auto& [name, value, error] : ranked.fit.parameters) {
                object["best"][name] = value;
                object["stderr"][name] = error;
            }
            object.update({{"evaluations", ranked.fit.evaluations}, {"warnings", ranked.fit.warnings}});
        } else {
            object["error"] = ranked.error;
        }
        models.push_back(object);
    }
    return json_line({{"file", file}, {"points", ranking.front().fit.points}, {"models", models}});
}

}  // namespace

ExitStatus run(const RankCommand& command) {
    check_plot_name(command.plot, "--plot");
    const Cluster cluster;
    if (cluster.rank() > 0) return Success;
    std::vector<std::string> assignments;
    std::vector<sas::Model> models;
    for (const std::string& word : command.words) {
        if (word.find('=') != std::string::npos) {
            assignments.push_back(word);
        } else {
            models.emplace_back(word);
        }
    }
    if (models.empty()) models = sas::usual_shapes();
    FrameReader reader(command.frames);
    const auto frames = reader.frames({command.file});
    if (frames.size() > 1) throw UsageError("rank takes one data set");
    check_spares_data(command.save, frames);
    const sas::DataSet data = reader.read_selected(frames.front());

    const Session session(command.compute);
    Progress progress;
    const auto show = [&](const std::string& model) {
        progress.show("fitting " + printable(model));
        return true;
    };
    auto ranking = sas::rank(data, models, {session.options(), parse_assignments(assignments), show});
    print(command.json ? json_report(command.file, ranking) : table_report(ranking));

    sas::RankedModel& first = ranking.front();
    for (const std::string& warning : first.fit.warnings) report_warning(name_of(first) + ": " + warning);
    for (const sas::RankedModel& ranked : ranking) {
        if (!ranked.error.empty()) report_warning(fmt::format("{} was left out: {}", name_of(ranked), ranked.error));
    }
    first.problem.data.front().source = command.file;
    if (!command.save.empty()) replace_file(command.save, sas::problem_text(first.problem, first.fit));
    if (!command.plot.empty()) {
        const sas::FittedCurve& curve = first.fit.curves.front();
        const auto title =
            fmt::format("{}: {}, reduced χ² {:.4g}", std::filesystem::path(command.file).filename().string(),
                        name_of(first), first.fit.chi2_reduced);
        write_plot(command.plot, title, {{curve.name, curve.data, curve.intensity}}, command.axes);
    }
    return Success;
}

}  // namespace clsas
