#include "reading.hpp"

#include "../fuzz/contract.hpp"

#include <hdf5.h>

#include <cmath>
#include <cstdlib>
#include <future>
#include <random>
#include <thread>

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
    File& array(const std::string& name, const Values& values, std::vector<hsize_t> shape = {},
                hid_t creation = H5P_DEFAULT) {
        if (shape.empty() && values.size() > 1) shape = {values.size()};
        const hid_t space = H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
        const hid_t set =
            H5Dcreate2(file_, path(name).c_str(), H5T_IEEE_F64BE, space, H5P_DEFAULT, creation, H5P_DEFAULT);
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

    File& indices(const char* key, const std::vector<int>& values) {
        const hsize_t count = values.size();
        const hid_t space = H5Screate_simple(1, &count, nullptr);
        const hid_t attribute =
            H5Acreate_by_name(file_, "/entry/data", key, H5T_STD_I32LE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        H5Awrite(attribute, H5T_NATIVE_INT, values.data());
        for (const hid_t id : {attribute, space}) H5Idec_ref(id);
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

TEST_CASE("a resolution of another shape becomes a profile, whose standard deviation is dq") {
    const auto [shape, skew] = GENERATE(table<const char*, double>({{"Square", 0},
                                                                    {"Triangular", 0},
                                                                    {"Sawtooth-outward", -0.4 * std::sqrt(2.0)},
                                                                    {"Sawtooth-inward", 0.4 * std::sqrt(2.0)}}));
    File file;
    file.array("Q", {0.1, 0.2}).array("I", {5, 4}).array("Qdev", {0.01});
    const DataSet set = only_set(file.attribute("Q", "resolutions_description", shape).bytes());
    CHECK(curve(set).dq == Values{0.01, 0.01});

    const Profile& profile = curve(set).resolution_profile.at(0);
    const auto moment = [&](int power) {
        constexpr int steps = 10'000;
        double sum = 0;
        for (std::size_t row = 1; row < profile.offset.size(); ++row) {
            for (int step = 0; step < steps; ++step) {
                const double t = (step + 0.5) / steps;
                sum += std::pow(std::lerp(profile.offset[row - 1], profile.offset[row], t), power) *
                       std::lerp(profile.weight[row - 1], profile.weight[row], t);
            }
        }
        return sum;
    };
    CHECK(moment(1) / moment(0) == Approx(0).margin(1e-6));
    CHECK(moment(2) / moment(0) == Approx(1));
    CHECK(moment(3) / moment(0) == Approx(skew).margin(1e-6));
}

TEST_CASE("a Lorentzian resolution is refused, until the user says what to take") {
    File file;
    file.array("Q", {0.1, 0.2}).array("I", {5, 4}).array("Qdev", {0.01});
    const std::string bytes = file.attribute("Q", "resolutions_description", "Lorentzian").bytes();
    CHECK_THAT(refusal(bytes), ContainsSubstring("\"Lorentzian\"") && ContainsSubstring("--columns"));
    CHECK(only_set(bytes, {.columns = "q,I,dI"}).resolution() == ResolutionKind::None);
    CHECK(curve(only_set(bytes, {.columns = "q,I,dI,dq"})).dq == Values{0.01, 0.01});
}

TEST_CASE("the slit of NXcanSAS's detector smears a curve") {
    File file;
    file.array("Q", {0.1, 0.2}).array("I", {5, 4}).group("entry/machine", "canSAS_class", "SASinstrument");
    file.group("entry/machine/diode", "canSAS_class", "SASdetector").array("/entry/machine/diode/slit_length", {0.4});
    file.attribute("/entry/machine/diode/slit_length", "units", "1/nm");
    CHECK_THAT(curve(only_set(file.bytes())).slit_length, near({0.04, 0.04}));
}

TEST_CASE("a reader that is absent is named") {
    setenv("CLPROG_NXCANSAS_READER", "/no/such/reader", 1);
    const std::string outcome = refusal(curve_file());
    unsetenv("CLPROG_NXCANSAS_READER");
    CHECK_THAT(outcome, ContainsSubstring("clprog-nxcansas-reader, which is not at /no/such/reader"));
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
    CHECK(set.error == Values{5, 6, 7, 8});
    CHECK(set.unmasked().intensity == Values{1, 2, 4});
}

TEST_CASE("Q_indices says which dimensions q spans") {
    File file;
    file.array("I", {1, 2, 3, 4, 5, 6, 7, 8}, {2, 2, 2}).attribute(".", "I_axes", "Time,Pressure,Q");
    file.array("Q", {0.1, 0.2, 0.3, 0.4}, {2, 2}).array("Qdev", {0.01, 0.02, 0.03, 0.04}, {2, 2});
    SECTION("as numbers") { file.indices("Q_indices", {0, 2}); }
    SECTION("as text") { file.attribute(".", "Q_indices", "0,2"); }
    const auto sets = parse_data(file.bytes());
    REQUIRE(sets.size() == 4);
    CHECK(sets[1].intensity == Values{3, 4});
    CHECK(curve(sets[1]).q == Values{0.1, 0.2});
    CHECK(curve(sets[2]).q == Values{0.3, 0.4});
    CHECK(curve(sets[2]).dq == Values{0.03, 0.04});
}

TEST_CASE("frames may share a list of pixels, or a field of vectors") {
    File file;
    SECTION("list") {
        file.array("I", {1, 2, 3, 4, 5, 6, 7, 8}, {2, 4}).indices("Q_indices", {1});
        file.array("Qx", {0.1, 0.2, 0.1, 0.2}).array("Qy", {0.3, 0.3, 0.4, 0.4});
    }
    SECTION("vectors") {
        file.array("I", {1, 2, 3, 4, 5, 6, 7, 8}, {2, 2, 2}).indices("Q_indices", {1, 2});
        file.array("Q", {0.1, 0.2, 0.1, 0.2, 0.3, 0.3, 0.4, 0.4}, {2, 2, 2});
    }
    const auto sets = parse_data(file.bytes());
    REQUIRE(sets.size() == 2);
    CHECK(sets[1].intensity == Values{5, 6, 7, 8});
    CHECK(pattern(sets[1]).qx == Values{0.1, 0.2, 0.1, 0.2});
    CHECK(pattern(sets[1]).qy == Values{0.3, 0.3, 0.4, 0.4});
}

TEST_CASE("a scaling factor multiplies the intensity and its errors") {
    File file;
    file.array("Q", {0.1, 0.2}).array("I", {1, 2, 3, 4}, {2, 2}).array("I_errors", {1, 1, 2, 2}, {2, 2});
    file.attribute("I", "scaling_factor", "k");
    CHECK_THAT(refusal(file.bytes()), ContainsSubstring("names the scaling factor \"k\""));
    SECTION("one for all") { file.array("k", {10}); }
    SECTION("one for each frame") { file.array("k", {5, 10}); }
    const DataSet set = parse_data(file.bytes()).at(1);
    CHECK(set.intensity == Values{30, 40});
    CHECK(set.error == Values{20, 20});
}

TEST_CASE("the uncertainties of Q are no resolution") {
    File file;
    file.array("Q", {0.1, 0.2})
        .array("I", {5, 4})
        .array("known_to", {1e-5})
        .attribute("Q", "uncertainties", "known_to");
    CHECK(only_set(file.bytes()).resolution() == ResolutionKind::None);
    CHECK(curve(only_set(file.array("Qdev", {0.01}).bytes())).dq == Values{0.01, 0.01});
}

TEST_CASE("plain NXdata is read only where there is no SASdata") {
    File file;
    file.group("entry/a_step", "NX_class", "NXdata").array("/entry/a_step/Q", {1, 2}).array("/entry/a_step/I", {7, 8});
    CHECK(only_set(file.array("Q", {0.1, 0.2}).array("I", {5, 4}).bytes()).intensity == Values{5, 4});
    H5Ldelete(file.id(), "/entry/data", H5P_DEFAULT);
    CHECK(only_set(file.bytes()).intensity == Values{7, 8});
}

TEST_CASE("only the low 16 bits of a mask reject a point") {
    File file;
    file.array("Q", {0.1, 0.2, 0.3, 0.4}).array("I", {1, 2, 3, 4}).array("Mask", {0, 0x80000000, 0x80000002, 256});
    CHECK(only_set(file.bytes()).unmasked().intensity == Values{1, 2});
}

TEST_CASE("dQx and dQy lie along and across q, and Qxdev and Qydev along x and y") {
    const bool is_sasview = GENERATE(true, false);
    File file;
    file.array("I", {5, 4}).array("Qx", {0.1, 0}).array("Qy", {0, 0.1});
    file.array(is_sasview ? "dQx" : "Qxdev", {0.006}).array(is_sasview ? "dQy" : "Qydev", {0.001});
    const DataSet set = only_set(file.bytes());
    CHECK_THAT(pattern(set).dq_parallel, near({0.006, is_sasview ? 0.006 : 0.001}));
    CHECK_THAT(pattern(set).dq_perpendicular, near({0.001, is_sasview ? 0.001 : 0.006}));
}

TEST_CASE("a missing filter is named, and is no damage") {
    // Known to this process, but not to the one that reads.
    const auto unchanged = [](unsigned, size_t, const unsigned*, size_t size, size_t*, void**) { return size; };
    const H5Z_class2_t filter{H5Z_CLASS_T_VERS, 300, 1, 1, "squeeze", nullptr, nullptr, unchanged};
    H5Zregister(&filter);
    const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    const hsize_t chunk = 2;
    H5Pset_chunk(creation, 1, &chunk);
    H5Pset_filter(creation, filter.id, H5Z_FLAG_MANDATORY, 0, nullptr);
    const std::string bytes = File().array("Q", {0.1, 0.2}).array("I", {5, 4}, {}, creation).bytes();
    H5Pclose(creation);
    CHECK_THAT(refusal(bytes), ContainsSubstring("the filter \"squeeze\"") && !ContainsSubstring("damaged"));
}

TEST_CASE("a file is read while another thread is inside HDF5") {
    struct Signals {
        std::promise<void> is_inside;
        std::promise<void> may_leave;
    } signals;
    const std::string bytes = curve_file();
    const File open_file;
    const std::jthread other([&] {
        const auto stay = [](hid_t, const char*, const H5L_info_t*, void* data) -> herr_t {
            static_cast<Signals*>(data)->is_inside.set_value();
            static_cast<Signals*>(data)->may_leave.get_future().wait();
            return 1;
        };
        H5Literate(open_file.id(), H5_INDEX_NAME, H5_ITER_INC, nullptr, stay, &signals);
    });
    signals.is_inside.get_future().wait();
    const std::string outcome = refusal(bytes);
    signals.may_leave.set_value();
    CHECK(outcome == "accepted, with 3 points");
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
        REQUIRE(contract_violation(bytes).empty());
    }
}
