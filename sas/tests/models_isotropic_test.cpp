// Spheres, lamellae, polymers and shape-independent models. Unless a test says otherwise, its values are the textbook
// closed forms, evaluated by mpmath with 120 digits so that their cancellations do no harm.

#include <string>
#include <vector>

#include "support.hpp"

namespace {

using namespace sas_test;

struct Values {
    std::string model;
    Parameters parameters;
    std::vector<double> q;
    std::vector<double> intensity;
};

void check_values(const std::vector<Values>& table, double relative = 1e-9) {
    for (const Values& row : table) {
        CAPTURE(row.model);
        check_close(curve(row.model, row.parameters, row.q), row.intensity, relative);
    }
}

struct Setting {
    std::string model;
    Parameters parameters;
};

void check_same(const Setting& special, const Setting& simpler) {
    CAPTURE(special.model, simpler.model);
    const std::vector<double> q = log_spaced(1e-4, 0.5, 12);
    check_close(curve(special.model, special.parameters, q), curve(simpler.model, simpler.parameters, q), 1e-9);
}

}  // namespace

// From sasmodels' formulae with converged numerics.
TEST_CASE("isotropic models have the known curves at their defaults") {
    const Parameters defaults = {{"background", 0.001}};
    const std::vector<Values> table = {
        {"vesicle", defaults, {0.00745677, 0.476417}, {664.787834165, 0.00398172971185}},
        {"mono_gauss_coil", defaults, {0.00714009, 0.456331}, {63.76321647, 0.120419331953}},
        {"lorentz", defaults, {0.00754986, 0.491202}, {0.876272783649, 0.00265508517503}},
        {"dab", defaults, {0.00741831, 0.498095}, {96593.3911291, 0.324878412234}},
        {"power_law", defaults, {0.00748904, 0.490679}, {317903565.704, 17.2518347089}},
        {"porod", defaults, {0.00731538, 0.487773}, {349182473.848, 17.6666235914}},
        {"gaussian_peak", defaults, {0.0407007, 0.0694114}, {0.178366048766, 0.00153350132736}},
        {"broad_peak", defaults, {0.00728744, 0.455123}, {26.2846205562, 0.0327235429613}},
        {"core_multi_shell", defaults, {0.00731114, 0.457514}, {80482.7057724, 0.0106480440061}},
        {"multilayer_vesicle", defaults, {0.00524271, 0.242904}, {115.643235167, 0.053600498486}},
        {"onion", defaults, {0.00720879, 0.453951}, {80484.2329631, 0.00415606351778}},
        {"spherical_sld", defaults, {0.00528782, 0.135539}, {4188.8625895, 0.00337570237105}},
        {"fuzzy_sphere", defaults, {0.00698154, 0.209721}, {347.701975196, 0.00259304698406}},
        {"raspberry", defaults, {0.000964559, 0.127583}, {226878.449164, 0.0126055964277}},
        {"adsorbed_layer", defaults, {0.00409425, 0.089917}, {529.728965679, 0.016384786289}},
        {"polymer_micelle", defaults, {0.00744549, 0.492649}, {16.0575709421, 0.0143324134764}},
        {"linear_pearls", defaults, {0.00729758, 0.328123}, {4982.73175249, 0.0195695605079}},
        {"pearl_necklace", defaults, {0.00703108, 0.457799}, {4807.62427545, 0.00860271808178}},
        {"lamellar", defaults, {0.00747544, 0.475574}, {13891.6675721, 0.0106414627224}},
        {"lamellar_hg", defaults, {0.00736539, 0.498817}, {11935.8075251, 0.0047009421405}},
        {"lamellar_hg_stack_caille", defaults, {0.00743513, 0.468675}, {6616.43005377, 0.265707987264}},
        {"lamellar_stack_caille", defaults, {0.00755837, 0.493427}, {48.3647343423, 0.00340808450505}},
        {"lamellar_stack_paracrystal", defaults, {0.00527302, 0.349888}, {28.6194324038, 0.00184077031599}},
        {"flexible_cylinder", defaults, {0.00432998, 0.464709}, {3184.96375741, 0.0458561114752}},
        {"flexible_cylinder_elliptical", defaults, {0.00443963, 0.456324}, {7120.45455396, 0.0435930714445}},
        {"poly_gauss_coil", defaults, {0.00719869, 0.471496}, {63.8018170157, 0.168532892985}},
        {"polymer_excl_volume", defaults, {0.00707626, 0.25378}, {0.943139672381, 0.00218006313584}},
        {"star_polymer", defaults, {0.00727897, 0.463072}, {0.999236032909, 0.0735410204701}},
        {"be_polyelectrolyte", defaults, {0.00715041, 0.480828}, {0.0967108610654, 0.0031933147975}},
        {"fractal", defaults, {0.00722231, 0.471077}, {26.6923427289, 0.0214438357879}},
        {"fractal_core_shell", defaults, {0.00532222, 0.179996}, {77.8039752345, 0.00314104917132}},
        {"mass_fractal", defaults, {0.00733316, 0.33053}, {4080.41180428, 0.571041004851}},
        {"mass_surface_fractal", defaults, {0.00072075, 0.0148437}, {0.282834361846, 0.00201490065321}},
        {"surface_fractal", defaults, {0.0191525, 0.479278}, {13815443.0389, 0.0547216708573}},
        {"correlation_length", defaults, {0.00747937, 0.486922}, {11.1641041753, 0.0178512613319}},
        {"gauss_lorentz_gel", defaults, {0.00748581, 0.479297}, {124.469084389, 0.53926964965}},
        {"gel_fit", defaults, {0.00708771, 0.489119}, {4.8749356623, 0.0572296207031}},
        {"guinier", defaults, {0.00488369, 0.0759211}, {0.97278517374, 0.00199098009436}},
        {"guinier_porod", defaults, {0.0070972, 0.486119}, {128.688694063, 0.00277911993297}},
        {"line", defaults, {0.0071821, 0.472933}, {1.0081821, 1.473933}},
        {"peak_lorentz", defaults, {0.00725921, 0.247553}, {0.0145005593268, 0.00164016899955}},
        {"spinodal", defaults, {0.0143513, 0.493942}, {0.0353252421936, 0.0217343600259}},
        {"teubner_strey", defaults, {0.00754034, 0.495315}, {29.83372566, 0.0138176168458}},
        {"two_lorentzian", defaults, {0.00706841, 0.481021}, {8.3861656987, 0.0425180937698}},
        {"two_power_law", defaults, {0.00731325, 0.468933}, {136.73911233, 0.00232353914075}},
        {"unified_power_Rg", defaults, {0.00732254, 0.357674}, {398.220229738, 0.010794058615}},
    };
    check_values(table, 1e-6);
}

