// C files written for sasmodels, against the built-in models and mpmath.
#include <numbers>

#include "scratch_folder.hpp"
#include "support.hpp"

using namespace sas_test;
using clprog::Precision;

namespace {

const Curve line{.q = {0, 0.003, 0.02, 0.07, 0.19}};
const Pattern pattern{.qx = {0, 0.01, -0.03, 0.05}, .qy = {0, 0.004, 0.02, -0.11}};

std::string table(const std::string& name) { return SAS_TEST_DIR "/sasmodels/" + name + ".toml"; }

std::vector<double> converged(const std::string& model, const Points& points, const Parameters& parameters,
                              EvaluatorOptions options = {}) {
    options.tolerance = 1e-10;
    return intensity(model, parameters, points, options);
}

// A model with one plain parameter, in a folder that goes when this does.
class ScratchModel {
public:
    explicit ScratchModel(const std::string& code, const std::string& more_keys = "")
        : path_(folder_.write(
              "mine.toml",
              "language = 'sasmodels'\nbackground = 0\nparameters = [{name = 'a', default = 2}]\n" + more_keys)) {
        folder_.write("mine.c", code);
    }

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    ScratchFolder folder_;
    std::string path_;
};

}  // namespace

TEST_CASE("Fq, the volume and the effective radius serve the beta approximation") {
    Parameters parameters{
        {"radius_pd", 0.1}, {"radius_pd_n", 5.0}, {"structure_factor_mode", 1.0}, {"radius_effective_mode", 3.0}};
    const auto expected = converged("cylinder@hardsphere", line, parameters);
    parameters["radius_effective_mode"] = 1.0;
    check_close(converged(table("rod") + "@hardsphere", line, parameters), expected, 1e-8);
}

TEST_CASE("A C file runs in single precision, and in work-groups") {
    const EvaluatorOptions options{.precision = Precision::Single, .form = KernelForm::WorkGroup};
    check_close(converged(table("rod"), line, {}, options), converged("cylinder", line, {}), 1e-4);
}

TEST_CASE("Iqac takes jitter and magnetism") {
    const Parameters parameters{
        {"theta_pd", 10.0}, {"theta_pd_n", 5.0}, {"sld_M0", 2.0}, {"sld_mphi", 30.0}, {"up_frac_i", 0.25}};
    check_close(converged(table("rod"), pattern, parameters), converged("cylinder", pattern, parameters), 1e-8);
}

TEST_CASE("Iq and Iqabc describe a triaxial particle") {
    const Parameters parameters{{"psi_pd", 20.0}, {"psi_pd_n", 3.0}};
    check_close(converged(table("brick"), line, {}), converged("parallelepiped", line, {}), 1e-8);
    check_close(converged(table("brick"), pattern, parameters), converged("parallelepiped", pattern, parameters), 1e-8);
}

TEST_CASE("A hollow model with vectors may use any names") {
    const Parameters wall{{"mask1", 3.0}, {"mask2", 3.0}, {"PI1", 4.0}, {"PI2", 11.0}};
    const Parameters vesicle{
        {"radius", 80.0}, {"thickness", 15.0}, {"sld", 4.0}, {"sld_solvent", 1.0}, {"volfraction", 1.0}};
    check_close(converged(table("clashing"), line, wall), converged("vesicle", line, vesicle), 1e-10);
    CHECK_THROWS_WITH(converged(table("clashing"), line, {{"real", -1.0}}), ContainsSubstring("real >= 0"));
}

TEST_CASE("The helpers give mpmath's values") {
    // In the order of probe.c, at x = 1.5.
    const std::vector<double> expected{8.8,
                                       0.51182767173592,
                                       0.5579365079101,
                                       0.06096395114114,
                                       1.3246835311721,
                                       0.96610514647531,
                                       0.033894853524689,
                                       2.3632718012074,
                                       -0.12078223763525,
                                       0.44217459962893,
                                       0.55782540037107,
                                       5.0,
                                       8.375,
                                       16.375,
                                       0.22073202015203,
                                       479.21359549996,
                                       14.137166941154,
                                       0.21469374887174,
                                       14.902735118398,
                                       4.3882352941176,
                                       7.0};
    Evaluator probe(Model(table("probe")), Curve{.q = {1.5}});
    const auto value = [&](std::size_t choice) {
        return probe({{"choice", static_cast<double>(choice)}}).intensity[0];
    };
    for (std::size_t choice = 0; choice < expected.size(); ++choice) {
        CAPTURE(choice);
        CHECK_THAT(value(choice), WithinRel(expected[choice], 1e-12));
    }

    const Parameters thread{{"radius", 1e-4}, {"sld", 1.0}, {"sld_solvent", 0.0}, {"background", 0.0}};
    const auto worm = converged("flexible_cylinder", Curve{.q = {0.015}}, thread);
    const double volume = std::numbers::pi * 1e-8 * 1000;
    CHECK_THAT(value(expected.size()), WithinRel(worm[0] / (1e-4 * volume), 1e-9));
}

