// toml++ would sort the keys, and so reorder the parameters. It writes only the strings here.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <clprog/sas/problem.hpp>
#include <sstream>

#include "common/text.hpp"
#include "file/model_paths.hpp"
#include "file/point_lists.hpp"
#include "problem/resolved.hpp"

namespace clprog::sas {
namespace {

using namespace fitting;

std::string in_quotes(const std::string& text) {
    const toml::value value(text);
    std::ostringstream stream;
    stream << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string line(const std::string& key, const std::string& value) {
    return fmt::format("{} = {}\n", common::is_identifier(key) ? key : in_quotes(key), value);
}

// With the digits that read back as the same number. A TOML integer that large would not become a double.
std::string number(double value) {
    return std::abs(value) < 1e15 ? fmt::format("{}", value) : fmt::format("{:.17e}", value);
}

template <class Item, class Spell>
std::string list(const std::vector<Item>& items, Spell spell, std::size_t items_per_line = 6) {
    std::string text = "[";
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i > 0) text += i % items_per_line == 0 ? ",\n    " : ", ";
        text += spell(items[i]);
    }
    return text + ']';
}

std::string list(const Vector& numbers) { return list(numbers, number); }

std::string range_text(Range range) { return list({range.low, range.high}); }

struct SettingText {
    std::string operator()(const Value& value) const { return std::visit(*this, value); }
    std::string operator()(double value) const { return number(value); }
    std::string operator()(const std::string& word) const { return in_quotes(word); }
    std::string operator()(const Tie& tie) const { return fmt::format("{{ formula = {} }}", in_quotes(tie.formula)); }

    std::string operator()(const WeightTable& table) const {
        return fmt::format("{{ values = {}, weights = {} }}", list(table.values), list(table.weights));
    }

    std::string operator()(const Free& free) const {
        std::vector<std::string> keys;
        if (free.start) keys.push_back("start = " + number(*free.start));
        if (free.range != Range{}) keys.push_back("range = " + range_text(free.range));
        if (free.prior.kind == PriorKind::Log) keys.emplace_back(R"(prior = "log")");
        if (free.prior.kind == PriorKind::Normal) {
            keys.push_back(fmt::format("prior = {{ normal = {} }}", list({free.prior.mean, free.prior.sd})));
        }
        return fmt::format("{{ {} }}", fmt::join(keys, ", "));
    }
};

std::string section(std::string_view heading, const std::string& lines) {
    return lines.empty() ? "" : fmt::format("\n{}\n{}", heading, lines);
}

std::string settings_text(const std::vector<Setting>& settings) {
    std::string text;
    for (const Setting& setting : settings) text += line(setting.name, std::visit(SettingText{}, setting.value));
    return text;
}

std::string selection_text(const Selection& selection) {
    const auto box_text = [](const Box& box) { return list({box.qx.low, box.qx.high, box.qy.low, box.qy.high}); };
    const auto sector_text = [](const Sector& sector) { return list({sector.angle, sector.half_width}); };
    std::string text;
    if (selection.q_range != Range{}) text += line("q_range", range_text(selection.q_range));
    if (!selection.exclude.empty()) text += line("exclude", list(selection.exclude, range_text));
    if (!selection.sectors.empty()) text += line("sectors", list(selection.sectors, sector_text));
    if (!selection.boxes.empty()) text += line("boxes", list(selection.boxes, box_text));
    if (!selection.exclude_boxes.empty()) text += line("exclude_boxes", list(selection.exclude_boxes, box_text));
    return text;
}

std::string experiment_text(Curve& curve) {
    const auto profile_text = [](const Profile& profile) {
        return fmt::format("{{ offset = {}, weight = {} }}", list(profile.offset), list(profile.weight));
    };
    std::string text;
    for (const auto& [key, profiles] : profile_lists(curve)) {
        if (!profiles->empty()) text += line(key, list(*profiles, profile_text, 1));
    }
    if (const auto& sample = curve.multiple_scattering) {
        text += line("sample_thickness", number(sample->sample_thickness)) +
                line("wavelength", number(sample->wavelength)) +
                line("transmission", in_quotes(transmission_names()[static_cast<std::size_t>(sample->transmission)]));
    }
    return text;
}

std::string points_text(DataSet data) {
    Vector masked;
    for (std::size_t i = 0; i < data.size(); ++i) {
        if (data.has_flag(i, PointFlag::Masked)) masked.push_back(static_cast<double>(i));
    }
    PointLists lists = point_lists(data.points);
    lists.insert(lists.end(), {{"intensity", &data.intensity}, {"error", &data.error}, {"masked", &masked}});

    std::string text = data.title.empty() ? "" : line("title", in_quotes(data.title));
    if (const auto* echo = std::get_if<SpinEcho>(&data.points)) text += line("acceptance", number(echo->acceptance));
    if (auto* curve = std::get_if<Curve>(&data.points)) text += experiment_text(*curve);
    for (const auto& [key, values] : lists) {
        if (!values->empty()) text += line(key, list(*values));
    }
    return text;
}

std::string data_text(const Problem& problem, std::size_t index) {
    const ProblemData& data = problem.data[index];
    std::string text = line("name", in_quotes(data_name(problem, index)));
    text += line("model", in_quotes(with_paths_from(std::filesystem::current_path(), data.model.expression())));
    if (!data.source.empty()) text += line("source", in_quotes(data.source));
    return section("[[data]]", text + selection_text(data.selection)) +
           section("[data.values]", settings_text(data.values)) + section("[data.points]", points_text(data.data));
}

std::string result_text(const ProblemFit& result) {
    std::string best;
    std::string errors;
    for (const auto* group : {&result.parameters, &result.derived}) {
        for (const auto& [name, value, error] : *group) {
            best += line(name, number(value));
            if (!std::isnan(error)) errors += line(name, number(error));
        }
    }
    const std::string summary =
        line("program", in_quotes("clprog " CLPROG_SAS_FIT_VERSION)) +
        line("chi2_reduced", number(result.chi2_reduced)) + line("points", std::to_string(result.points)) +
        line("converged", result.converged ? "true" : "false") + line("warnings", list(result.warnings, in_quotes, 1)) +
        line("correlation", list(result.correlation, [](const Vector& row) { return list(row); }, 1));
    return section("[result]", summary) + section("[result.best]", best) + section("[result.stderr]", errors);
}

}  // namespace

std::string problem_text(const Problem& problem, const ProblemFit& result) {
    const Problem saved = starting_from(problem, result);
    std::string derived;
    for (const Derived& one : saved.derived) derived += line(one.name, in_quotes(one.formula));

    std::string text = line("version", std::to_string(problem_file_version));
    text += section("[values]", settings_text(saved.values)) + section("[derived]", derived) + result_text(result);
    for (std::size_t k = 0; k < saved.data.size(); ++k) text += data_text(saved, k);
    return text;
}

}  // namespace clprog::sas