TEST_CASE("isotropic models keep their digits as q goes to 0") {
    check_values({
        {"vesicle", {}, {0, 1e-08, 1e-06}, {860.890659996, 860.890659996, 860.890656094}},
        {"multilayer_vesicle", {}, {0, 1e-08, 1e-06}, {122.391278438, 122.391278438, 122.391278187}},
        {"onion", {}, {0, 1e-08, 1e-06}, {147586.089264, 147586.089264, 147586.087616}},
        {"spherical_sld", {}, {0, 1e-08, 1e-06}, {4590.2262512, 4590.2262512, 4590.22623627}},
        {"polymer_micelle", {}, {0, 1e-08, 1e-06}, {16.9804957201, 16.9804957201, 16.9804957029}},
        {"pearl_necklace", {}, {0, 1e-08, 1e-06}, {18082.7068011, 18082.706801, 18082.7060814}},
        {"flexible_cylinder", {}, {0, 1e-08, 1e-06}, {3529.89350167, 3529.89350167, 3529.89348195}},
        {"poly_gauss_coil", {}, {0, 1e-08, 1e-06}, {70, 70, 69.9999998687}},
        {"polymer_excl_volume", {}, {0, 1e-08, 1e-06}, {1, 1, 0.9999999988}},
        {"star_polymer", {}, {0, 1e-08, 1e-06}, {1, 1, 0.999999999967}},
        {"fractal", {}, {0, 1e-08, 1e-06}, {40.5981735438, 40.5981735438, 40.5981731381}},
        {"mass_fractal", {}, {0, 1e-08, 1e-06}, {6068.33215312, 6068.33215312, 6068.33209727}},
        {"unified_power_Rg", {}, {0, 1e-08, 1e-06}, {400, 400, 399.999999967}},
        {"lamellar_stack_caille", {}, {1e-08, 1e-06}, {7.94226038331e+15, 794221812384}},
        {"lamellar_stack_paracrystal", {}, {1e-08, 1e-06}, {3.58337597816e+15, 358336853189}},
        {"poly_gauss_coil", {{"polydispersity", 1.000000001}}, {1e-08, 0.001}, {70, 69.8689343629}},
    });
}

