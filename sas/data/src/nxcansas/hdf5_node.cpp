#include "nxcansas/hdf5_node.hpp"

#include "common/encoding.hpp"
#include "text/limits.hpp"
#include "text/text.hpp"

#include <hdf5.h>

#include <array>
#include <utility>

namespace clprog::sas::data {
namespace {

using common::to_utf8;
using Handle = Hdf5Node::Handle;

constexpr std::size_t longest_text = std::size_t{1} << 20;

/// The innermost entry of the library's error stack, which is the most specific.
std::string last_error() {
    std::string cause;
    const auto keep_first = [](unsigned index, const H5E_error2_t* error, void* text) -> herr_t {
        if (index == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
    return printable(to_utf8(cause));
}

[[noreturn]] void fail_as_damaged(std::string_view what, std::string_view cause) {
    fail("cannot read {} ({}): the file is damaged or cut short", what, cause);
}

template <typename Result>
Result checked(Result result, std::string_view what) {
    if (result < 0) fail_as_damaged(what, last_error());
    return result;
}

Handle own(hid_t id, std::string_view what) {
    return {new hid_t(checked(id, what)), [](const hid_t* held) {
                H5Idec_ref(*held);
                delete held;
            }};
}

/// `read` fills a buffer, given its type.
template <typename Read>
std::string read_strings(const Handle& type, const Handle& space, std::string_view what, Read read) {
    if (H5Tget_class(*type) != H5T_STRING) return {};
    const auto count = static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(*space), what));
    const std::size_t size = H5Tget_size(*type);
    if (count == 0 || size == 0 || count > longest_text / size) return {};

    std::string joined;
    if (H5Tis_variable_str(*type) > 0) {
        std::vector<char*> strings(count);
        checked(read(*type, static_cast<void*>(strings.data())), what);
        for (char* string : strings) {
            joined += fmt::format("{},", string != nullptr ? string : "");
            H5free_memory(string);
        }
    } else {
        std::string block(count * size, '\0');
        checked(read(*type, block.data()), what);
        for (std::size_t at = 0; at < block.size(); at += size)
            joined += fmt::format("{},", block.substr(at, size).c_str());
    }
    return printable(to_utf8(trim(joined, " ,")), longest_text);
}

/// Without its filter, a whole array looks like a damaged one.
void check_filters(const Handle& array, const std::string& path) {
    const Handle creation = own(H5Dget_create_plist(*array), path);
    for (int index = 0; index < H5Pget_nfilters(*creation); ++index) {
        std::array<char, 64> name{};
        const H5Z_filter_t filter = H5Pget_filter2(*creation, static_cast<unsigned>(index), nullptr, nullptr, nullptr,
                                                   name.size() - 1, name.data(), nullptr);
        if (filter < 0 || H5Zfilter_avail(filter) > 0) continue;
        fail(
            "{} is compressed with the filter {} (number {}), which this HDF5 lacks; set HDF5_PLUGIN_PATH to a folder "
            "that has it, or save the file with gzip",
            path, quote(to_utf8(name.data())), filter);
    }
}

}  // namespace

Hdf5Node::Hdf5Node(Handle id, std::string path) : id_(std::move(id)), path_(std::move(path)) {}

Hdf5Node Hdf5Node::open(std::string_view bytes) {
    constexpr std::string_view what = "the HDF5 file";
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const Handle access = own(H5Pcreate(H5P_FILE_ACCESS), what);
    checked(H5Pset_fapl_core(*access, 1, false), what);
    checked(H5Pset_file_image(*access, const_cast<char*>(bytes.data()), bytes.size()), what);
    // The library wants a name that no real file has.
    const Handle file = own(H5Fopen("/dev/null/image", H5F_ACC_RDONLY, *access), what);
    return {own(H5Oopen(*file, "/", H5P_DEFAULT), what), ""};
}

bool Hdf5Node::is_group() const { return H5Iget_type(*id_) == H5I_GROUP; }

Hdf5Node Hdf5Node::child(const std::string& name) const {
    const std::string path = fmt::format("{}/{}", path_, printable(to_utf8(name)));
    const Handle access = own(H5Pcreate(H5P_LINK_ACCESS), path);
    bool is_external = false;
    const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void* flag) -> herr_t {
        *static_cast<bool*>(flag) = true;
        return -1;
    };
    checked(H5Pset_elink_cb(*access, refuse, &is_external), path);
    const hid_t id = H5Oopen(*id_, name.c_str(), *access);
    if (is_external) fail("{} is a link to another file, and such links are not followed", path);
    return {own(id, path), path};
}

