#include <fstream>

#include "host.hpp"
#include "scratch_folder.hpp"
#include "support.hpp"

using namespace sas_test;

namespace {

// A model's two files, in a folder that lasts as long as this does.
class ModelFiles {
public:
    ModelFiles(const std::string& table, const std::string& source) : path_(folder_.write("mine.toml", table)) {
        folder_.write("mine.cl", source);
    }

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    ScratchFolder folder_;
    std::string path_;
};

// The first block of a language under a heading of the page about writing models.
std::string documented(const std::string& heading, const std::string& language) {
    std::ifstream page(CLPROG_DOCS "/writing-models.md");
    std::string line;
    while (std::getline(page, line) && line != "## " + heading) continue;
    while (std::getline(page, line) && line != "```" + language) continue;
    std::string block;
    while (std::getline(page, line) && line != "```") block += line + "\n";
    return block;
}

}  // namespace

TEST_CASE("the manual's first model is Lorentz's") {
    const ModelFiles files(documented("A first model", "toml"), documented("A first model", "c"));
    check_close(curve(files.path(), {{"length", 80.0}}, {0.025}), {0.2});
}

TEST_CASE("the manual's particle is a cylinder, and goes wherever a name does") {
    const ModelFiles files(documented("A particle", "toml"), documented("A particle", "c"));
    Parameters set{{"length_pd", 0.2}, {"volfraction", 0.1}, {"structure_factor_mode", 1.0}};
    const std::vector<double> mine = curve(files.path() + "@hardsphere", set, {0.01, 0.1});
    set["radius_effective_mode"] = 0.0;
    check_close(mine, curve("cylinder@hardsphere", set, {0.01, 0.1}), 1e-9);
}

TEST_CASE("a compile error shows the user's file and line") {
    const ModelFiles files("", "real intensity(real q, const Parameters* p) {\n    return oops;\n}");
    CHECK_THROWS_WITH(evaluator(files.path(), Curve{{0.1}}), ContainsSubstring("mine.cl:2"));
}

TEST_CASE("the two usual slips in a source are explained") {
    const auto compile = [](const std::string& body) {
        const ModelText text{"mine", "", {{"mine.cl", "real intensity(real q, const Parameters* p) { " + body + " }"}}};
        return Evaluator(Model("mine", {text}), Curve{{0.1}});
    };
    CHECK_THROWS_WITH(compile("return q * ball_volume(2);"), ContainsSubstring("shared/basics.h"));
    if (evaluation_device().is_cpu())
        CHECK_THROWS_WITH(compile("if (q < 1) q = 1; return q;"), ContainsSubstring("cannot steer"));
}

TEST_CASE("a structure factor whose dispersity is cut by its valid rule still tends to 1") {
    const ModelText flat{"flat",
                         R"(
        structure_factor = true
        valid = "radius_effective < 2"
        parameters = [{ name = "radius_effective", default = 1, kind = "size" }, { name = "volfraction", default = 0.5 }])",
                         {{"flat.cl", R"(
        scalar form_volume(const Parameters* p) { return 1; }
        real intensity(real q, const Parameters* p) { return (real)1; })"}}};
    const Parameters set{
        {"radius_effective_pd", WeightTable{{1, 3}, {1, 1}}}, {"radius_effective_mode", 0.0}, {"background", 0.0}};
    check_close(Evaluator(Model("sphere@flat", {flat}), Curve{{0.1}})(set).intensity, {0.5 * host::sphere(0.1, 50)});
}

TEST_CASE("a fault in a table shows its line") {
    const std::vector<std::pair<std::string, std::string>> faults{
        {"title = 'a'\nextnt = '1'", "mine.toml:2: unknown key 'extnt'; did you mean 'extent'"},
        {"form = ", "mine.toml:1"},
        {"form = 'square'", "one of amplitude, intensity"},
        {"symmetry = 'axial'", "'extent' is needed"},
        {"valid = '1; } kernel void k() {'", "not a formula"},
        {"parameters = [{ name = 'a; int b', default = 1 }]", "letters, digits"},
        {"parameters = [{ name = 'a', default = 2, limits = [0, 1] }]", "within the limits"},
        {"parameters = [{ name = 'scale', default = 1 }]", "two parameters named 'scale'"},
        {"source = ['absent.cl']", "absent.cl"},
    };
    for (const auto& [table, message] : faults) {
        const ModelFiles files(table, "");
        CHECK_THROWS_WITH(Model(files.path()), ContainsSubstring(message));
    }
}

TEST_CASE("a set-up step and a validity rule are obeyed") {
    const ModelFiles files(R"(
        valid = "size <= top"
        failures = ["the slope is negative"]
        parameters = [{ name = "size", default = 1, kind = "size" }, { name = "top", default = 2.5 }, { name = "slope", default = 4 }]
    )",
                           R"(
        typedef struct { scalar root; } Setup;
        int set_up(Setup* setup, const Parameters* p) { setup->root = sqrt(p->slope); return p->slope < 0; }
        scalar form_volume(const Parameters* p) { return 1; }
        real intensity(real q, const Parameters* p, const Setup* setup) { return setup->root * q * p->size; }
    )");
    check_close(curve(files.path(), {{"size_pd", WeightTable{{1, 2, 3}, {1, 3, 9}}}}, {10}), {2 * 10 * 1.75}, 1e-12);
    CHECK_THROWS_WITH(curve(files.path(), {{"size", 3.0}}, {1}), ContainsSubstring("needs size <= top"));
    CHECK_THROWS_WITH(curve(files.path(), {{"slope", -1.0}}, {1}), ContainsSubstring("mine: the slope is negative"));
    // The rule cuts a continuous Gaussian three widths above its centre.
    const Result cut = evaluator(files.path(), Curve{{1}})({{"size_pd", 0.5}, {"background", 0.0}});
    const double shift = std::exp(-4.5) / std::sqrt(host::pi / 2) / std::erfc(-3 / std::sqrt(2.0));
    check_close(cut.intensity, {2 * (1 - 0.5 * shift)});
    CHECK(cut.warnings.empty());
}