TEST_CASE("graded shells are right for every slope and thickness") {
    check_values({
        {"onion", {{"A1", 1e-12}}, {1e-06, 0.004, 0.11}, {146977.963276, 122661.070132, 0.04467640491}},
        {"onion", {{"A1", 0.0}}, {1e-06, 0.004, 0.11}, {150914.016019, 125779.264351, 0.0455877421651}},
        {"onion", {{"A1", 800.0}}, {1e-06, 0.004, 0.11}, {150902.935291, 125770.631536, 0.045807812553}},
        {"onion", {{"A1", -800.0}}, {1e-06, 0.004, 0.11}, {143541.545824, 119892.073481, 0.0112041233912}},
        {"onion", {{"thickness1", 0.0}}, {1e-06, 0.004, 0.11}, {97716.0971155, 85873.3306681, 3.75089001943}},
        {"onion",
         {{"radius_core", 0.0}, {"A1", -2.5}},
         {1e-06, 0.004, 0.11},
         {526.210233511, 523.530149259, 0.137771723495}},
        {"spherical_sld",
         {{"interface1", 1e-06}},
         {1e-06, 0.004, 0.11},
         {3922.21558831, 3798.41245824, 0.0219128278052}},
        {"spherical_sld",
         {{"thickness1", 0.0}, {"n_steps", 1.0}},
         {1e-06, 0.004, 0.11},
         {30.6423093347, 30.4792761248, 0.104969222157}},
        {"spherical_sld", {{"shape1", 1.0}}, {1e-06, 0.004, 0.11}, {7524.10849735, 7075.09624179, 0.329815136319}},
        {"spherical_sld", {{"shape1", 2.0}}, {1e-06, 0.004, 0.11}, {2730.55534252, 2611.27142492, 0.214489575995}},
        {"spherical_sld", {{"shape1", 3.0}}, {1e-06, 0.004, 0.11}, {2968.22984188, 2832.7693339, 0.132140222146}},
        {"spherical_sld",
         {{"shape1", 4.0}, {"nu1", 900.0}},
         {1e-06, 0.004, 0.11},
         {12864.3269829, 11974.402241, 0.814883137836}},
        {"spherical_sld",
         {{"shape1", 5.0}, {"nu1", 4.0}},
         {1e-06, 0.004, 0.11},
         {13237.4775775, 12313.2723585, 0.698591852653}},
        {"spherical_sld",
         {{"shape1", 5.0}, {"nu1", 7.0}},
         {1e-06, 0.004, 0.11},
         {5729.99141499, 5414.21150809, 0.04343249613}},
        {"spherical_sld",
         {{"n_shells", 10.0}, {"n_steps", 50.0}, {"sld9", 2.0}, {"shape9", 1.0}},
         {1e-06, 0.004, 0.11},
         {8454206.76517, 37145.1483626, 0.0107644019548}},
        {"vesicle",
         {{"radius", 10000.0}, {"thickness", 0.001}},
         {1e-06, 0.004, 0.11},
         {215.754899776, 0.0748683102036, 3.27125542442e-05}},
    });
}

