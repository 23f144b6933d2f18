// Text as other programs write it: what their remarks state, and what their spare columns are not.
#include "reading.hpp"

#include <cmath>
#include <functional>

using namespace reading;

namespace {

using Formula = std::function<double(double q)>;

double decay(double q) { return 100 / (1 + 400 * q * q); }
double errors(double q) { return 0.1 * std::sqrt(decay(q)); }

/// Twelve rows of q from 0.01 to 0.12, and these functions of it.
std::string rows(const std::vector<Formula>& columns = {decay, errors}) {
    std::ostringstream text;
    for (int row = 1; row <= 12; ++row) {
        text << 0.01 * row;
        for (const Formula& column : columns) text << ' ' << column(0.01 * row);
        text << '\n';
    }
    return text.str();
}

}  // namespace

TEST_CASE("a unit of q may be stated above or below the rows") {
    const std::string remark = GENERATE("angular-unit: nanometer", "REMARK 265 Angular units: 1/nm", "# q in nm^-1",
                                        "#    \"unit\": \"1/nm\",", "# a=1;XUnits=nm-1;b=2", "Unit of q = nm",
                                        "# Unit: q_nm^-1", "q unit,1/nm,", "title\nQ (Inverse Nanometres)\nIntensity");
    CAPTURE(remark);
    for (const std::string& text : {remark + "\n" + rows(), rows() + remark + "\n"}) {
        const DataSet set = only_set(text);
        CHECK(curve(set).q[0] == Approx(0.001));
        CHECK(notices(set).empty());
    }
}

TEST_CASE("the units of other things are not taken for that of q") {
    const std::string remark =
        GENERATE("# Units=cm-1", "wavelength unit: nm", "Units: nm", "Wavelength: 1.54 A", "sample x unit = mm",
                 "angle unit: deg", "Time resolved run", "Exposure time, 5 s, cooled");
    CAPTURE(remark);
    const DataSet set = only_set(remark + "\n" + rows());
    CHECK(curve(set).q[0] == 0.01);
    CHECK(notices(set).empty());
}

TEST_CASE("a q that is large for 1/Å gets a notice, unless its unit is given") {
    const std::string text = "0.1 9 1\n2.5 4 1\n5.5 1 1\n";
    CHECK_THAT(notices(only_set(text)), ContainsSubstring("--q-unit 1/nm"));
    CHECK(notices(only_set(text, {.q_unit = "1/A"})).empty());
    CHECK(notices(only_set("q(1/A) I dI\n" + text)).empty());
    CHECK(notices(only_set("0.005 9 1\n0.5 4 1\n2.2 1 1\n")).empty());
}

TEST_CASE("a slit length in a remark smears the curve, unless that is desmeared") {
    const auto [header, length] = GENERATE(table<std::string, double>({
        {"# SlitLength=0.03\nSMR_Qvec SMR_Int SMR_Error", 0.03},
        {"# Slit length (1/nm): 0.3", 0.03},
        {"# T=20;slit_length=0.03 A^-1;desmeared=no", 0.03},
        {"# SlitLength=0.03\n# from SMR_Int\nDSM_Qvec DSM_Int DSM_Error", 0},
        {"# Desmeared by Lake's method\n# slit length 0.03", 0},
        {"# SlitLength=0.03\n# Wname=DSM_Int\n# Source=SMR_Int\nq I dI", 0},
        {"# slit_1_length 0.3\n# guard slit length: 0.3", 0},
        {"# SlitLength=0", 0},
        {"# Slit-smeared data, with a slit length of 0.3 nm^-1.", 0.03},
        {"# T = 20, slit_length = 3.0e-2, run = 7", 0.03},
        {"# USAXS slit length [1/A]\t0.03", 0.03},
        {"# USAXSSlitLength=0.03", 0.03},
        {"Vertical divergence dQv: 0,03", 0.03},
        {"# \"slit half-height\": 0.03,", 0.03},
        {"# slit: 0.03 1/A", 0.03},
        {"# slit smeared, no background subtracted, slit length 0.03", 0.03},
        {"# not yet de-smeared; slit length 0.03", 0.03},
        {"# desmeared, no background subtracted, slit length 0.03", 0},
    }));
    CAPTURE(header);
    const DataSet set = only_set(header + "\n" + rows());
    CHECK_THAT(curve(set).slit_length, near(Values(length > 0 ? 12 : 0, length)));
    CHECK(set.error.size() == 12);
    CHECK(notices(set).empty());
}

