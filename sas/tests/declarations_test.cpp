// What a user's table leaves out costs only time, and what it declares wrongly is refused by name.
#include "support.hpp"

using namespace sas_test;

namespace {

Evaluator evaluator_of(const std::string& table, const std::string& source, Points points = Curve{{0.04}},
                       EvaluatorOptions options = {}) {
    shared_context();
    return {Model("mine", {ModelText{"mine", table, {{"mine.cl", source}}}}), std::move(points), std::move(options)};
}

double value_of(Evaluator evaluate, Parameters parameters = {}) {
    parameters["background"] = 0.0;
    const Result result = evaluate(parameters);
    CHECK(result.warnings.empty());
    return result.intensity.at(0);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

// Two points, 100 Å apart, on a line that no mirror plane holds unless `lean` is 0.
const std::string pair_table = R"(
    form = "amplitude"
    symmetry = "triaxial"
    extent = "100"
    parameters = [{ name = "lean", default = 0, limits = [0, 1], kind = "size" }]
)";
const std::string pair_source = R"(
    scalar form_volume(const Parameters* p) { return 1; }
    real amplitude(real qa, real qb, real qc, const Parameters* p) {
        return cosine(50 * (qa + p->lean * (qb + qc)) / sqrt(1 + 2 * square(p->lean)));
    })";

const std::string box_table = R"toml(
    form = "amplitude"
    symmetry = "triaxial"
    mirrors = "2"
    extent = "hypot(width, depth, length)"
    azimuth_extent = "hypot(width, depth)"
    polar_extent = "hypot(length, width, depth)"
    bounded = true
    parameters = [
        { name = "width", default = 30, kind = "size", stretch = "1.0", along = "qa" },
        { name = "depth", default = 50, kind = "size", stretch = "1", along = "qb" },
        { name = "length", default = 80, kind = "size", stretch = "1", along = "qc" },
    ]
    [factors]
    face = ["qa", "qb", "width", "depth"]
    axis = ["qc", "length"]
)toml";
const std::string box_source = R"(
    scalar form_volume(const Parameters* p) { return p->width * p->depth * p->length; }
    real face(real qa, real qb, const Parameters* p) {
        return p->width * p->depth * sinc(qa * p->width / 2) * sinc(qb * p->depth / 2);
    }
    real axis(real qc, const Parameters* p) { return p->length * sinc(qc * p->length / 2); })";

}  // namespace

TEST_CASE("a triaxial model has no mirror planes unless it says so") {
    const double debye = (1 + std::sin(4.0) / 4) / 2;
    for (const std::string keys : {"", "bounded = true"}) {
        CHECK(value_of(evaluator_of(pair_table + keys, pair_source), {{"lean", 0.7}}) == Approx(debye).epsilon(1e-6));
    }
    // A formula that varies over the dispersity says nothing about the particles in general.
    const std::string special = pair_table + "mirrors = '0.5 + 1.5 * (lean == 0)'";
    CHECK(value_of(evaluator_of(special, pair_source), {{"lean_pd", WeightTable{{0, 0.7}, {1, 1}}}}) ==
          Approx(debye).epsilon(1e-6));
}

TEST_CASE("an extent that is not declared to be a bound is only a first guess") {
    const std::string table = replaced(pair_table, "\"100\"", "\"5\"");
    CHECK(value_of(evaluator_of(table, pair_source, Curve{{0.9}}), {{"lean", 0.7}}) ==
          Approx((1 + std::sin(90.0) / 90) / 2).epsilon(1e-6));
    // This varies with the direction at any q.
    const std::string ridge =
        "real intensity(real qab, real qc, const Parameters* p) {"
        "return 1 / (1 + 400 * square(qc) / (square(qab) + square(qc))); }";
    CHECK(value_of(evaluator_of("symmetry = 'axial'\nextent = '1'", ridge)) ==
          Approx(std::atan(20.0) / 20).epsilon(1e-6));
}

TEST_CASE("a model runs in double precision unless it says that single is safe") {
    const std::string cancelling = "real intensity(real q, const Parameters* p) { return (1 - cos(q)) / square(q); }";
    const EvaluatorOptions single{.precision = clprog::Precision::Single};
    CHECK(value_of(evaluator_of("", cancelling, Curve{{1e-4}}, single)) == Approx(0.5).epsilon(1e-6));
    CHECK(evaluator_of("single_precision_safe = true", cancelling, Curve{{1}}, single).notices().empty());
}

