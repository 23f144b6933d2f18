// The headings of columns: other programs' names, arithmetic, and the markup of units.
#include "reading.hpp"

#include <cmath>
#include <functional>
#include <iomanip>

using namespace reading;

namespace {

using Formula = std::function<double(double q)>;

double decay(double q) { return 100 / (1 + 400 * q * q); }
double errors(double q) { return 0.1 * std::sqrt(decay(q)); }
double widths(double q) { return 0.002 + 0.05 * q; }
double constant(double /*q*/) { return 1e-4; }

Formula times(double factor, const Formula& formula) {
    return [=](double q) { return factor * formula(q); };
}

/// The heading, and then twelve rows of q from 0.01 to 0.12, with these functions of it.
std::string file(std::string_view heading, const std::vector<Formula>& columns) {
    std::ostringstream text;
    text << std::setprecision(15) << heading << '\n';
    for (int row = 1; row <= 12; ++row) {
        text << 0.01 * row;
        for (const Formula& column : columns) text << '\t' << column(0.01 * row);
        text << '\n';
    }
    return text.str();
}

void check_errors_and_widths(const DataSet& set) {
    CHECK(set.intensity.at(1) == Approx(decay(0.02)));
    CHECK(set.error.at(1) == Approx(errors(0.02)));
    CHECK(curve(set).dq.at(1) == Approx(widths(0.02)));
}

}  // namespace

TEST_CASE("errors and resolutions are known by many names") {
    const std::string heading = GENERATE(
        "Q, I, DelI, Q_Unc", "# X , Y , E , DX Distribution=true", "X Y E DX Distribution=false",
        "Q (A-1), I0(run_7),I0(err), Q(err)", "q I ISigma QSigma", "q,I,uncorrelated error,dQ (Gaussian)",
        "q(1/A) I(1/cm) dI(1/cm) dq(1/A)", "q\tI\tu(I)\tΔ(q)", "q I(q) σ(q) d(q)", "q,I,I (s.e.m.),q width",
        "q\tI\tdI (1 sigma)\tdq (1 sigma)", "q\tdΣ/dΩ (1/cm)\t±\tsmearing", "q\tI\t+/-\tQres",
        "$q$\t$I$\t$\\sigma_I$\t$\\Delta q$", "q\tI\t\\g(s)\\-(I)\t\\g(s)\\-(q)", "q(1/A) I(1/cm) sd(1/cm) sd(1/A)");
    CAPTURE(heading);
    const DataSet set = only_set(file(heading, {decay, errors, widths}));
    check_errors_and_widths(set);
    CHECK_THAT(notices(set), !ContainsSubstring("column"));
}

TEST_CASE("a name that says too little is settled by its place and its values") {
    const std::string heading = GENERATE("q I dI sigma", "q I virhe leveys", "q I s w", "q I dI res");
    CAPTURE(heading);
    const DataSet set = only_set(file(heading, {decay, errors, widths}));
    check_errors_and_widths(set);
    CHECK_THAT(notices(set), ContainsSubstring("is taken as dq"));
    CHECK(only_set(file("q I background", {decay, errors})).error.empty());
    CHECK(only_set(file("q I dI bin_width", {decay, errors, widths})).resolution() == ResolutionKind::None);
}

TEST_CASE("beside a sigma, dq is the width of the bin") {
    const std::string heading = GENERATE("Q[1/A] I[1/cm] dI[1/cm] dQ[1/A] Sigma[1/A]", "q I dI dq sigma_q");
    check_errors_and_widths(only_set(file(heading, {decay, errors, constant, widths})));
}

TEST_CASE("arithmetic in the name of an error is undone") {
    const Formula relative = [](double q) { return errors(q) / decay(q); };
    const Formula variance = [](double q) { return errors(q) * errors(q); };
    const auto [name, column] = GENERATE_COPY(table<std::string, Formula>({
        {"dI/I", relative},
        {"RelErr", relative},
        {"dIrel", relative},
        {"dI_over_I", relative},
        {"sigma_squared", variance},
        {"SigmaSq", variance},
        {"sigma(I)/I(q)", relative},
        {"relative error", relative},
        {"error (%)", times(100, relative)},
        {"dI/I [%]", times(100, relative)},
        {"sigma^2", variance},
        {"σ²", variance},
        {"dI**2", variance},
        {"Var(I)", variance},
        {"1/sigma^2", [=](double q) { return 1 / variance(q); }},
    }));
    CAPTURE(name);
    const std::string text = file("q\tI\t" + name + "\tdq", {decay, column, widths});
    check_errors_and_widths(only_set(text));
    check_errors_and_widths(only_set(text, {.columns = "q,I,dI,dq"}));
    check_errors_and_widths(only_set(file("", {decay, column, widths}), {.columns = "q,I," + name + ",dq"}));
}

