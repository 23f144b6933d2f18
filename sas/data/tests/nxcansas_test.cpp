#include "reading.hpp"

#include "../fuzz/contract.hpp"

#include <hdf5.h>

#include <random>

using namespace reading;

namespace {

/// Builds an HDF5 file in memory, with the groups /entry and /entry/data to start with.
class File {
public:
    File() {
        const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
        H5Pset_fapl_core(access, 4096, false);
        file_ = H5Fcreate("in-memory", H5F_ACC_TRUNC, H5P_DEFAULT, access);
        H5Pclose(access);
        group("entry", "canSAS_class", "SASentry").group("entry/data", "canSAS_class", "SASdata");
    }
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() { H5Fclose(file_); }

    File& group(const std::string& path, const char* key, const char* kind) {
        H5Gclose(H5Gcreate2(file_, path.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        return attribute("/" + path, key, kind);
    }

    /// With no values, the array is only declared.
    File& array(const std::string& name, const Values& values, std::vector<hsize_t> shape = {}) {
        if (shape.empty() && values.size() > 1) shape = {values.size()};
        const hid_t space = H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
        const hid_t set =
            H5Dcreate2(file_, path(name).c_str(), H5T_IEEE_F64BE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        if (!values.empty()) H5Dwrite(set, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
        H5Dclose(set);
        H5Sclose(space);
        return *this;
    }

    File& attribute(const std::string& name, const char* key, const char* value) {
        const hid_t type = H5Tcopy(H5T_C_S1);
        H5Tset_size(type, H5T_VARIABLE);
        const hid_t space = H5Screate(H5S_SCALAR);
        const hid_t owner = H5Oopen(file_, path(name).c_str(), H5P_DEFAULT);
        const hid_t attribute = H5Acreate2(owner, key, type, space, H5P_DEFAULT, H5P_DEFAULT);
        H5Awrite(attribute, type, static_cast<const void*>(&value));
        for (const hid_t id : {attribute, owner, space, type}) H5Idec_ref(id);
        return *this;
    }

    [[nodiscard]] hid_t id() const { return file_; }

    [[nodiscard]] std::string bytes() const {
        H5Fflush(file_, H5F_SCOPE_GLOBAL);
        std::string image(static_cast<std::size_t>(H5Fget_file_image(file_, nullptr, 0)), '\0');
        H5Fget_file_image(file_, image.data(), image.size());
        return image;
    }

private:
    static std::string path(const std::string& name) { return name.starts_with('/') ? name : "/entry/data/" + name; }

    hid_t file_;
};

std::string curve_file() {
    File file;
    file.array("Q", {0.1, 0.2, 0.3}).attribute("Q", "units", "1/nm").attribute("Q", "resolutions", "width");
    file.array("width", {0.01, 0.02, 0.03}).array("sigma", {30, 20, 10});
    file.array("I", {3000, 2000, 1000}).attribute("I", "unit", "m^{-1}").attribute("I", "uncertainty", "sigma");
    file.group("entry/transmission", "NX_class", "NXdata").array("/entry/transmission/T", {0.9, 0.8});
    return file.bytes();
}

}  // namespace

TEST_CASE("attributes name a curve's errors, resolution and units") {
    const DataSet set = only_set(curve_file());
    CHECK_THAT(curve(set).q, near({0.01, 0.02, 0.03}));
    CHECK_THAT(curve(set).dq, near({0.001, 0.002, 0.003}));
    CHECK_THAT(set.intensity, near({30, 20, 10}));
    CHECK_THAT(set.error, near({0.3, 0.2, 0.1}));
}

TEST_CASE("a slit is known by the names of its arrays, in either order") {
    File file;
    file.array("Q", {0.1, 0.2}).array("I", {5, 4}).array("dQl", {0.117}).array("dQw", {0.001, 0.002});
    const DataSet set = only_set(file.attribute("Q", "resolutions", GENERATE("dQw,dQl", "dQl, dQw", "")).bytes());
    CHECK(curve(set).slit_length == Values{0.117, 0.117});
    CHECK(curve(set).slit_width == Values{0.001, 0.002});
}

TEST_CASE("bin edges give way to centres") {
    CHECK_THAT(only_set(File().array("Q", {0.1, 0.2, 0.4}).array("I", {5, 4}).bytes()).abscissa(), near({0.15, 0.3}));
}

TEST_CASE("each frame is a data set, whichever dimension counts them") {
    File file;
    file.array("Q", {0.1, 0.2, 0.3});
    SECTION("frames first") { file.array("I", {1, 2, 3, 4, 5, 6}, {2, 3}); }
    SECTION("q first") { file.array("I", {1, 4, 2, 5, 3, 6}, {3, 2}); }
    const auto sets = parse_data(file.bytes());
    REQUIRE(sets.size() == 2);
    CHECK(sets[1].intensity == Values{4, 5, 6});
    CHECK(curve(sets[1]).q == Values{0.1, 0.2, 0.3});
}

TEST_CASE("a pattern's q may be two images, one vector field, or two axes") {
    const Values qx{0.1, 0.2, 0.1, 0.2};
    const Values qy{0.3, 0.3, 0.4, 0.4};
    File file;
    file.array("I", {1, 2, 3, 4}, {2, 2}).array("Idev", {5, 6, 7, 8}, {2, 2}).array("Mask", {0, 0, 1, 0}, {2, 2});
    SECTION("images") { file.array("Qx", qx, {2, 2}).array("Qy", qy, {2, 2}); }
    SECTION("vector") { file.array("Q", {0.1, 0.2, 0.1, 0.2, 0.3, 0.3, 0.4, 0.4}, {2, 2, 2}); }
    SECTION("axes") {
        file.array("Qx", {0.1, 0.2}).array("Qy", {0.3, 0.4});
        CHECK_THAT(refusal(file.bytes()), ContainsSubstring("which dimension is Qx"));
        file.attribute(".", "I_axes", "Qy,Qx");
    }
    const DataSet set = only_set(file.bytes());
    CHECK(pattern(set).qx == qx);
    CHECK(pattern(set).qy == qy);
    CHECK(set.error == Values{5, 6, 0, 8});
}

TEST_CASE("a faulty NXcanSAS file is refused") {
    File file;
    std::string cause;
    SECTION("no intensity") { cause = "/entry/data has no intensity"; }
    SECTION("no q") {
        file.array("I", {1, 2});
        cause = "has neither Q";
    }
    SECTION("shapes") {
        file.array("I", {1, 2, 3}).array("Q", {1, 2});
        cause = "the shape of /entry/data/Q";
    }
    SECTION("size") {
        file.array("I", {}, {1'000'000, 1'000'000});
        cause = "more points than the limit";
    }
    SECTION("link") {
        H5Lcreate_external("other.h5", "/I", file.id(), "/entry/data/I", H5P_DEFAULT, H5P_DEFAULT);
        cause = "a link to another file";
    }
    SECTION("cycle") {
        H5Lcreate_hard(file.id(), "/entry", file.id(), "/entry/again", H5P_DEFAULT, H5P_DEFAULT);
        cause = "nested deeper than the limit";
    }
    CHECK_THAT(refusal(file.bytes()), ContainsSubstring(cause));
}

TEST_CASE("damage to an HDF5 file never crashes the caller") {
    const std::string whole = curve_file();
    CHECK_THAT(refusal(whole.substr(0, whole.size() / 2)), ContainsSubstring("damaged or cut short"));

    std::mt19937 random(1);
    for (int trial = 0; trial < 50; ++trial) {
        std::string bytes = whole;
        for (int hit = 0; hit < 8; ++hit) bytes[8 + random() % 2000] = static_cast<char>(random());
        CAPTURE(trial);
        REQUIRE(broken_promise(bytes).empty());
    }
}
