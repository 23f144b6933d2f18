#include <fmt/format.h>

#include <clprog/sas/rank.hpp>
#include <filesystem>

#include "commands/commands.hpp"
#include "commands/session.hpp"
#include "io/fit_report.hpp"
#include "io/frames.hpp"
#include "io/json_output.hpp"
#include "io/table.hpp"
#include "io/values.hpp"

namespace clsas {
namespace {

const std::string& name_of(const sas::RankedModel& ranked) { return ranked.problem.data.front().model.expression(); }

// Tied models share the first place.
std::size_t place_of(const sas::RankedModel& ranked, std::size_t index) { return ranked.tied ? 1 : index + 1; }

std::string table_report(const std::vector<sas::RankedModel>& ranking) {
    const bool has_tie = ranking.size() > 1 && ranking[1].tied;
    std::vector<Row> rows{{"Rank", "Model", "ΔBIC", "Reduced χ²", "Values"}};
    std::string limits;
    for (const sas::RankedModel& ranked : ranking) {
        if (!ranked.error.empty()) continue;
        Row values;
        for (const auto& [name, value, error] : ranked.fit.parameters) {
            values.push_back(fmt::format("{}={:.4g}", name, value));
        }
        if (!ranked.limit.empty()) limits += printable(fmt::format("* {}: {}", name_of(ranked), ranked.limit)) + '\n';
        rows.push_back({fmt::format("{}{}", place_of(ranked, rows.size() - 1), has_tie && ranked.tied ? " (tie)" : ""),
                        name_of(ranked), fmt::format("{:.1f}{}", ranked.delta_bic, ranked.limit.empty() ? "" : "*"),
                        fmt::format("{:.4g}", ranked.fit.chi2_reduced), fmt::to_string(fmt::join(values, " "))});
    }
    if (!limits.empty())
        limits = "\nA fit marked * was limited, so the model may fit better than its row says.\n" + limits;
    return aligned(rows) + limits + notice_lines(ranking.front().fit.notices);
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
            object.update({{"converged", ranked.fit.converged},
                           {"evaluations", ranked.fit.evaluations},
                           {"warnings", ranked.fit.warnings}});
            if (!ranked.limit.empty()) object["limit"] = ranked.limit;
        } else {
            object["error"] = ranked.error;
        }
        models.push_back(object);
    }
    const sas::ProblemFit& first = ranking.front().fit;
    return json_line({{"file", file}, {"points", first.points}, {"models", models}, {"notices", first.notices}});
}

}  // namespace

ExitStatus run(const RankCommand& command) {
    const Cluster cluster(command.mpi);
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
    const sas::Parameters values = parse_assignments(assignments);
    FrameReader reader(command.data);
    const auto frames = reader.frames({command.file});
    if (frames.size() > 1) throw UsageError("rank takes one data set");
    const sas::DataSet data = reader.read_unmasked(frames.front());
    refuse_dropped(sas::unused_values(data, models, values));
    const auto pictures = picture_files(command.plot, command.axes, {&data.points});
    OutputFiles files(input_files(models, assignments, {command.file}, command.data),
                      concatenated({command.save}, pictures));

    const Session session(command.compute);
    Progress progress;
    const auto show = [&](const std::string& model) {
        progress.show("fitting " + printable(model));
        return true;
    };
    auto ranking = sas::rank(data, models, {session.options(), values, show});

    sas::RankedModel& first = ranking.front();
    first.problem.data.front().source = command.file;
    const auto title = fmt::format("{}: {}, reduced χ² {:.4g}", std::filesystem::path(command.file).filename().string(),
                                   name_of(first), first.fit.chi2_reduced);
    files.save(command.save, first.problem, first.fit);
    files.draw_traces(pictures, title, traces_of(first.fit), command.axes);

    print(command.json ? json_report(command.file, ranking) : table_report(ranking));
    for (const std::string& warning : first.fit.warnings) report_warning(name_of(first) + ": " + warning);
    for (const sas::RankedModel& ranked : ranking) {
        if (!ranked.error.empty()) report_warning(fmt::format("{} was left out: {}", name_of(ranked), ranked.error));
    }
    return files.finish(first.fit.converged ? Success : NotConverged);
}

}  // namespace clsas