TEST_CASE("rows of layers and pearls are right at any length and on their peaks") {
    check_values({
        {"multilayer_vesicle", {{"n_shells", 200.0}}, {0.013, 0.31415926536}, {8.97901020693, 7.08569898216}},
        {"lamellar_stack_paracrystal", {}, {0.0251327412287}, {535.517244005}},
        {"lamellar_stack_paracrystal",
         {{"Nlayers", 500.3}, {"sigma_d", 0.001}},
         {0.013, 0.0251327412287},
         {0.136718275393, 13351.9752572}},
        {"lamellar_stack_caille",
         {{"Nlayers", 300.0}, {"Caille_parameter", 0.0}},
         {0.013, 0.0157079632679},
         {1.74315868984, 47396.2368402}},
        {"linear_pearls", {{"num_pearls", 300.0}}, {1e-06, 0.004, 0.11}, {1806130.83524, 9083.20022503, 6.6302787618}},
        {"pearl_necklace",
         {{"num_pearls", 1000.0}},
         {1e-06, 0.004, 0.11},
         {6029085.65503, 15071.899351, 6.84972274366}},
        {"pearl_necklace",
         {{"num_pearls", 2.0}, {"edge_sep", 0.0}},
         {1e-06, 0.004, 0.11},
         {12048.7031246, 11409.3589799, 6.58731370249}},
        {"pearl_necklace", {{"sld", 6.3}}, {0.013}, {0.00160007779533}},
    });
}

// The slopes at the junctions were taken numerically, and the mean over the ellipse by 40,000 trapezoids.
TEST_CASE("worms are right on both sides of each junction") {
    check_values({
        {"flexible_cylinder",
         {{"length", 400.0}, {"kuhn_length", 100.0}},
         {0.0004, 0.02, 0.11},
         {1411.55830246, 769.924741062, 25.8603495607}},
        {"flexible_cylinder",
         {{"length", 401.0}, {"kuhn_length", 100.0}},
         {0.0004, 0.02, 0.11},
         {1415.1295449, 753.706050462, 26.1351771217}},
        {"flexible_cylinder",
         {{"length", 40.0}, {"kuhn_length", 100.0}},
         {0.0004, 0.02, 0.11},
         {141.192617688, 133.591055566, 25.4597636893}},
        {"flexible_cylinder",
         {{"length", 100.0}, {"kuhn_length", 1000000.0}},
         {0.0004, 0.02, 0.11},
         {27723.2749892, 532.661620378, 25.7528487827}},
        {"flexible_cylinder",
         {{"length", 1000000.0}, {"kuhn_length", 50.0}},
         {0.0004, 0.02, 0.11},
         {1055912.98998, 1260.02751407, 24.8569059278}},
        {"flexible_cylinder_elliptical",
         {{"radius", 500.0}, {"axis_ratio", 8.0}},
         {0.004, 0.77},
         {2804997.30804, 0.0010878391537}},
    });
}

TEST_CASE("removable singularities in a parameter give their limits") {
    check_values({
        {"fractal", {{"fractal_dim", 0.0}}, {1e-06, 0.004, 0.11}, {0.101368722955, 0.101360613736, 0.09539257792}},
        {"fractal", {{"fractal_dim", 1.0}}, {1e-06, 0.004, 0.11}, {1.06437158765, 1.01488930473, 0.176054498638}},
        {"fractal", {{"fractal_dim", 6.0}}, {1e-06, 0.004, 0.11}, {2335535213.45, 761777964.251, 218.571070426}},
        {"mass_fractal",
         {{"fractal_dim_mass", 1.0}},
         {1e-06, 0.004, 0.11},
         {99.9999996647, 95.0961579423, 10.5178014995}},
        {"raspberry", {{"radius_sm", 0.0}}, {1e-06, 0.004, 0.11}, {119669694.679, 438.119587338, 0.000985474737406}},
        {"be_polyelectrolyte",
         {{"ionization_degree", 0.0}, {"virial_param", -12.0}},
         {0, 0.11},
         {0.833333333333, 0.0398094103734}},
        {"polymer_excl_volume", {{"porod_exp", 30.0}}, {1e-08, 0.11}, {1, 1.20507359678e-06}},
    });
}

