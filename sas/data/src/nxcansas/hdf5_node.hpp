// The little of HDF5 that NXcanSAS needs. Every failure is a DataError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::sas::data {

/// A group or a data set. It keeps its file open.
class Hdf5Node {
public:
    /// The root of a file in memory. Nothing outside these bytes is ever read.
    static Hdf5Node open(std::string_view bytes);

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] bool is_group() const;

    /// The groups directly within this one, in the order of their creation if that is recorded, or else by name.
    [[nodiscard]] std::vector<Hdf5Node> groups() const;
    [[nodiscard]] std::optional<Hdf5Node> array(const std::string& name) const;

    /// The attribute's strings, joined by commas; empty if it is absent or not text.
    [[nodiscard]] std::string attribute(const std::string& name) const;

    /// The first that is there, since writers spell their attributes in more than one way.
    [[nodiscard]] std::string first_attribute(std::initializer_list<const char*> names) const;

    /// Empty if the attribute is absent, or not a short list of numbers.
    [[nodiscard]] std::vector<double> numeric_attribute(const std::string& name) const;

    [[nodiscard]] std::vector<std::size_t> shape() const;
    [[nodiscard]] bool holds_numbers() const;
    [[nodiscard]] std::vector<double> numbers() const;
    [[nodiscard]] std::string text() const;

    /// An identifier of the library, released with its last copy.
    using Handle = std::shared_ptr<const std::int64_t>;

private:
    Hdf5Node(Handle id, std::string path);
    [[nodiscard]] Hdf5Node child(const std::string& name) const;

    Handle id_;
    std::string path_;
};

}  // namespace clprog::sas::data
