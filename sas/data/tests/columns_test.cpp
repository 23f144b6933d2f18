#include "reading.hpp"

using namespace reading;

namespace {

constexpr std::string_view clean = "0.01 1200.5 12\n0.02 50 2.5\n0.03 -1.5 0.5\n";

void check_is_clean(const DataSet& set) {
    CHECK_THAT(curve(set).q, near({0.01, 0.02, 0.03}));
    CHECK_THAT(set.intensity, near({1200.5, 50, -1.5}));
    CHECK_THAT(set.error, near({12, 2.5, 0.5}));
    CHECK(set.resolution() == ResolutionKind::None);
    CHECK(set.dropped_rows == 0);
}

std::string above_clean(std::string_view header) { return std::string(header) + "\n" + std::string(clean); }

std::string utf16(std::string_view latin1, bool is_big_endian) {
    std::string bytes;
    for (const char c : latin1) bytes += is_big_endian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

}  // namespace

TEST_CASE("a curve reads the same however it was saved") {
    const auto text =
        GENERATE(as<std::string>{},                                               //
                 "0.01,1200.5,12\r\n0.02,50,2.5\r\n0.03,-1.5,0.5",                //
                 "0.01, 1200.5, 12,\r0.02, 50, 2.5,\r0.03, -1.5, 0.5,\r,,,\r",    //
                 "sep=;\n0,01;1200,5;12\n0,02;50;2,5\n0,03;-1,5;0,5\n",           //
                 "0,01 1200,5 12\n0,02 50 2,5\n0,03 -1,5 0,5\n",                  //
                 "0,01\t1200,5\t12\n\n0,02\t50\t2,5\n   \n0,03\t-1,5\t0,5\n",     //
                 "0.01\t\t1200.5\t\t12\n0.02\t\t50\t\t2.5\n0.03\t\t-1.5\t\t0.5",  //
                 "0.01\t1200.5\t12\n0.02\t50\t\t2.5\n0.03 -1.5\t0.5\n",           //
                 "\t0.01\t1200.5\t12\n\t0.02\t50\t2.5\n\t0.03\t-1.5\t0.5\n",      //
                 "\"0,01\",\"1200,5\",12\n\"0,02\",50,\"2,5\"\n\"0,03\",\"-1,5\",\"0,5\"\n",
                 "\uFEFF1.0D-02 +1.2005d3 12.\n.02 5E1 2.5\n3.0-002 \u22121.5 0.5\n\x1A",
                 "0.01 1200.5 12\r\n0.02 50 2.5\r\n0.03 -1.5 0.5\x1A\r\n",
                 "A\tB\tC\tD\tE\n0.01\t1200.5\t12\t\t\n0.02\t50\t2.5\t\t\n0.03\t-1.5\t0.5\t\t\n",
                 "0.01 1200.5 12 # run 1\n# 0.015 7 7\n0.02 50 2.5\n0.03 -1.5 0.5\nEND of run 7\n",
                 "| q | I | dI |\n|---|---|---|\n| 0.01 | 1200.5 | 12 |\n| 0.02 | 50 | 2.5 |\n|0.03|-1.5|0.5|",
                 "dI,I,q\n12,1200.5,0.01\n2.5,50,0.02\n0.5,-1.5,0.03\n",
                 "Intensity (1/m)  Q (1/nm)  Error\n120050 0.1 1200\n5000 0.2 250\n-150 0.3 50\n",
                 ",q,I,dI\n0,0.01,1200.5,12\n1,0.02,50,2.5\n2,0.03,-1.5,0.5\n",
                 "\"q\" \"I\" \"dI\"\n\"a\" 0.01 1200.5 12\n\"b\" 0.02 50 2.5\n\"c\" 0.03 -1.5 0.5\n",
                 "name,q,note,I,dI\nx,0.01,\"a, b\",1200.5,12\nx,0.02,,50,2.5\nx,0.03,ok,-1.5,0.5\n",
                 "q I_fit I dI\n0.01 1 1200.5 12\n0.02 1 50 2.5\n0.03 1 -1.5 0.5\n");
    CAPTURE(text);
    check_is_clean(only_set(text));
}

TEST_CASE("header text does not change the reading") {
    const auto header =
        GENERATE(as<std::string>{}, "3", "I vs q", "Intensity and q", "<X>   <Y>   <dY>", "# X , Y , E\n1",
                 "q \xC5-1\t\tI(q) cm-1\tSig cm-1", "q(A-1) I(q)Sub_7{0} Sig(q)", "Mod_Q\tI\tErr_I",
                 "Scattering vector  Measured intensity  Standard deviation", "q I", "Q;I;dI;dQ",
                 "q (1/A) Intensity (1/cm) Error of counting", "T = 25 C\n6 4.0\nlambda 6 is good", "6 4.0 0.1\nq I dI",
                 "# 1 2 3\n# 4 5 6\n# 7 8 9\n# 1 2 3");
    CAPTURE(header);
    const DataSet set = only_set(above_clean(header));
    check_is_clean(set);
    CHECK(notices(set).empty());
}

TEST_CASE("UTF-16 is read by its byte-order mark, or by its name") {
    const bool is_big_endian = GENERATE(false, true);
    const std::string bytes = utf16(above_clean("Title: 5 \xB5m beads"), is_big_endian);
    const std::string marked = (is_big_endian ? "\xFE\xFF" : "\xFF\xFE") + bytes;
    for (const DataSet& set :
         {only_set(marked), only_set(bytes, {.encoding = is_big_endian ? "UTF-16BE" : "UTF-16LE"})}) {
        check_is_clean(set);
        CHECK(set.title == "5 µm beads");
    }
    CHECK_THAT(refusal(bytes), ContainsSubstring("--encoding"));
    CHECK_THAT(refusal(marked.substr(0, marked.size() - 3)), ContainsSubstring("line 4"));
    CHECK_THAT(refusal(clean, {.encoding = "runes"}), ContainsSubstring("not a known encoding"));
}

TEST_CASE("a byte that is not UTF-8 changes no number") {
    CHECK_THAT(curve(only_set(above_clean("# at 25 \xB0\nq(nm⁻¹) I dI"))).q, near({0.001, 0.002, 0.003}));

    const std::string dashed = edited(std::string(clean), "-", "\x96");
    CHECK_THAT(refusal(dashed), ContainsSubstring("line 3") && ContainsSubstring("--encoding"));
    check_is_clean(only_set(dashed, {.encoding = "windows-1252"}));
}

TEST_CASE("the Å and the µ of a Windows file are told apart") {
    const auto [header, factor] = GENERATE(table<std::string, double>({
        {"q(1/\xC5) I dI", 1},
        {"q [\xC5^-1] I dI", 1},
        {"q (1/\xC5ngstr\xF6m) I dI", 1},
        {"q(1/\xB5m) I dI", 1e-4},
        {"q \xB5m-1\tI\tdI", 1e-4},
        {"# q in \xB5m^-1", 1e-4},
        {"# Q IN \xB5M-1", 1e-4},
        {"q I dI\n1/\xB5m 1/cm 1/cm", 1e-4},
    }));
    CAPTURE(header);
    const DataSet set = only_set(above_clean(header));
    CHECK(curve(set).q[0] == Approx(0.01 * factor));
    CHECK(set.assumed_q_unit.empty());
}

TEST_CASE("a title is one line of valid UTF-8") {
    const std::string text = above_clean("# Title: caf\xE9\t\x1B[0m");
    CHECK(only_set(text).title == "caf\uFFFD [0m");
    CHECK(only_set(text, {.encoding = "latin1"}).title == "café [0m");
}

TEST_CASE("a unit of q is found wherever the header puts it") {
    const auto header =
        GENERATE(as<std::string>{}, "q(nm-1) I dI", "q [1/nm], I, dI", "q （1/nm）,I,dI", "q / nm⁻¹\tI\tdI",
                 "# q_nm^-1 I sigma", "q nm-1 I cm-1 dI cm-1", "q I dI\n1/nm 1/cm 1/cm",
                 "(nm^{-1}) (cm^{-1}) (cm^{-1})", "# q in 1/nm.\n# other text", "Q units: nm^-1\nq I dI", "q_nm I err",
                 "s(1/nm) foo bar", "# Column 1: q (1/nm)\n# Column 2: I(q) (1/cm)");
    CAPTURE(header);
    const DataSet set = only_set(above_clean(header));
    CHECK_THAT(curve(set).q, near({0.001, 0.002, 0.003}));
    CHECK_THAT(set.intensity, near({1200.5, 50, -1.5}));
}

TEST_CASE("the q-unit option wins over the file, and says so") {
    const ReadOptions nanometres{.q_unit = "1/nm"};
    const DataSet unnamed = only_set("0.1 5 1 0.02\n0.2 4 1 0.03\n", nanometres);
    CHECK_THAT(curve(unnamed).q, near({0.01, 0.02}));
    CHECK_THAT(curve(unnamed).dq, near({0.002, 0.003}));

    const DataSet named = only_set("q(1/A) I dI dq(A^-1)\n0.1 5 1 0.02\n", nanometres);
    CHECK_THAT(curve(named).q, near({0.01}));
    CHECK_THAT(curve(named).dq, near({0.002}));
    CHECK_THAT(notices(named), ContainsSubstring("as --q-unit says"));
    CHECK_THAT(refusal(clean, {.q_unit = "1/nm", .columns = "q(1/A),I"}), ContainsSubstring("give one of them"));
    CHECK_THAT(refusal(clean, {.q_unit = "cubits"}), ContainsSubstring("\"cubits\" is not a unit of q"));
}

TEST_CASE("a unit of q that is not understood is refused, and one that is assumed is named") {
    const std::string header = GENERATE("q(furlongs) I dI", "q 1/bohr I dI", "q_bohr^-1,I,dI", "# q in 1/bohr",
                                        "Q units: r.l.u.", "q I dI\n1/bohr 1/cm 1/cm", "q(\xB0) I dI");
    CAPTURE(header);
    CHECK_THAT(refusal(above_clean(header)), ContainsSubstring("--q-unit"));
    const DataSet told = only_set(above_clean(header), {.q_unit = "1/A"});
    check_is_clean(told);
    CHECK(told.assumed_q_unit.empty());
    CHECK(only_set(clean).assumed_q_unit == "1/Å");
}

TEST_CASE("a doubtful reading comes with a notice") {
    const auto [header, notice] = GENERATE(table<std::string, std::string>({
        {"range 0.1 to 3 nm^-1", "line 1 mentions 1/nm"},

        {"q\tsample A\tVirhe", "column 3 \"Virhe\" is taken as dI"},
        {"q I(counts) dI", "the intensity is in \"counts\""},
        {"6 4.0 0.1\nsome text", "line 1 looks like data"},
        {"r P\n1 2\n3 4\n5 6\nq I dI", "the table at line 2 has other columns"},
        {"0.005 2000", "line 1, \"0.005 2000\", is not taken as data"},
    }));
    const DataSet set = only_set(above_clean(header));
    check_is_clean(set);
    CHECK_THAT(notices(set), ContainsSubstring(notice));
}

TEST_CASE("a named column that is not known is not taken for the errors") {
    const DataSet set = only_set(above_clean("q I temperature"));
    CHECK(set.error.empty());
    CHECK_THAT(notices(set), ContainsSubstring("column 3 \"temperature\" is not used"));
}

TEST_CASE("rows without a finite q and I, or at q = 0, are dropped and counted") {
    const DataSet set = only_set(
        "q,I,dI\n#DIV/0!,1,1\n0,9,1\n0.01,1200.5,12\n0.012,nan,1\n0.014,,1\n0.016,-1.#IND,1\n0.02,50,2.5\ninf,1,1\n"
        "0.025,1e999,1\n0.03,-1.5,0.5\n0.04,n/a,1\n");
    CHECK(set.intensity == Values{1200.5, 50, -1.5});
    CHECK(set.dropped_rows == 8);
}

TEST_CASE("missing errors are zero, and an empty cell shifts nothing") {
    const DataSet set = only_set("0.01\t5\t\t0.001\n0.02\t4\t0.5\t0.002\n0.03\t3\t-1\t0.003\n");
    CHECK(set.error == Values{0, 0.5, 0});
    CHECK(curve(set).dq == Values{0.001, 0.002, 0.003});
    CHECK_THAT(notices(set), ContainsSubstring("2 of 3 points have a missing or negative error"));
    CHECK(only_set("0.01 5 0 0\n0.02 4 0 0\n").error.empty());
    CHECK(only_set("0.01 5 0 0\n0.02 4 0 0\n").resolution() == ResolutionKind::None);
}

TEST_CASE("points keep their order, and a negative q counts by its size") {
    CHECK(curve(only_set("0.3 1\n0.2 2\n0.2 3\n")).q == Values{0.3, 0.2, 0.2});
    const DataSet set = only_set("-0.1 1 1\n0.05 2 1\n0.2 3 1\n");
    CHECK(curve(set).q == Values{0.1, 0.05, 0.2});
    CHECK_THAT(notices(set), ContainsSubstring("1 of 3 points have a negative abscissa"));
}

TEST_CASE("the resolution comes from the columns") {
    const DataSet slit = only_set("1e-4 5 1 -0.117\n2e-4 4 1 -0.117\n");
    CHECK(curve(slit).slit_length == Values{0.117, 0.117});
    CHECK(curve(slit).dq.empty());
    CHECK(curve(only_set("q I dQw dQl\n0.1 5 0.002 0.05\n")).slit_width == Values{0.002});
    CHECK(curve(only_set("q I sigma(I) sigma(q)\n0.1 5 1 0.002\n")).dq == Values{0.002});
    CHECK(curve(only_set("q,I,dq (FWHM)\n0.1,5,0.0235482\n")).dq[0] == Approx(0.01));
}

TEST_CASE("merged slit and pinhole points are two data sets, which are joined unless one is chosen") {
    const auto sets = parse_data("1e-4 9 1 -0.117\n2e-4 8 1 -0.117\n0.003 nan 1 0.001\n0.004 5 1 0.001\n");
    REQUIRE(sets.size() == 2);
    CHECK(curve(sets[0]).slit_length == Values{0.117, 0.117});
    CHECK(curve(sets[0]).dq.empty());
    CHECK(curve(sets[1]).dq == Values{0.001});
    CHECK(curve(sets[1]).slit_length.empty());
    CHECK(sets[0].dropped_rows + sets[1].dropped_rows == 1);
    CHECK_THAT(notices(choose_data_set(sets, 0)), ContainsSubstring("two data sets"));

    const DataSet whole = choose_data_set(sets, std::nullopt);
    CHECK(whole.intensity == Values{9, 8, 5});
    CHECK(curve(whole).slit_length == Values{0.117, 0.117, 0});
    CHECK(curve(whole).dq == Values{0, 0, 0.001});
    CHECK(whole.dropped_rows == 1);
    CHECK(notices(whole).empty());
}

TEST_CASE("among several data sets, one must be chosen") {
    const auto sets = parse_data("# Title: a\nq I\n0.1 5\n0.2 4\n# Title: b\nq I\n0.1 7\n");
    CHECK(choose_data_set(sets, 1).title == "b");
    CHECK_THROWS_WITH(choose_data_set(sets, std::nullopt, "'dataset'"),
                      ContainsSubstring("choose one with 'dataset'\n  0: 2 points, \"a\"\n  1: 1 point, \"b\""));
    CHECK_THROWS_WITH(choose_data_set(sets, 2), ContainsSubstring("there is no data set 2"));
}

TEST_CASE("arrays get the rules that columns get") {
    DataArrays arrays{.points = Curve{.q = {0.1, 0.2, 0, 0.3}, .dq = {0.01}, .slit_length = {1, 0, 0, 0}},
                      .intensity = {500, 400, 300, 200},
                      .error = {50, -1, 30, 20},
                      .masked = {false, false, false, true},
                      .q_unit = "nm^{-1}",
                      .intensity_unit = "1/m"};
    const DataSet set = make_data_set(arrays);
    CHECK_THAT(curve(set).q, near({0.01, 0.02, 0.03}));
    CHECK_THAT(curve(set).dq, near({0, 0.001, 0.001}));
    CHECK_THAT(curve(set).slit_length, near({0.1, 0, 0}));
    CHECK_THAT(set.error, near({0.5, 0, 0.2}));
    CHECK_THAT(set.unmasked().intensity, near({5, 4}));

    arrays.masked.assign(4, true);
    CHECK_THROWS_WITH(make_data_set(arrays), ContainsSubstring("the mask covers every point"));
    arrays.masked.pop_back();
    CHECK_THROWS_WITH(make_data_set(arrays), ContainsSubstring("masked has 3 values for 4 intensities"));
}

TEST_CASE("names that come again start another data set") {
    const auto sets = parse_data("# q in 1/nm\n# Title: a\n# q I\n1 5\n2 4\n# Title: b\n# I q\n7 3\n6 4\n5 5\n");
    REQUIRE(sets.size() == 2);
    CHECK(sets[1].title == "b");
    CHECK_THAT(curve(sets[1]).q, near({0.3, 0.4, 0.5}));
}

TEST_CASE("what is damaged or ambiguous is refused, with its cause and line") {
    const std::string rows(clean);
    const auto [text, cause] = GENERATE_COPY(table<std::string, std::string>({
        {"", "holds no data"},
        {"q I dI\n", "no rows of two or more numbers"},
        {"0.1\n0.2\n", "no rows of two or more numbers"},
        {"0 1\nnan 2\n", "none of its 2 rows"},
        {rows + "0.04 1.2", "line 4: \"0.04 1.2\" has 2 numbers where other rows have 3"},
        {rows + "0.0", "line 4"},
        {rows + "0.04 1.2 3e", "line 4: \"3e\" in column 3 is not a number"},
        {rows + "0.04 1.x2 3\n" + rows, "line 4: \"1.x2\" in column 2"},
        {rows + "0.04 1 3 0.05 1 3\n" + rows, "line 4"},
        {"0.001 9 9\n0.002 x 9\n" + rows, "line 2: \"x\" in column 2"},
        {"q,I,dI\nca. 0.01,5,1\n0.02,4,1\n0.03,3,1\n", "line 2: \"ca. 0.01\" in column 1"},
        {"0.001 9\n0.002 8\n0.003 7\n" + rows + rows, "line 1: \"0.001 9\" has 2 numbers"},
        {"q\tI\tdI\n0.001\t12 345\t1 200\n0.002\t1 500\t2\n" + rows, "line 2"},
        {rows + "oops\n0.04 1 1\n0.05 1 1\n0.06 1 1\n", "line 4: \"oops\" interrupts the rows"},
        {"0.01;1,200;12\n0.02;50;2.5\n", "line 1: \"1,200\" and \"0.01\" on line 1 differ in their decimal mark"},
        {"0,01,5,5\n0,02,4,5\n", "line 1: the commas"},
        {"1 0.01 5\n2 0.02 4\n3 0.03 3\n", "the first column counts the rows"},
        {"2theta I dI\n" + rows, "line 1: the abscissa is \"2theta\""},
        {"q(deg) I dI\n" + rows, "an angle"},
        {"Intensity,k,err\n5,0.1,1\n", "is known to hold q"},
        {std::string("0.1 5\n0.2 4\n\0\0\0", 15), "zero bytes"},
        {"PK\x03\x04", "spreadsheet"},
        {std::string(2 << 20, '1'), "line 1: longer than the limit"},
    }));
    CAPTURE(text.substr(0, 100));
    CHECK_THAT(refusal(text), ContainsSubstring(cause));
}

TEST_CASE("a cut within the last number shows against rows of a fixed format") {
    std::string text;
    for (int row = 10; row < 40; ++row) text += "0." + std::to_string(row) + " 1.50E-12\n";
    CHECK(only_set(text.substr(0, text.size() - 1)).size() == 30);
    CHECK_THAT(refusal(text.substr(0, text.size() - 2)), ContainsSubstring("line 30: the file is cut short"));
}

TEST_CASE("errors of files start with the path") {
    CHECK_THROWS_WITH(read_data("no/such.dat"), ContainsSubstring("no/such.dat: cannot be opened"));
    CHECK_THROWS_WITH(read_data("."), ContainsSubstring(".: cannot be read"));
}

TEST_CASE("a subset keeps every list in step") {
    const DataSet set = only_set("0.3 1 0.1 0.03\n0.1 2 0.2 0.01\n0.2 3 0.3 0.02\n");
    const DataSet part = set.within(0.1, 0.2);
    CHECK(curve(part).q == Values{0.1, 0.2});
    CHECK(curve(part).dq == Values{0.01, 0.02});
    CHECK(part.intensity == Values{2, 3});
    CHECK(part.error == Values{0.2, 0.3});
    CHECK(set.within(1, 2).size() == 0);
    CHECK(set.subset(std::vector<std::size_t>{2, 0}).abscissa() == Values{0.2, 0.3});
    CHECK_THROWS_AS(set.subset(std::vector<std::size_t>{3}), DataError);
}