std::vector<Hdf5Node> Hdf5Node::groups() const {
    // Soft links only repeat groups that are met elsewhere.
    const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* list) -> herr_t {
        if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return 0;
    };
    const std::string what = fmt::format("{}/", path_);
    unsigned order = 0;
    checked(H5Pget_link_creation_order(*own(H5Gget_create_plist(*id_), what), &order), what);
    const H5_index_t index = (order & H5P_CRT_ORDER_TRACKED) != 0 ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME;
    std::vector<std::string> names;
    checked(H5Literate(*id_, index, H5_ITER_INC, nullptr, collect, &names), what);

    std::vector<Hdf5Node> found;
    for (const std::string& name : names) {
        if (Hdf5Node node = child(name); node.is_group()) found.push_back(std::move(node));
    }
    return found;
}

std::optional<Hdf5Node> Hdf5Node::array(const std::string& name) const {
    if (name.empty() || name == "." || contains(name, "/")) return std::nullopt;
    if (checked(H5Lexists(*id_, name.c_str(), H5P_DEFAULT), path_) == 0) return std::nullopt;
    Hdf5Node node = child(name);
    if (H5Iget_type(*node.id_) != H5I_DATASET) return std::nullopt;

    const Handle creation = own(H5Dget_create_plist(*node.id_), node.path_);
    if (H5Pget_external_count(*creation) > 0 || H5Pget_layout(*creation) == H5D_VIRTUAL) {
        fail("{} keeps its values in another file, which is not read", node.path_);
    }
    return node;
}

std::string Hdf5Node::attribute(const std::string& name) const {
    const std::string what = fmt::format("{}@{}", path_, printable(name));
    if (checked(H5Aexists(*id_, name.c_str()), what) == 0) return {};
    const Handle attribute = own(H5Aopen(*id_, name.c_str(), H5P_DEFAULT), what);
    return read_strings(own(H5Aget_type(*attribute), what), own(H5Aget_space(*attribute), what), what,
                        [&](hid_t type, void* buffer) { return H5Aread(*attribute, type, buffer); });
}

std::string Hdf5Node::first_attribute(std::initializer_list<const char*> names) const {
    for (const char* name : names) {
        if (std::string value = attribute(name); !value.empty()) return value;
    }
    return {};
}

std::vector<double> Hdf5Node::numeric_attribute(const std::string& name) const {
    const std::string what = fmt::format("{}@{}", path_, printable(name));
    if (checked(H5Aexists(*id_, name.c_str()), what) == 0) return {};
    const Handle attribute = own(H5Aopen(*id_, name.c_str(), H5P_DEFAULT), what);
    const H5T_class_t kind = H5Tget_class(*own(H5Aget_type(*attribute), what));
    const hssize_t count = H5Sget_simple_extent_npoints(*own(H5Aget_space(*attribute), what));
    if ((kind != H5T_FLOAT && kind != H5T_INTEGER) || count < 1 || count > H5S_MAX_RANK) return {};
    std::vector<double> values(static_cast<std::size_t>(count));
    checked(H5Aread(*attribute, H5T_NATIVE_DOUBLE, values.data()), what);
    return values;
}

std::string Hdf5Node::text() const {
    return read_strings(own(H5Dget_type(*id_), path_), own(H5Dget_space(*id_), path_), path_,
                        [&](hid_t type, void* to) { return H5Dread(*id_, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, to); });
}

std::vector<std::size_t> Hdf5Node::shape() const {
    const Handle space = own(H5Dget_space(*id_), path_);
    if (H5Sget_simple_extent_type(*space) == H5S_NULL) return {0};
    std::vector<hsize_t> extents(static_cast<std::size_t>(checked(H5Sget_simple_extent_ndims(*space), path_)));
    checked(H5Sget_simple_extent_dims(*space, extents.data(), nullptr), path_);
    return {extents.begin(), extents.end()};
}

bool Hdf5Node::holds_numbers() const {
    const H5T_class_t kind = H5Tget_class(*own(H5Dget_type(*id_), path_));
    return kind == H5T_FLOAT || kind == H5T_INTEGER || kind == H5T_ENUM;
}

std::vector<double> Hdf5Node::numbers() const {
    constexpr std::size_t largest_array = 3 * max_points;  // Q may hold all three components
    std::size_t count = 1;
    for (const std::size_t extent : shape()) {
        if (extent > 0 && count > largest_array / extent)
            fail("{} has more points than the limit of {}", path_, max_points);
        count *= extent;
    }
    if (!holds_numbers()) fail("{} does not hold numbers", path_);

    std::vector<double> values(count);
    if (count > 0 && H5Dread(*id_, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0) {
        const std::string cause = last_error();
        check_filters(id_, path_);
        fail_as_damaged(path_, cause);
    }
    return values;
}

}  // namespace clprog::sas::data