TEST_CASE("arithmetic in the name of a resolution is undone") {
    const Formula relative = [](double q) { return widths(q) / q; };
    const Formula variance = [](double q) { return widths(q) * widths(q); };
    const auto [name, column] = GENERATE_COPY(table<std::string, Formula>({
        {"dq/q", relative},
        {"ΔQ/Q (%)", times(100, relative)},
        {"dq/q (FWHM)", times(2.35482, relative)},
        {"(dq/q)^2", [=](double q) { return relative(q) * relative(q); }},
        {"dq^2", variance},
        {"sigma_q^2 (nm^-2)", times(100, variance)},
        {"variance of q", variance},
        {"FWHM_Q", times(2.35482, widths)},
        {"HWHM", times(1.17741, widths)},
    }));
    CAPTURE(name);
    check_errors_and_widths(only_set(file("q\tI\tdI\t" + name, {decay, errors, column})));
    check_errors_and_widths(only_set(file("q I dI dq / q", {decay, errors, relative})));
}

TEST_CASE("a column that could be either, or that is a formula, is refused") {
    const auto [heading, columns, cause] = GENERATE(table<std::string, std::vector<Formula>, std::string>({
        {"q I dI sigma", {decay, errors, constant}, "could be the error of I or the resolution of q"},
        {"q I sigma", {decay, widths}, "could be the error of I or the resolution of q"},
        {"q I leveys", {decay, widths}, "could be the error of I or the resolution of q"},
        {"q I dq q_err", {decay, widths, constant}, "and so could column 3"},
        {"q I 2*sigma", {decay, errors}, "the error in a form"},
        {"q I 2σ", {decay, errors}, "the error in a form"},
        {"q,I,error 95%", {decay, errors}, "the error in a form"},
        {"q I 100*dI/I", {decay, errors}, "the error in a form"},
        {"q I sqrt(var)", {decay, errors}, "the error in a form"},
        {"q,I x 1000,dI", {decay, errors}, "to hold the intensity"},
        {"q I weight", {decay, errors}, "the error in a form"},
        {"q I dI dq/2", {decay, errors, widths}, "the resolution in a form"},
        {"q I sigma2", {decay, errors}, "may or may not be a square"},
        {"q I sigma\xB2", {decay, errors}, "--encoding"},
        {"q 1/I error", {decay, errors}, "to hold the intensity"},
        {"q I*q^2 error", {decay, errors}, "to hold the intensity"},
        {"q q*I error", {decay, errors}, "to hold the intensity"},
        {"q I*1000 error", {decay, errors}, "to hold the intensity"},
        {"q sqrt(I) error", {decay, errors}, "to hold the intensity"},
        {"1/q I error", {decay, errors}, "and not q"},
        {"q*Rg I error", {decay, errors}, "and not q"},
        {"q/2pi I error", {decay, errors}, "and not q"},
    }));
    CAPTURE(heading);
    CHECK_THAT(refusal(file(heading, columns)), ContainsSubstring(cause) && ContainsSubstring("--columns"));
}

TEST_CASE("a formula beside the data does no harm, and a normalised intensity is one") {
    const DataSet set = only_set(file("q I/sigma I+dI I/I0 dI dq", {constant, constant, decay, errors, widths}));
    check_errors_and_widths(set);
}

TEST_CASE("units are read as plotting programs write them") {
    const auto [q, intensity] = GENERATE(table<std::string, std::string>({
        {R"x(q (nm\+(-1)))x", R"x(\i(I) (m\+(-1)))x"},
        {R"x($q$ ($\mathrm{nm}^{-1}$))x", R"x($I(q)\,[\mathrm{m^{-1}\,sr^{-1}}]$)x"},
        {R"x(q / \si{\per\nano\metre})x", R"x(I ($\frac{1}{\text{m}}$))x"},
        {R"x(\F'Arial'\Z14q (nm\S-1\M))x", R"x(Intensity [m\S-1\Msr\S-1\M])x"},
        {R"x({/:Italic q} (10^{3} {/Symbol m}m^{-1}))x", "I (m^{-1})"},
        {R"x(q (10^{-1} {\305}^{-1}))x", "I (10^-2 cm^-1)"},
        {R"x(q (10^-1 \AA$^{-1}$))x", "I(q) (m-1)"},
        {"q (nm<sup>-1</sup>)", "I (m<sup>&minus;1</sup>)"},
        {"q*nm", "carbon*m*sr"},
        {"q·nm", "I × m"},
    }));
    CAPTURE(q, intensity);
    const DataSet set = only_set(file(q + "\t" + intensity + "\terr", {decay, errors}));
    CHECK(curve(set).q[0] == Approx(0.001));
    CHECK(set.intensity[0] == Approx(decay(0.01) / 100));
    CHECK(set.error.at(0) == Approx(errors(0.01) / 100));
    CHECK(notices(set).empty());
}

TEST_CASE("the curves that clsas writes read back as the measurement") {
    const auto sets = parse_data(
        "data,q,I,I_data,dI_data,dq\na,0.1,9,5,0.5,0.01\na,0.2,9,4,0.4,0.02\nb,0.3,9,3,0.3,0.03\nb,0.4,9,2,0.2,0.04\n");
    REQUIRE(sets.size() == 2);
    CHECK(sets[0].intensity == Values{5, 4});
    CHECK(sets[1].error == Values{0.3, 0.2});
    CHECK(curve(sets[1]).dq == Values{0.03, 0.04});
}