TEST_CASE("the size of the slit itself is no slit length") {
    const DataSet set = only_set("# Slit length: 0.8 mm\n" + rows());
    CHECK(set.resolution() == ResolutionKind::None);
    CHECK_THAT(notices(set), ContainsSubstring("--slit-length"));
}

TEST_CASE("a third column that follows the intensity is not dI, nor is the fourth then dq") {
    const double scale = GENERATE(1.02, 0.8, 50.0, 1e-6);
    const DataSet set =
        only_set(rows({decay, [&](double q) { return scale * decay(q); }, [](double) { return 1e-3; }}));
    CHECK(set.error.empty());
    CHECK(set.resolution() == ResolutionKind::None);
    CHECK_THAT(notices(set), ContainsSubstring("the intensity") && ContainsSubstring("not taken as dI") &&
                                 ContainsSubstring("--columns"));
}

TEST_CASE("errors that are a share of the intensity, or as large as its tail, stay errors") {
    CHECK(only_set(rows({decay, [](double q) { return 0.3 * decay(q); }})).error.size() == 12);
    CHECK(only_set(rows({decay, [](double q) { return 20 + q; }})).error.size() == 12);
}

TEST_CASE("a fourth column is dq only if it can be") {
    const auto [fourth, is_width] = GENERATE(table<Formula, bool>({
        {[](double q) { return 0.002 + 0.05 * q; }, true},
        {[](double) { return -0.117; }, true},
        {[](double q) { return 1e-5 * decay(q); }, false},
        {[](double q) { return 1e-3 * errors(q); }, false},
        {[](double q) { return q; }, false},
        {[](double q) { return q < 0.03 ? 1 : 0; }, false},
        {[](double) { return 298.15; }, false},
        {[](double q) { return 0.01 * std::sin(500 * q); }, false},
    }));
    const std::string text = rows({decay, errors, fourth});
    CAPTURE(text);
    const DataSet set = only_set(text);
    CHECK(set.error.size() == 12);
    CHECK((set.resolution() != ResolutionKind::None) == is_width);
    CHECK((notices(set).find("--columns") == std::string::npos) == is_width);
}

TEST_CASE("a spare column of words is passed over") {
    CHECK(only_set("0.1 5 1 ok\n0.2 4 1 ok\n0.3 3 1 low\n").error == Values{1, 1, 1});
}

TEST_CASE("the column names of other programs are known") {
    const std::string names = GENERATE("q(1/A)\tColumn\tError\tSpare", "Qvector_A Intensity Uncertainty Transmission",
                                       "sExp | iExp | Err | iFit(+Const) | Chi^2= 1.05", "R_Qvec R_Int R_Error R_Time");
    CAPTURE(names);
    const DataSet set = only_set(names + "\n" + rows({decay, errors, decay}));
    CHECK(curve(set).q[0] == 0.01);
    CHECK(set.error.at(0) == Approx(errors(0.01)));
    CHECK(set.resolution() == ResolutionKind::None);
}

TEST_CASE("an abscissa that is not q is refused") {
    const std::string header =
        GENERATE("title\nRadial Distance (mm)\nIntensity\n12", "2-Theta Angle (Degrees)\nIntensity", "# 2th_deg I",
                 "# r_mm I", "#log10(q.m)_None I", "ln(q) ln(I)", "q^2 I", "x (mm)\ty", "Lag time (s)    g2-1",
                 "*MEAS_SCAN_AXIS_X \"TwoThetaTheta\"\n*START", "# x-unit: degrees", "Angle,Intensity", "d (A) I");
    CAPTURE(header);
    CHECK_THAT(refusal(header + "\n" + rows({decay})), ContainsSubstring("and not q"));
}

TEST_CASE("a mention of the scattering angle gets a notice, unless it defines q") {
    CHECK_THAT(notices(only_set("! 2-theta scan\n" + rows())), ContainsSubstring("line 1 mentions the angle"));
    CHECK(notices(only_set("s = 4 pi sin(theta)/lambda, at the angle 2theta\n" + rows())).empty());
}

