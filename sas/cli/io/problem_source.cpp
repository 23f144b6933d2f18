#include "io/problem_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/measurement.hpp"
#include "io/problem_notation.hpp"

namespace clsas {
namespace {

bool is_assignment(const sas::Model& model, const std::string& word) {
    std::error_code ignored;
    if (word.find('=') == std::string::npos || std::filesystem::exists(word, ignored)) return false;
    const std::string name = word.substr(0, word.find('='));
    const auto is_named = [&](const sas::ParameterInfo& info) {
        return name == info.name || (info.dispersible && name.starts_with(info.name + "_pd"));
    };
    return std::ranges::any_of(model.parameters(), is_named) || std::ranges::any_of(model.extra_parameters(), is_named);
}

// --data takes every word up to the next option, so it also gets the values that follow the files.
void part_values_from_files(ProblemOptions& options, const sas::Model& model) {
    for (std::string& word : std::exchange(options.files, {})) {
        (is_assignment(model, word) ? options.assignments : options.files).push_back(std::move(word));
    }
    if (options.files.empty()) throw UsageError("--data names no file");
}

}  // namespace

FrameReader::FrameReader(const FrameOptions& options)
    : options_(options), takes_all_(options.datasets == "all"), selection_(parse_selection(options)) {
    if (!takes_all_ && !options.datasets.empty()) datasets_ = parse_datasets(options.datasets);
}

const std::vector<sas::DataSet>& FrameReader::sets_of(const std::string& file) {
    if (last_file_ != file)
        last_sets_ = sas::read_data(file, {.q_unit = options_.data.q_unit, .columns = options_.data.columns});
    last_file_ = file;
    return last_sets_;
}

std::vector<Frame> FrameReader::frames(const std::vector<std::string>& files) {
    std::vector<Frame> frames;
    for (const std::string& file : files) {
        try {
            for (std::size_t k = 0; takes_all_ && k < sets_of(file).size(); ++k) frames.push_back({file, k});
        } catch (const sas::DataError&) {
            frames.push_back({file, 0});
        }
        for (const std::size_t k : datasets_) frames.push_back({file, k});
        if (options_.datasets.empty()) frames.push_back({file});
    }
    return frames;
}

sas::DataSet FrameReader::read(const Frame& frame) {
    sas::DataSet data = chosen_data_set(sets_of(frame.file), frame.file, frame.dataset);
    apply_resolution(data.points, options_.resolution);
    return data;
}

sas::DataSet FrameReader::read_selected(const Frame& frame) {
    const sas::DataSet all = read(frame);
    sas::DataSet data = sas::select(all, selection_).unmasked();
    if (data.size() == 0) {
        const auto [least, most] = std::ranges::minmax(all.abscissa());
        throw sas::DataError(
            fmt::format("{}: no unmasked point is selected; the data run from {:g} to {:g}", frame.file, least, most));
    }
    for (const auto& notice : reading_notices(data)) report_warning(fmt::format("{}: {}", frame.file, notice));
    return data;
}

ProblemSource::ProblemSource(ProblemOptions options) : reader_(options.frames) {
    for (const std::string& file : options.problem_files) frames_.push_back({file});
    if (!frames_.empty()) return;
    if (options.model.empty()) throw UsageError("give a MODEL with --data and --free, or --problem");
    if (options.files.empty()) throw UsageError("--data is required");
    if (options.free.empty()) throw UsageError("--free is required");
    const sas::Model model(options.model);
    part_values_from_files(options, model);
    pattern_ = {.data = {{.model = model, .selection = reader_.selection()}},
                .values = parse_settings(model, options),
                .derived = parse_derived(options.derived)};
    sas::check_names(*pattern_);
    frames_ = reader_.frames(options.files);
}

sas::Problem ProblemSource::load(const Frame& frame) {
    if (!pattern_) return sas::read_problem(frame.file);
    sas::Problem problem = *pattern_;
    problem.data.front().data = reader_.read(frame);
    problem.data.front().source = label(frame);
    return problem;
}

std::vector<std::string> ProblemSource::reported_names() const {
    std::vector<std::string> names;
    if (!pattern_) return names;
    for (const sas::Setting& setting : pattern_->values) {
        if (std::holds_alternative<sas::Free>(setting.value)) names.push_back(setting.name);
    }
    for (const sas::Derived& derived : pattern_->derived) names.push_back(derived.name);
    return names;
}

std::string ProblemSource::label(const Frame& frame) const {
    return is_series() && frame.dataset ? fmt::format("{}, data set {}", frame.file, *frame.dataset) : frame.file;
}

std::vector<std::string> data_notices(const sas::Problem& problem) {
    std::vector<std::string> notices;
    for (const sas::ProblemData& one : problem.data) {
        for (const std::string& notice :
             reading_notices(one.data.within(one.selection.q_range.low, one.selection.q_range.high))) {
            notices.push_back(problem.data.size() > 1 ? one.source + ": " + notice : notice);
        }
    }
    return notices;
}

void check_spares_data(const std::string& output, const std::vector<Frame>& frames) {
    std::error_code ignored;
    if (output.empty() || !std::filesystem::exists(output, ignored)) return;
    for (const Frame& frame : frames) {
        if (!std::filesystem::equivalent(output, frame.file, ignored)) continue;
        throw UsageError(fmt::format("{} is an input of this command, and would be overwritten", output));
    }
}

}  // namespace clsas
