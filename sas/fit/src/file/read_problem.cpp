#include <fmt/format.h>

#include <clprog/sas/error.hpp>
#include <clprog/sas/problem.hpp>
#include <set>

#include "common/encoding.hpp"
#include "common/file.hpp"
#include "file/point_lists.hpp"
#include "file/saved_models.hpp"
#include "file/toml_reading.hpp"
#include "problem/limits.hpp"
#include "problem/numbers.hpp"

namespace clprog::sas {
namespace {

namespace fs = std::filesystem;
using namespace fitting;

// `form` shows what is expected, such as "[low, high]".
Vector numbers_in(const Fields& fields, const toml::node& node, std::size_t count, const std::string& key,
                  std::string_view form) {
    Vector numbers;
    const toml::array* list = node.as_array();
    for (std::size_t i = 0; list != nullptr && list->size() == count && i < count; ++i) {
        const auto number = (*list)[i].value<double>();
        if (number && !std::isnan(*number)) numbers.push_back(*number);
    }
    if (numbers.size() != count) fields.fail(node, fmt::format("'{}' must be {}", key, form));
    return numbers;
}

Range rising_range(const Fields& fields, const std::string& key, double low, double high) {
    if (low >= high) fields.fail(key, fmt::format("must go from low to high, not from {} to {}", low, high));
    return {low, high};
}

Range range_at(Fields& fields, const std::string& key) {
    const toml::node* node = fields.find(key);
    if (node == nullptr) return {};
    const Vector ends = numbers_in(fields, *node, 2, key, "[low, high]");
    return rising_range(fields, key, ends[0], ends[1]);
}

std::vector<Vector> rows_at(Fields& fields, const std::string& key, std::size_t count, std::string_view form) {
    const toml::node* node = fields.find(key);
    if (node == nullptr) return {};
    const std::string expected = fmt::format("a list such as [{0}, {0}]", form);
    if (!node->is_array()) fields.fail(key, "must be " + expected);
    std::vector<Vector> rows;
    for (const toml::node& row : *node->as_array()) rows.push_back(numbers_in(fields, row, count, key, expected));
    return rows;
}

std::vector<Box> boxes_at(Fields& fields, const std::string& key) {
    std::vector<Box> boxes;
    for (const Vector& row : rows_at(fields, key, 4, "[qx low, qx high, qy low, qy high]")) {
        boxes.push_back({rising_range(fields, key, row[0], row[1]), rising_range(fields, key, row[2], row[3])});
    }
    return boxes;
}

Selection read_selection(Fields& fields) {
    Selection selection{.q_range = range_at(fields, "q_range"),
                        .boxes = boxes_at(fields, "boxes"),
                        .exclude_boxes = boxes_at(fields, "exclude_boxes")};
    for (const Vector& row : rows_at(fields, "exclude", 2, "[low, high]")) {
        selection.exclude.push_back(rising_range(fields, "exclude", row[0], row[1]));
    }
    for (const Vector& row : rows_at(fields, "sectors", 2, "[angle, half width]")) {
        selection.sectors.push_back({row[0], row[1]});
    }
    return selection;
}

std::optional<Transmission> read_transmission(Fields& fields) {
    if (fields.find("transmission") == nullptr) return std::nullopt;
    return fields.choice("transmission", transmission_names(), Transmission{});
}

class Reader {
public:
    Reader(std::string origin, fs::path folder) : origin_(std::move(origin)), folder_(std::move(folder)) {}