TEST_CASE("numbers that are no curve are refused") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"DATA:\n3.7 1.9\n5.1 2.2\n1.2 1.1\n8.2 2.8\n3.8 1.9\n6.8 2.6\n4.4 2.1\n", "in no order"},
        {"a title\nanother\n64 1 1 0 0\nA01.QAX\n", "counts the rows, pixels"},
        {"centre\n64.5 63.2\nend of\nthe settings\n", "too few rows"},
        {"-2.5 9\n-1.5 4\n-0.5 1\n", "like a logarithm"},
        {"Temperature,Intensity\n20.5,2\n21.5,1\n", "is known to hold q"},
        {"q log(I)\n0.1 2\n0.2 1\n", "is known to hold the intensity"},
    }));
    CHECK_THAT(refusal(text), ContainsSubstring(cause) && ContainsSubstring("--columns"));
    CHECK(only_set("0.3 4\n0.1 9\n0.5 2\n0.2 6\n0.7 1\n0.4 3\n0.6 1\n").size() == 7);
}

TEST_CASE("another curve starts where q starts over after text, a comment or a blank line") {
    const std::string gap = GENERATE("second run\n", "@name b\nTemp 40\n", "# Title: b\n", "\n", "2\n");
    CAPTURE(gap);
    const auto sets = parse_data("q(1/nm) dI I\n" + rows({errors, decay}) + gap + rows({errors, decay}));
    REQUIRE(sets.size() == 2);
    CHECK(sets[1].intensity == sets[0].intensity);
    CHECK(curve(sets[1]).q[0] == Approx(0.001));
    CHECK(sets[1].title == (gap[0] == '#' ? "b" : ""));
}

TEST_CASE("a header that comes again starts another curve, but an overlap does not") {
    const std::string higher = "0.11 3 1\n0.2 2 1\n0.3 1 1\n";
    CHECK(only_set(rows() + "\n" + higher).size() == 15);
    CHECK(parse_data("Run 1\n" + rows() + "Run 2\n0.2 2 1\n0.3 1 1\n0.4 1 1\n").size() == 2);
}

TEST_CASE("a pattern needs no names") {
    const std::string pixels = "-0.1 -0.1 5 0.5\n0.1 -0.1 4 0.4\n\n-0.1 0.1 3 0.3\n0.1 0.1 2 0.2\n";
    const std::string header = GENERATE("", "ASCII data\n", "ASCII data in order of: Qx - Qy - I(Qx,Qy) - err(I)\n");
    const DataSet set = only_set(header + pixels);
    CHECK(pattern(set).qy == Values{-0.1, -0.1, 0.1, 0.1});
    CHECK(set.error == Values{0.5, 0.4, 0.3, 0.2});
    CHECK(notices(set).empty() == !header.empty());
}

TEST_CASE("the user may name the columns") {
    const std::string text = "name n k(1/nm) fit y e\na 1 0.1 9 5 0.5\nb 2 0.2 9 4 0.4\n";
    const std::string columns = GENERATE("_,_,q,_,I,dI", "q=3, I=5, dI", "I=5,dI=6,q=3");
    const DataSet set = only_set(text, {.columns = columns});
    CHECK_THAT(curve(set).q, near({0.01, 0.02}));
    CHECK(set.intensity == Values{5, 4});
    CHECK(set.error == Values{0.5, 0.4});
    CHECK(notices(set).empty());

    CHECK_THAT(only_set("\t1\t5\n\t2\t4\n", {.columns = "q(1/nm),I"}).abscissa(), near({0.1, 0.2}));
    CHECK(only_set(rows({decay, decay}), {.columns = "q,I,dI"}).error.size() == 12);
    CHECK(only_set(sample("isis.txt"), {.columns = "q,I,dI"}).resolution() == ResolutionKind::None);
    CHECK(pattern(only_set("0.1 0.2 5 0.01 0.02\n", {.columns = "qx,qy,I,dq_parallel,dq_perpendicular"})).dq_parallel ==
          Values{0.01});
    CHECK_THAT(refusal(sample("sesans.ses"), {.columns = "q,I"}), ContainsSubstring("does not apply"));
}

TEST_CASE("a faulty naming of the columns is refused") {
    const auto [columns, cause] = GENERATE(table<std::string, std::string>({
        {"q,I,weight", "\"weight\" is not the name of a column"},
        {"q,dI", "must name I"},
        {"qx,I", "both qx and qy"},
        {"q,I,I", "\"I\" is named twice"},
        {"q=1,I=1", "column 1 is named twice"},
        {"q=0,I", "count from 1"},
        {"q,I,dI,dq", "puts dq in column 4, but the rows have 3"},
    }));
    CHECK_THAT(refusal(rows(), {.columns = columns}), ContainsSubstring(cause));
}