TEST_CASE("Iqxy gets the view angles, for the older orientation macros") {
    // A quarter turn in theta lays c along x and a along -z; psi then turns b from y towards z.
    Evaluator probe(Model(table("probe")), Pattern{.qx = {3}, .qy = {4}});
    const std::vector<double> expected{4, 3, 2, 2 * std::numbers::sqrt3, -3};
    for (std::size_t choice = 0; choice < expected.size(); ++choice) {
        const Result result = probe({{"choice", static_cast<double>(choice)}, {"theta", 90.0}, {"psi", 30.0}});
        CHECK_THAT(result.intensity[0], WithinRel(expected[choice], 1e-12));
    }
    const Result turned = probe({{"choice", 1.0}, {"theta", 30.0}, {"phi", 90.0}});
    CHECK_THAT(turned.intensity[0], WithinRel(2, 1e-12));
}

TEST_CASE("Half precision runs where the device has it") {
    const ScratchModel model("double Iq(double q, double a) { return FLOAT_SIZE + pow(a, 2.0) * q; }",
                             "single_precision_safe = true");
    const auto run = [&] { return converged(model.path(), Curve{.q = {0.25}}, {}, {.precision = Precision::Half}); };
    if (evaluation_device().supports(Precision::Half)) {
        check_close(run(), {3}, 2e-3);
    } else {
        CHECK_THROWS_WITH(run(), ContainsSubstring("has no half precision"));
    }
}

TEST_CASE("A compile error gives the user's file and line") {
    const ScratchModel model(
        "/* a comment\n   of two lines */\ndouble Iq(double q, double a) {\n    return raduis;\n}");
    CHECK_THROWS_WITH(converged(model.path(), line, {}), ContainsSubstring("mine.c:4") && ContainsSubstring("raduis"));
}

TEST_CASE("A table that does not fit its C file is refused") {
    const auto load = [](const std::string& code, const std::string& keys = "") {
        return Model(ScratchModel(code, keys).path());
    };
    const std::string iq = "double Iq(double q, double a) { return a; }\n";
    CHECK_THROWS_WITH(load("double Iq(double q, double a); // double Iq() {"), ContainsSubstring("defines no Iq"));
    CHECK_THROWS_WITH(load("\"\\"), ContainsSubstring("defines no Iq"));
    CHECK_THROWS_WITH(load("# /* Iq() {"), ContainsSubstring("defines no Iq"));
    CHECK_THROWS_WITH(load(iq, "form = 'averages'"), ContainsSubstring("define Fq"));
    CHECK_THROWS_WITH(load(iq, "radius_effective_modes = ['a']"), ContainsSubstring("define radius_effective"));
    CHECK_THROWS_WITH(load(iq, "symmetry = 'axial'"), ContainsSubstring("mine.toml:4: 'symmetry' does not apply"));
    CHECK_THROWS_WITH(load(iq, "source = ['lib/absent.c']"), ContainsSubstring("absent.c"));
    CHECK_THROWS_WITH(load(iq + "double Iqac(double b, double c, double a) {}"), ContainsSubstring("theta and phi"));
}

TEST_CASE("Plain C may keep tables anywhere, and point at them") {
    // In the order of tables.c.
    const std::vector<double> expected{2, 20, 6, 30, 5, 17, 11, 9, 4, 3};
    const auto precision = GENERATE(Precision::Single, Precision::Double);
    Evaluator tables(Model(table("tables")), Curve{.q = {2}}, {.precision = precision});
    for (std::size_t choice = 0; choice < expected.size(); ++choice) {
        CAPTURE(choice);
        CHECK_THAT(tables({{"choice", static_cast<double>(choice)}}).intensity[0], WithinRel(expected[choice], 1e-6));
    }
}