    Problem read(const toml::table& root) {
        Fields fields(root, origin_);
        if (const double version = fields.get<double>("version").value_or(1); version != problem_file_version) {
            fields.fail("version",
                        fmt::format("is {}, and this release reads only version {}", version, problem_file_version));
        }
        ModelReader models(fields, origin_, folder_);
        const auto model = models.read(fields);
        Problem problem{.values = read_settings(fields),
                        .derived = read_derived(fields),
                        .origin = origin_,
                        .has_result = root.contains("result")};
        const toml::node* data = fields.find("data");
        fields.reject_unknown_keys();
        if (data == nullptr || !data->is_array_of_tables()) fields.fail("data", "must be given, as [[data]] tables");
        if (data->as_array()->size() > limits::data_sets) {
            fields.fail("data", fmt::format("may have at most {} data sets", limits::data_sets));
        }
        for (const toml::node& one : *data->as_array()) problem.data.push_back(read_data_set(one, models, model));
        files_.insert(models.files().begin(), models.files().end());
        problem.files.assign(files_.begin(), files_.end());
        problem.warnings = models.warnings();
        return problem;
    }

private:
    [[nodiscard]] Prior read_prior(Fields& fields) const {
        const toml::node* node = fields.find("prior");
        if (node == nullptr) return {};
        if (!node->is_table()) {
            const std::string word = fields.text("prior");
            if (word == "uniform" || word == "log") return {word == "log" ? PriorKind::Log : PriorKind::Uniform};
            fields.fail("prior", R"(must be "uniform", "log" or { normal = [mean, sd] })");
        }
        Fields kinds(*node, origin_);
        const toml::node* normal = kinds.find("normal");
        kinds.reject_unknown_keys();
        const Vector numbers = numbers_in(kinds, normal != nullptr ? *normal : *node, 2, "normal", "[mean, sd]");
        return {PriorKind::Normal, numbers[0], numbers[1]};
    }

    [[nodiscard]] Setting read_setting(const Fields& parent, const std::string& name, const toml::node& node) const {
        if (node.is_string()) return {name, *node.value<std::string>(), line_of(node)};
        if (const auto number = node.value<double>()) return {name, *number, line_of(node)};
        if (!node.is_table()) {
            parent.fail(node,
                        fmt::format("'{}' must be a number, a word, or a table such as {{ range = [1, 9] }}", name));
        }
        Fields fields(node, origin_);
        const Free free{fields.get<double>("start"), range_at(fields, "range"), read_prior(fields)};
        const auto formula = fields.get<std::string>("formula");
        const auto values = fields.list<double>("values");
        const auto weights = fields.list<double>("weights");
        fields.reject_unknown_keys();
        const std::size_t keys = node.as_table()->size();
        if (formula && keys > 1) fields.fail(node, fmt::format("'{}' has a formula, so it takes no other key", name));
        if (formula) return {name, Tie{*formula}, line_of(node)};
        if (!values && !weights) return {name, free, line_of(node)};
        if (!values || !weights || keys > 2) fields.fail(node, "a table of weights has just 'values' and 'weights'");
        return {name, WeightTable{*values, *weights}, line_of(node)};
    }

    [[nodiscard]] std::vector<Setting> read_settings(Fields& fields) const {
        std::vector<Setting> settings;
        const toml::table* table = table_at(fields, "values");
        if (table == nullptr) return settings;
        for (const auto& [name, node] : in_written_order(*table)) settings.push_back(read_setting(fields, name, *node));
        return settings;
    }

    [[nodiscard]] static std::vector<Derived> read_derived(Fields& fields) {
        std::vector<Derived> derived;
        const toml::table* table = table_at(fields, "derived");
        if (table == nullptr) return derived;
        for (const auto& [name, node] : in_written_order(*table)) {
            if (!node->is_string()) fields.fail(*node, fmt::format("'{}' must be a formula in quotes", name));
            derived.push_back({name, *node->value<std::string>(), line_of(*node)});
        }
        return derived;
    }

    // The path of a file that the problem names. It is added to the files that were read.
    fs::path input_file(const std::string& name) { return *files_.insert(folder_ / name).first; }

    [[nodiscard]] Profile read_profile(const Fields& parent, const toml::node& node) {
        if (node.is_string()) {
            try {
                return sas::read_profile(input_file(*node.value<std::string>()));
            } catch (const DataError& error) {
                parent.fail(node, error.what());
            }
        }
        Fields fields(node, origin_);
        const auto offset = fields.list<double>("offset");
        const auto weight = fields.list<double>("weight");
        fields.reject_unknown_keys();
        if (!offset || !weight)
            fields.fail(node, "a profile is the name of a file, or a table of 'offset' and 'weight'");
        return {*offset, *weight};
    }

