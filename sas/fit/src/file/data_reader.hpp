#pragma once

#include <clprog/sas/data.hpp>
#include <filesystem>
#include <set>

#include "common/fields.hpp"

namespace clprog::sas::fitting {

/// Reads the data of a problem's [[data]] tables: from a file or from lists of numbers, with the resolution asked for.
class DataReader {
public:
    /// Paths start from `folder`.
    explicit DataReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// Takes its own keys from `fields`, which must be asked for all other keys first.
    [[nodiscard]] DataSet read(common::Fields& fields);

    [[nodiscard]] const std::set<std::filesystem::path>& files() const { return files_; }

private:
    /// The path of a file that the problem names. It is added to `files`.
    std::filesystem::path input_file(const std::string& name) { return *files_.insert(folder_ / name).first; }

    Profile read_profile(const common::Node& node);
    ResolutionOverride read_resolution(common::Fields& parent);
    Points read_points(const common::Node& table, common::Fields& fields, std::size_t count);
    DataSet read_lists(const common::Node& table);
    DataSet read_file(common::Fields& fields, const std::string& file, std::optional<std::size_t> index,
                      const ReadOptions& options);

    std::filesystem::path folder_;
    std::set<std::filesystem::path> files_;
    std::string last_request_;
    std::vector<DataSet> last_sets_;
};

}  // namespace clprog::sas::fitting