TEST_CASE("Standard headers may be included, and their names and sasmodels' older ones used") {
    const ScratchModel model(R"(
        #include <math.h>  /* a comment
                              of two lines */
        #  include "stdlib.h"
        #if 0
        #include <gsl/gsl_sf.h>
        #endif
        double Iq(double q, double a) {
            register const uint32_t two = max(1, 2);
            const long double j0 = 0.5L;
            const SAS_DOUBLE sum = powf(a, two) + expl(0) + gammainc(1, q) + cephes_j0f(0) + j0;
            assert(sum < DBL_MAX);
            return sum < DBL_MAX && DBL_MIN > 0 ? sum : 0;
        })");
    check_close(converged(model.path(), Curve{.q = {std::numbers::ln2}}, {}), {7}, 1e-12);
}

TEST_CASE("A file may redefine a macro, which keeps its meaning until then") {
    const auto [code, expected] = GENERATE(Catch::Generators::table<std::string, double>({
        {"#define M_PI 3\n#define VALUE M_PI", 3},
        {"static double before(void) { return M_PI; }\n#undef M_PI\n#define M_PI 3\n#define VALUE before() + M_PI",
         std::numbers::pi + 3},
        {"#ifndef M_PI\n#define M_PI 3\n#endif\n#define VALUE M_PI", std::numbers::pi},
        {"#ifndef square\n#define square(x) 7\n#endif\n#define VALUE square(a)", 7},
        {"#ifndef USE_OPENCL\n#define cube(x) 0\n#define constant\n#endif\n#define VALUE cube(a)", 8},
        {"#define sqrt(x) sqrt(fabs(x))\n#define VALUE sqrt(-8 * a)", 4},
        {"#define exp expf\n#undef fabs\n#define VALUE fabs(-exp(0))", 1},
        {"#define float double\n#define bool int\n#define VALUE (float)(bool)(a + \\\n 1)", 3},
    }));
    CAPTURE(code);
    const ScratchModel model(code + "\ndouble Iq(double q, double a) { return VALUE; }");
    check_close(converged(model.path(), Curve{.q = {1}}, {}), {expected}, 1e-12);
}

TEST_CASE("Any other header is refused, with what to do") {
    const auto [header, advice] = GENERATE(Catch::Generators::table<std::string, std::string>(
        {{"<complex.h>", "real and imaginary parts"}, {"\"mine.h\"", "list it in source"}}));
    const ScratchModel model("#include " + header + "\ndouble Iq(double q, double a) { return a; }");
    CHECK_THROWS_WITH(converged(model.path(), line, {}), ContainsSubstring("mine.c:1") && ContainsSubstring(advice));
}

TEST_CASE("The condition of validity is C, in the table or in the older macro") {
    const std::string iq = "double Iq(double q, double a) { return a; }\n";
    const auto [code, keys] = GENERATE_COPY(Catch::Generators::table<std::string, std::string>({
        {iq, "valid = 'fabs(a) < M_PI'"},
        {iq, "valid = 'square((double) a) < 9.9f && ceil(log10(fmax(a, 1))) < 2'"},
        {iq + "#define INVALID(v) (v.a > 3.1 || \\\n v.a < -3.1) // too large\n", ""},
    }));
    const ScratchModel model(code, keys);
    check_close(converged(model.path(), Curve{.q = {1}}, {{"a", 3.0}}), {3}, 1e-12);
    CHECK_THROWS_WITH(converged(model.path(), Curve{.q = {1}}, {{"a", -3.2}}), ContainsSubstring("mine needs"));
}

TEST_CASE("A key of very many parts is refused, but text may hold any number of dots") {
    const std::string iq = "double Iq(double q, double a) { return a; }";
    std::string key = "a";
    for (int part = 0; part < 40'000; ++part) key += part % 2 == 0 ? ".a" : ".'='";
    for (const std::string& entry : {key + " = 1", "[" + key + "]", "x = {y = '''#'''', " + key + " = 1}"}) {
        CHECK_THROWS_WITH(Model(ScratchModel(iq, entry).path()), ContainsSubstring("mine.toml:4: a key may have"));
    }
    const std::string dots(20, '.');
    CHECK(Model(ScratchModel(iq, "title = \"\\\"" + dots + "\" # " + dots).path()).components()[0].title ==
          "\"" + dots);
}