    [[nodiscard]] std::optional<Profile> profile_at(Fields& fields, const std::string& key) {
        const toml::node* node = fields.find(key);
        return node == nullptr ? std::nullopt : std::optional(read_profile(fields, *node));
    }

    // What a curve's points hold besides lists of numbers.
    void read_experiment(Fields& fields, Curve& curve) {
        for (const auto& [key, profiles] : profile_lists(curve)) {
            const toml::node* node = fields.find(key);
            if (node == nullptr) continue;
            if (const toml::array* list = node->as_array()) {
                for (const toml::node& one : *list) profiles->push_back(read_profile(fields, one));
            } else {
                profiles->push_back(read_profile(fields, *node));
            }
        }
        const auto thickness = fields.get<double>("sample_thickness");
        const auto wavelength = fields.get<double>("wavelength");
        const auto transmission = read_transmission(fields);
        if (!thickness && !wavelength && !transmission) return;
        if (!thickness || !wavelength) {
            fields.fail(thickness ? "wavelength" : "sample_thickness", "must be given too, for multiple scattering");
        }
        curve.multiple_scattering = {*thickness, *wavelength, transmission.value_or(MultipleScattering{}.transmission)};
    }

    [[nodiscard]] ResolutionOverride read_resolution(Fields& parent) {
        const toml::node* node = parent.find("resolution");
        if (node == nullptr) return {};
        if (node->value<std::string>() == "none") return {.none = true};
        if (!node->is_table()) parent.fail("resolution", R"(must be "none", or a table such as { dq_over_q = 0.05 })");
        Fields fields(*node, origin_);
        ResolutionOverride resolution{false,
                                      fields.get<double>("dq"),
                                      fields.get<double>("dq_over_q"),
                                      fields.get<double>("slit_length"),
                                      fields.get<double>("slit_width"),
                                      fields.get<double>("wavelength"),
                                      fields.get<double>("acceptance"),
                                      profile_at(fields, "resolution_profile"),
                                      fields.get<bool>("profile_in_dq").value_or(false),
                                      profile_at(fields, "length_profile"),
                                      fields.get<double>("sample_thickness"),
                                      read_transmission(fields)};
        fields.reject_unknown_keys();
        return resolution;
    }

    [[nodiscard]] DataSet read_points(const toml::table& table) {
        Fields fields(table, origin_);
        DataSet data{.title = fields.text("title"), .intensity = fields.list<double>("intensity").value_or(Vector{})};
        data.assumed_q_unit = fields.text("assumed_q_unit");
        if (table.contains("qx")) data.points = Pattern{};
        if (table.contains("spin_echo_length")) {
            data.points = SpinEcho{.acceptance = fields.get<double>("acceptance").value_or(SpinEcho{}.acceptance)};
        }
        PointLists lists = point_lists(data.points);
        lists.emplace_back("error", &data.error);
        for (const auto& [key, list] : lists) *list = fields.list<double>(key).value_or(Vector{});
        if (auto* curve = std::get_if<Curve>(&data.points)) read_experiment(fields, *curve);
        const Vector masked = fields.list<double>("masked").value_or(Vector{});
        fields.reject_unknown_keys();

        if (data.size() == 0) fields.fail("intensity", "must be given");
        const std::size_t coordinates = std::holds_alternative<Pattern>(data.points) ? 2 : 1;
        for (std::size_t i = 0; i < lists.size(); ++i) {
            const auto& [key, list] = lists[i];
            if (list->size() == data.size() || (i >= coordinates && list->size() <= 1)) continue;
            fields.fail(key, fmt::format("has {} numbers for {} intensities", list->size(), data.size()));
        }
        for (const double index : masked) {
            if (index < 0 || index >= static_cast<double>(data.size()) || index != std::floor(index)) {
                fields.fail("masked", fmt::format("holds {}, which is not the index of a point", index));
            }
            // A list of zeros and ones would otherwise mask points 0 and 1, and keep the ones that it marks.
            if (data.has_flag(static_cast<std::size_t>(index), PointFlag::Masked) && index <= 1) {
                fields.fail("masked",
                            fmt::format("holds {} twice; it must list the indices of points, not flags", index));
            }
            data.flags.resize(data.size());
            data.flags[static_cast<std::size_t>(index)] = static_cast<std::uint8_t>(PointFlag::Masked);
        }
        return data;
    }