TEST_CASE("special cases of the isotropic models reduce to simpler ones") {
    const Setting ball = {"sphere", {{"radius", 80.0}, {"sld", 1.0}, {"sld_solvent", 6.3}}};
    check_same(
        {"vesicle", {{"radius", 0.0}, {"thickness", 80.0}, {"volfraction", 1.0}, {"sld", 1.0}, {"sld_solvent", 6.3}}},
        ball);
    check_same({"multilayer_vesicle",
                {{"radius", 0.0},
                 {"thick_shell", 20.0},
                 {"thick_solvent", 0.0},
                 {"n_shells", 4.0},
                 {"volfraction", 1.0},
                 {"sld", 1.0},
                 {"sld_solvent", 6.3}}},
               ball);
    check_same({"core_multi_shell", {{"radius", 80.0}, {"n", 0.0}, {"sld_solvent", 6.3}}}, ball);
    check_same({"spherical_sld", {{"thickness1", 80.0}, {"interface1", 0.0}, {"sld1", 1.0}, {"sld_solvent", 6.3}}},
               ball);
    check_same({"fuzzy_sphere", {{"radius", 80.0}, {"fuzziness", 0.0}, {"sld_solvent", 6.3}}}, ball);
    check_same({"linear_pearls", {{"num_pearls", 1.0}}}, ball);
    check_same({"pearl_necklace", {{"num_pearls", 1.0}}}, ball);
    check_same({"onion", {{"A1", 0.0}}}, {"core_multi_shell", {}});
    check_same({"lamellar_hg", {{"sld", 1.0}, {"sld_head", 1.0}}}, {"lamellar", {}});
    check_same({"lamellar_stack_caille",
                {{"Nlayers", 1.0}, {"thickness", 50.0}, {"d_spacing", 50.0}, {"sld", 1.0}, {"sld_solvent", 6.0}}},
               {"lamellar", {}});
    check_same({"flexible_cylinder_elliptical", {{"axis_ratio", 1.0}}}, {"flexible_cylinder", {}});
    check_same({"poly_gauss_coil", {{"polydispersity", 1.0}}}, {"mono_gauss_coil", {}});
    check_same({"polymer_excl_volume", {{"rg", 75.0}, {"porod_exp", 2.0}, {"scale", 70.0}}}, {"mono_gauss_coil", {}});
    check_same({"star_polymer", {{"rg_squared", 5625.0}, {"arms", 2.0}, {"scale", 70.0}}}, {"mono_gauss_coil", {}});
    check_same({"fractal_core_shell", {{"radius", 5.0}, {"thickness", 0.0}, {"sld_core", 2.0}, {"sld_solvent", 6.4}}},
               {"fractal", {}});
    check_same({"power_law", {}}, {"porod", {}});
}

TEST_CASE("profiles and counts that cannot be summed are refused by name") {
    CHECK_THROWS_WITH(curve("spherical_sld", {{"shape1", 5.0}, {"nu1", 3.0}}, {0.1}), ContainsSubstring("nu >= 4"));
    CHECK_THROWS_WITH(curve("spherical_sld", {{"n_steps", 1e12}}, {0.1}), ContainsSubstring("n_steps"));
    CHECK_THROWS_WITH(curve("linear_pearls", {{"num_pearls", 1e12}}, {0.1}), ContainsSubstring("num_pearls"));
    CHECK_THROWS_WITH(curve("lamellar_stack_caille", {{"Nlayers", 1e12}}, {0.1}), ContainsSubstring("Nlayers"));
    CHECK_THROWS_WITH(curve("lamellar_stack_paracrystal", {{"Nlayers", 1e12}}, {0.1}), ContainsSubstring("Nlayers"));
}