TEST_CASE("a box that declares all that is true of it is accepted") {
    const Parameters set{
        {"length_a", 30.0}, {"length_b", 50.0}, {"length_c", 80.0}, {"sld", 101.0}, {"sld_solvent", 1.0}};
    CHECK(value_of(evaluator_of(box_table, box_source)) ==
          Approx(curve("parallelepiped", set, {0.04})[0]).epsilon(1e-6));
}

TEST_CASE("a wrong declaration about a shape is refused by name") {
    const auto check = [](const std::string& right, const std::string& wrong, const std::string& named) {
        CAPTURE(wrong);
        CHECK_THROWS_WITH(evaluator_of(replaced(box_table, right, wrong), box_source), ContainsSubstring(named));
    };
    check("mirrors = \"2\"", "mirrors = \"4\"", "mirror plane at an azimuth of 45 degrees");
    check("mirrors = \"2\"", "mirrors = ['2', '3']", "mirrors = \"3\"");
    check("hypot(width, depth, length)", "0.75 * hypot(width, depth, length)", "'extent'");
    check("hypot(width, depth)", "width / 2", "'azimuth_extent'");
    check("hypot(length, width, depth)", "width", "'polar_extent'");
    check("stretch = \"1.0\"", "stretch = \"0.7\"", "faster with width than its stretch");
    check("along = \"qc\"", "along = \"qab\"", "length acts through more of q");
    check("along = \"qc\"", "scales = 1", "'scales'");
    // The default is a special case, in which the planes are there.
    CHECK_THROWS_WITH(evaluator_of(pair_table + "mirrors = '2'", pair_source), ContainsSubstring("seen with lean=1"));
}

TEST_CASE("a factor that reads a size which another factor sums is refused by name") {
    const std::string source = replaced(box_source, "qc * p->length", "qc * (p->length - p->width / 9)");
    CHECK_THROWS_WITH(evaluator_of(box_table, source), ContainsSubstring("the factor axis reads width"));
    // No factor sums a size that none lists, so that only costs time.
    CHECK_NOTHROW(evaluator_of(replaced(box_table, "\"qb\", \"width\",", "\"qb\","), box_source));
}

TEST_CASE("a wrong declaration about a parameter is refused by name") {
    const std::string volume = "scalar form_volume(const Parameters* p) { return 1; }\n";
    const auto intensity_of = [&](const std::string& value) {
        return volume + "real intensity(real q, const Parameters* p) { return " + value + "; }";
    };
    const std::string count = "parameters = [{ name = 'n', default = 3, kind = 'size', whole = 'nearest' }]";
    CHECK_THROWS_WITH(evaluator_of(count, intensity_of("q * floor(p->n)")), ContainsSubstring("'whole'"));
    CHECK_NOTHROW(evaluator_of(count, intensity_of("q * floor(p->n + 0.5)")));

    const std::string vector =
        "parameters = [{ name = 'n', default = 1 }, { name = 'x', default = 1, length = 2, length_control = 'n' }]";
    CHECK_THROWS_WITH(evaluator_of(vector, intensity_of("q * (p->x[0] + p->x[1])")), ContainsSubstring("reads x2"));

    const std::string set_up = volume + R"(
        typedef struct { scalar area; } Setup;
        int set_up(Setup* setup, const Parameters* p) { setup->area = square(p->side); return 0; }
        real intensity(real q, const Parameters* p, const Setup* setup) { return q * setup->area; })";
    CHECK_THROWS_WITH(
        evaluator_of("failures = []\nparameters = [{ name = 'side', default = 3, kind = 'size' }]", set_up),
        ContainsSubstring("set_up runs once for each parameter set, but reads side"));

    const std::string ideal_gas = R"(
        structure_factor = true
        hard_spheres = true
        parameters = [{ name = "radius_effective", default = 50 }, { name = "volfraction", default = 0.2 }])";
    CHECK_THROWS_WITH(evaluator_of(ideal_gas, intensity_of("(real)1")), ContainsSubstring("'hard_spheres'"));
}

TEST_CASE("a source that is right only for positive qc serves a curve, but is refused for a pattern") {
    const std::string table = R"(
        symmetry = "axial"
        extent = "20"
        bounded = true
        parameters = [{ name = "theta", default = 0, kind = "angle" }, { name = "phi", default = 0, kind = "angle" }])";
    const std::string source =
        "real intensity(real qab, real qc, const Parameters* p) { return qc > 0 ? cosine(10 * qc) : 0; }";
    CHECK(value_of(evaluator_of(table, source)) == Approx(std::sin(0.4) / 0.4).epsilon(1e-6));
    CHECK_THROWS_WITH(evaluator_of(table, source, Pattern{{0.1}, {0}}), ContainsSubstring("'symmetry'"));
}