    DataSet read_file(Fields& fields, const std::string& file, std::optional<std::size_t> index,
                      const ReadOptions& options) {
        // Many data sets may come from one file, which is then read once.
        const std::string request = fmt::format("{}\n{}\n{}\n{}\n{}", file, options.q_unit, options.columns,
                                                options.encoding, options.keep_shadowed);
        try {
            if (request != last_request_) last_sets_ = sas::read_data(input_file(file), options);
            last_request_ = request;
        } catch (const DataError& error) {
            fields.fail(*fields.find("file"), error.what());
        }
        try {
            return choose_data_set(last_sets_, index, "'dataset'");
        } catch (const DataError& error) {
            fields.fail(*fields.find(index ? "dataset" : "file"), fmt::format("{}: {}", file, error.what()));
        }
    }

    ProblemData read_data_set(const toml::node& node, ModelReader& models, const std::optional<Model>& usual_model) {
        Fields fields(node, origin_);
        const std::string name = fields.text("name");
        const auto own_model = models.read(fields);
        std::vector<Setting> values = read_settings(fields);
        Selection selection = read_selection(fields);
        const ResolutionOverride resolution = read_resolution(fields);
        const auto file = fields.get<std::string>("file");
        const auto index = index_at(fields, "dataset");
        const ReadOptions options{.q_unit = fields.text("q_unit"),
                                  .columns = fields.text("columns"),
                                  .encoding = fields.text("encoding"),
                                  .keep_shadowed = fields.get<bool>("keep_shadowed").value_or(false)};
        const toml::table* points = table_at(fields, "points");
        const std::string source = fields.get<std::string>("source").value_or(file.value_or(""));
        fields.reject_unknown_keys();

        if (!own_model && !usual_model) fields.fail("model", "must be given, here or at the top of the file");
        if (file.has_value() == (points != nullptr)) fields.fail(node, "a data set needs either 'file' or 'points'");
        for (const char* key : {"dataset", "q_unit", "columns", "encoding", "keep_shadowed"}) {
            if (!file && fields.find(key) != nullptr) fields.fail(key, "applies only to a 'file', and not to 'points'");
        }
        DataSet data = file ? read_file(fields, *file, index, options) : read_points(*points);
        try {
            override_resolution(data.points, resolution);
        } catch (const InputError& error) {
            fields.fail(*fields.find("resolution"), error.what());
        }
        return {name,
                own_model ? *own_model : *usual_model,
                std::move(data),
                std::move(values),
                std::move(selection),
                source,
                line_of(node)};
    }

    std::string origin_;
    fs::path folder_;
    std::set<fs::path> files_;
    std::string last_request_;
    std::vector<DataSet> last_sets_;
};

Problem parse(std::string_view text, const std::string& origin, const fs::path& folder) {
    Problem problem =
        common::failing_as<InputError>([&] { return Reader(origin, folder).read(common::parse_toml(text, origin)); });
    check_names(problem);
    return problem;
}

}  // namespace

Problem parse_problem(std::string_view text, const fs::path& folder) {
    common::failing_as<InputError>([&] { common::check_file_size(text.size(), limits::file_bytes); });
    return parse(text, "problem", folder);
}

Problem read_problem(const fs::path& file) {
    std::string text;
    try {
        text = common::to_utf8(common::read_file(file, limits::file_bytes));
    } catch (const common::BadInput& error) {
        throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
    Problem problem = parse(text, file.string(), file.parent_path());
    problem.files.insert(problem.files.begin(), file);
    return problem;
}

}  // namespace clprog::sas
